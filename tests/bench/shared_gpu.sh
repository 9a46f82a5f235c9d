#!/usr/bin/env bash
# Runs `probe size` alone, then ten times beside a process that runs kernels without pause, once with
# long kernels and once with short ones. Nine in ten must give the quiet answer within 1 KiB, and
# the rest must say `disturbed`.
# Usage: shared_gpu.sh [FOLDER], where FOLDER holds texprobe and busy_neighbour (default: build).
set -euo pipefail
bin=${1:-build}
source "$(dirname "$0")/capacities.sh"
work=$(mktemp -d)
neighbour=
trap '[ -z "$neighbour" ] || kill "$neighbour"; rm -rf "$work"' EXIT

size() { "$bin/texprobe" probe size --path all --quiet --json - | capacities; }

size >"$work/quiet"
status=0
for mib in 512 4; do
  exec 3< <(exec "$bin/busy_neighbour" "$mib")
  neighbour=$!
  read -r _ <&3
  for _ in {1..10}; do size; done >"$work/shared"
  # A walk that outlasts a time slice shows that the neighbour was there, and that it is noticed.
  long=$("$bin/texprobe" probe size --footprint 4MiB --quiet --json - | capacities)
  kill "$neighbour"
  neighbour=

  echo "Beside kernels that stream $mib MiB each:"
  echo "  one long walk: $long"
  [[ $long == *disturbed* ]] || status=1
  awk '
    FNR == NR { quiet[$1] = $3; order[++paths] = $1; if ($2 != "ok") failed = 1; next }
    $2 == "disturbed" { disturbed[$1]++; next }
    $2 == "ok" && $3 - quiet[$1] <= 1024 && quiet[$1] - $3 <= 1024 { right[$1]++; next }
    { wrong[$1]++ }
    END {
      for (i = 1; i <= paths; i++) {
        p = order[i]
        printf "  %-8s quiet %d B: %d right, %d disturbed, %d otherwise\n", p, quiet[p], right[p], disturbed[p], wrong[p]
        if (right[p] < 9 || wrong[p] > 0) failed = 1
      }
      exit failed || paths == 0
    }
  ' "$work/quiet" "$work/shared" || status=1
done
exit "$status"
