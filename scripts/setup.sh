# shellcheck shell=bash
# What the scripts that build ie share. Sourcing it enters the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Each need is a Debian package, and a command or a file that shows it is there.
llvm=${IE_LLVM_PREFIX:-/usr/lib/llvm-19}
build_needs=(
  cmake:cmake ninja-build:ninja g++:g++ python3:python3
  "llvm-19-dev:$llvm/include/llvm/Support/Error.h"
  "libclang-19-dev:$llvm/include/clang/AST/AST.h"
  "libclang-cpp19-dev:$llvm/lib/libclang-cpp.so"
  "libomp-19-dev:$llvm/lib/clang/19/include/omp.h"
)
open_mpi_needs=(
  openmpi-bin:oshrun iproute2:ip "libopenmpi-dev:/usr/lib/*/openmpi/include/mpi.h"
)
test_needs=(
  "${build_needs[@]}" "${open_mpi_needs[@]}"
  clang-19:clang-19 groff-base:groff make:make git:git meson:meson ccache:ccache
  autoconf:autoconf automake:automake pkgconf:pkg-config chromium:chromium
  dpkg-dev:dpkg-shlibdeps file:file
  mpich:mpirun.mpich "libmpich-dev:/usr/include/*/mpich/mpi.h"
  "libeigen3-dev:/usr/include/eigen3/Eigen/Core"
  "llvm-19-tools:$llvm/bin/FileCheck"
  "libclang-rt-19-dev:$llvm/lib/clang/19/include/sanitizer/asan_interface.h"
)
export test_needs

install_missing() {
  local need proof missing=() as_root=()
  for need in "$@"; do
    proof=${need#*:}
    if [[ $proof == /* ]]; then compgen -G "$proof"; else command -v "$proof"; fi \
      >/dev/null || missing+=("${need%%:*}")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents of these Debian packages:" \
      "${missing[*]}" >&2
    echo "If LLVM 19 is not in $llvm, set IE_LLVM_PREFIX." >&2
    return 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# An existing build keeps its generator, compiler and options.
build() {
  local first=()
  [[ -e build/CMakeCache.txt ]] ||
    first=(-G Ninja "-DLLVM_DIR=$llvm/lib/cmake/llvm")
  cmake -B build --log-level=WARNING ${IE_WERROR:+"-DIE_WERROR=$IE_WERROR"} \
    "${first[@]}" >/dev/null &&
    cmake --build build --parallel "$(nproc)"
}

run_lit() {
  python3 "$llvm/build/utils/lit/lit.py" --succinct --verbose "$@"
}
