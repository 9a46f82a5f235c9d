#!/usr/bin/env bash
# Shows how `l2.capacity` depends on the pages that a probe gets. An idle process holds all but some
# of the GPU's memory, so that each trial gets others. It fails unless the intervals all overlap.
# Usage: pages.sh [FOLDER], where FOLDER holds the programs (default: build).
set -euo pipefail
bin=${1:-build}

capacity() {
  "$bin/texprobe" probe hierarchy --json - --quiet |
    sed -nE 's/.*"l2.capacity".*"value":([0-9]+),"low":([0-9]+),"high":([0-9]+).*/\1 \2 \3/p'
}

for ((mib = 1500; mib < 14000; mib += 622)); do
  exec {holder}< <(exec "$bin/empty_process" "$mib")
  holding=$!
  read -r -u "$holder"
  echo "$mib $(capacity) $(capacity)"
  kill "$holding"
  wait "$holding" || true
done | awk 'NF != 7 { print $1 " MiB free: no capacity"; failed = 1; next }
  { printf "%5d MiB free: %.2f MiB, and again %.2f\n", $1, $2 / 2^20, $5 / 2^20
    for (i = 3; i <= 6; i += 3) { if ($i > low) low = $i; if (!high || $(i + 1) < high) high = $(i + 1) } }
  END { printf "the highest low is %.2f MiB, and the lowest high %.2f\n", low / 2^20, high / 2^20; exit failed || low > high }'
