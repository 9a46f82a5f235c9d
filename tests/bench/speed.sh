#!/usr/bin/env bash
# Times whole processes on a GPU: an empty CUDA program, the main commands, and a peer's command.
# It then shows how well ten capacities agree when the paths are run in ten different orders.
# Usage: speed.sh [FOLDER [PEER_COMMAND...]], where FOLDER holds the programs (default: build).
set -euo pipefail
bin=${1:-build}
source "$(dirname "$0")/capacities.sh"
source "$(dirname "$0")/timing.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The most GPU memory in use while the command runs, beyond what was in use before.
gpu_mib_of() {
  local query=(nvidia-smi --query-gpu=memory.used '--format=csv,noheader,nounits' --id=0) before
  before=$("${query[@]}")
  "${query[@]}" --loop-ms=5 >"$work/used" &
  "$@" >/dev/null
  kill $!
  echo $(($(sort -n "$work/used" | tail -n 1) - before))
}

"$bin/texprobe" devices
"$bin/empty_process"
timed "an empty CUDA process" 0 20 "$bin/empty_process"
floor=$seconds
timed "probe size --path tex1d" 0 20 "$bin/texprobe" probe size --path tex1d --quiet
size=$seconds
echo "  $(ratio "$size" "$floor") times the floor; it finds:"
"$bin/texprobe" probe size --path tex1d --all | grep -E '^  l1\.(capacity|sector|line|latency)'
timed "characterize" 0 5 "$bin/texprobe" characterize --out "$work" --force --quiet
echo "  $(gpu_mib_of "$bin/texprobe" characterize --out "$work" --force --quiet) MiB of GPU memory;" \
  "a recording of $(wc -c <"$work/recording.json") bytes; the longest launch takes" \
  "$(grep -oE '"launch_us":[0-9]+' "$work/recording.json" | cut -d: -f2 | sort -n | tail -n 1) us"
timed "analyze" 0 10 "$bin/texprobe" analyze "$work/recording.json"
timed "report" 0 10 "$bin/texprobe" report "$work/recording.json" -o "$work/report.html" --quiet
if [ $# -gt 1 ]; then
  timed "the peer" 0 1 "${@:2}"
  echo "  $(ratio "$seconds" "$size") times as long as probe size"
fi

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
