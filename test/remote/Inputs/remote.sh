# shellcheck shell=bash
# Functions for the tests with real processes.
launcher=$(dirname "${BASH_SOURCE[0]}")/../../../examples/launch
export LAUNCH_SECONDS=90

# The number after the word $1, in what the launcher prints for the rest.
printed() {
  local word=$1
  shift
  "$launcher" "$@" | awk -v word="$word" '$1 == word { print $2; found = 1 } END { exit !found }'
}

# The value of the key $2, for each remote site in the statistics file $1.
of_sites() {
  python3 -c 'import json, sys
sites = json.load(open(sys.argv[1]))["sites"]
print(*(site[sys.argv[2]] for site in sites if site.get("remote")))' "$1" "$2"
}

# ./wrapped gives the checksum of ./plain, with at most one in $2 of its $1,
# summed over the lines that start with that word.
saves() {
  local word=$1 factor=$2 library=$3
  shift 3
  "$launcher" "$library" tcp 2 ./plain "$@" >plain.txt
  IE_STATS=stats.%r.json "$launcher" "$library" tcp 2 ./wrapped "$@" >wrapped.txt
  paste plain.txt wrapped.txt >&2
  awk -v word="$word" -v factor="$factor" '
    { value[FILENAME == "wrapped.txt", $1] += $2 }
    END {
      sum = value[0, "checksum"]
      exit !(sum && (sum - value[1, "checksum"]) ^ 2 <= 1e-18 * sum ^ 2 &&
             value[1, word] > 0 && value[1, word] * factor <= value[0, word])
    }' plain.txt wrapped.txt
}

# Builds ./plain and ./wrapped.
both() {
  "$@" -o plain
  quietly ie-wrap "$@" -o wrapped
}
