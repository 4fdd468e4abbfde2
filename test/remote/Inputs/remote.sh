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

# ./wrapped gives the checksum of ./plain, with at most one in $1 of its packets.
saves_packets() {
  local factor=$1 library=$2
  shift 2
  "$launcher" "$library" tcp 2 ./plain "$@" >plain.txt
  IE_STATS=stats.%r.json "$launcher" "$library" tcp 2 ./wrapped "$@" >wrapped.txt
  paste plain.txt wrapped.txt | tee /dev/stderr | awk -v factor="$factor" '
    $1 == "checksum" { agrees = ($2 - $4) ^ 2 <= 1e-18 * $2 ^ 2 }
    $1 == "packets" { saves = $4 > 0 && $4 * factor <= $2 }
    END { exit !(agrees && saves) }'
}

# Builds ./plain and ./wrapped.
both() {
  "$@" -o plain
  quietly ie-wrap "$@" -o wrapped
}
