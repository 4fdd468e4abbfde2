# shellcheck shell=bash
# Builds the scenarios, and runs them under each setting of the runtime.
here=$(dirname "${BASH_SOURCE[0]}")
runtime=$here/../../../runtime
export IE_CALL_PATH=valid KMP_BLOCKTIME=0
scatter_strategies=(buffer owner private binning)
gather_strategies=(balance prefetch stream)

# The arguments are flags, and the runtime as sources or as a library.
build_scenarios() {
  clang++-19 -std=c++17 -O1 -gline-tables-only -fopenmp -I"$runtime" \
    -I"$runtime/include" "$here"/{Scenarios,System}.cpp "$@" -o scenarios \
    -Wl,--wrap={aligned_alloc,mmap,mremap,openat,sysconf}
}

build_sanitized() {
  build_scenarios -fsanitize="$1" -fno-sanitize-recover=all \
    "$runtime"/*.cpp "$runtime"/*/*.cpp
}

# Takes variables and a command, as `env` does. Each run has a new seed.
try() {
  env SEED=$((++seed)) "$@" || { echo "failed: SEED=$seed $*" && false; }
}

# Prints a Python expression of the statistics in stats.json.
statistic() {
  python3 -c "import json; globals().update(json.load(open('stats.json'))); print($1)"
}

# The strategy must have run, or the scenario would prove nothing of it.
try_strategy() {
  try IE_STRATEGY="$1" IE_STATS=stats.json ./scenarios "$2" &&
    grep -Eq "\"executor\":[1-9].*\"strategy\":\"$1\"" stats.json
}

every_strategy() {
  local strategy
  for strategy in "${scatter_strategies[@]}"; do
    try_strategy "$strategy" moves && try_strategy "$strategy" scatters || return
  done
  for strategy in "${gather_strategies[@]}"; do
    try_strategy "$strategy" gathers || return
  done
  try_strategy stream overruns && try_strategy reorder edges || return
  in_each_mode ./scenarios scatters gathers edges
}

# Both kinds of loop must have been cut into slices, or this would prove nothing.
in_slices() {
  local counts
  counts=$(try IE_STRATEGY=erratic "$@" ./scenarios slices)
  echo "$counts"
  [[ $counts =~ ^[1-9][0-9]*\ [1-9][0-9]*$ ]]
}

in_each_mode() {
  local mode
  for mode in IE_STRATEGY={auto,original,executor,erratic} IE_DETERMINISTIC=1; do
    try "$mode" "$@" || return
  done
}

# Runs every strategy that allocates, once with each of the given variables.
short_of_memory() {
  local shortage strategy
  for shortage in "$@"; do
    for strategy in "${scatter_strategies[@]}"; do
      try "$shortage" IE_STRATEGY="$strategy" ./scenarios scatters || return
    done
    for strategy in prefetch stream; do
      try "$shortage" IE_STRATEGY="$strategy" ./scenarios gathers || return
    done
    try "$shortage" IE_STRATEGY=reorder ./scenarios edges || return
    try "$shortage" ./scenarios scatters gathers concurrent || return
    try "$shortage" IE_DETERMINISTIC=1 ./scenarios scatters || return
  done
}
