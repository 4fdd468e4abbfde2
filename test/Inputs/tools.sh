# shellcheck shell=bash
# Functions for the tests of the tools. Each test starts in an empty directory,
# in a copy of Inputs/project, with a TMPDIR of its own.
inputs=$(dirname "${BASH_SOURCE[0]}")

enter() {
  rm -rf "$1"
  mkdir -p "$1/tmp"
  cp -r "$inputs/project" "$1/project"
  cd "$1/project" || exit
  export TMPDIR=$1/tmp CCACHE_DIR=$1/ccache
}

# Compares a text with the one expected.
same() {
  diff <(echo "$1") <(echo "$2")
}

# The loops in a statistics file that ran an executor, as FILE:LINE.
executed() {
  python3 -c 'import json, os, sys
sites = json.load(open(sys.argv[1]))["sites"]
print(*sorted("%s:%d" % (os.path.basename(s["file"]), s["line"])
              for s in sites if s["executor"]))' "$1"
}

# The project's program gives its result, and runs executors at the loops named
# after it: by default, both.
optimized() {
  local program=$1 printed
  shift
  rm -f stats.json
  printed=$(IE_STRATEGY=executor IE_CALL_PATH=${IE_CALL_PATH:-valid} \
    IE_STATS=stats.json "$program") &&
    same "${printed%%$'\n'*}" "sum 645440, count 320" &&
    same "$(executed stats.json)" "${*:-kernel.c:5 tally.h:5}"
}

# The command succeeds and prints nothing.
quietly() {
  local printed
  printed=$("$@" 2>&1) && same "$printed" ""
}

# The command exits with status $1, and its messages hold the text $2.
fails() {
  local expected=$1 text=$2 printed status=0
  shift 2
  printed=$("$@" 2>&1) || status=$?
  echo "$printed" >&2
  same "$status" "$expected" && [[ $printed == *"$text"* ]]
}

# A compiler prints and exits the same with and without ie-wrap.
like_plain() {
  same "$("$@" 2>&1; echo "exit $?")" "$(ie-wrap "$@" 2>&1; echo "exit $?")"
}

uses_runtime() {
  llvm-nm --undefined-only "$1" | grep ' ie_' >/dev/null
}

no_temporaries() {
  same "$(ls -A "$TMPDIR")" ""
}

# The page as Chromium understands it. Its socket needs a short path.
in_browser() {
  local root=()
  ((EUID)) || root=(--no-sandbox)
  HOME=$PWD TMPDIR=/tmp chromium --headless --disable-gpu --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update \
    --user-data-dir="$PWD/profile" "${root[@]}" --dump-dom "$1" 2>/dev/null
}

# The file needs no shared runtime, and has no run path.
stands_alone() {
  ! llvm-readelf --dynamic "$1" | grep -E 'libie|PATH'
}
