#!/usr/bin/env bash
# Times ten whole processes of each main command, and shows how well ten capacities agree when the
# paths are run in ten different orders.
# Usage: speed.sh [FOLDER], where FOLDER holds texprobe (default: build).
set -euo pipefail
bin=${1:-build}
source "$(dirname "$0")/capacities.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

seconds_of() {
  local label=$1 start
  shift
  for _ in {1..10}; do
    start=$(date +%s%N)
    "$bin/texprobe" "$@" --quiet >/dev/null
    echo $(($(date +%s%N) - start))
  done | sort -n | awk -v label="$label" '
    { s[NR] = $1 / 1e9 }
    END { printf "%-26s median %.2f s, longest %.2f s\n", label, (s[5] + s[6]) / 2, s[NR] }'
}

"$bin/texprobe" devices
seconds_of "probe size --path tex1d" probe size --path tex1d
seconds_of "characterize" characterize --out "$work" --force
seconds_of "analyze" analyze "$work/recording.json"
echo "recording: $(wc -c <"$work/recording.json") bytes; longest launch:" \
  "$(grep -oE '"launch_us":[0-9]+' "$work/recording.json" | cut -d: -f2 | sort -n | tail -n 1) us"

for seed in {1..10}; do
  paths=$(shuf -e global ldg tex1d pitch2d array2d array3d layered surface | paste -sd,)
  "$bin/texprobe" probe size --path "$paths" --seed "$seed" --quiet --json - | capacities
done | awk '
  $2 != "ok" { other[$1]++; next }
  { ok[$1]++; if (!($1 in least) || $3 < least[$1]) least[$1] = $3; if ($3 > most[$1]) most[$1] = $3 }
  END {
    for (p in ok) printf "%-8s %d ok, from %d to %d B\n", p, ok[p], least[p], most[p]
    for (p in other) printf "%-8s %d not ok\n", p, other[p]
  }' | sort
