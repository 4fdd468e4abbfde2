# shellcheck shell=bash
root=$(dirname "${BASH_SOURCE[0]}")/../../..

# Builds the given sources with libFuzzer, and runs them on the seeds in
# ./corpus. `lit --param runs=N` makes the run longer.
fuzz() {
  local llvm
  llvm=$(clang-19 -print-resource-dir)/../../..
  clang++-19 -std=c++17 -fsanitize=fuzzer,address,undefined \
    -fno-sanitize=vptr -fno-sanitize-recover=all -I"$root/lib" -I"$root/runtime" \
    -I"$root/runtime/include" -isystem "$llvm/include" "$@" -L"$llvm/lib" -Wl,--as-needed -lLLVM -o fuzzer &&
    ./fuzzer -seed=1 -runs="${FUZZ_RUNS:-20000}" -max_len=1024 -verbosity=0 corpus
}

# Adds one seed to the corpus: the arguments, each on a line.
seed() {
  mkdir -p corpus
  seeds=$((seeds + 1))
  printf '%s\n' "$@" >"corpus/$seeds"
}
