#!/usr/bin/env bash
# Holds the rankings of `texprobe advise` to the times of plain_kernels, which shares no code with
# it. Two variants disagree if advise ranks them in one order and the plain kernels run in the other,
# or if advise calls them a tie and the plain kernels are more than 10% apart.
# Usage: ranking.sh [FOLDER], where FOLDER holds texprobe and plain_kernels (default: build).
set -euo pipefail
bin=${1:-build}
{
  "$bin/plain_kernels" | tr , ' ' | sed '1d; s/^/plain /'
  for pattern in stencil2d stencil3d rotate raymarch gather; do
    start=$(date +%s%N)
    "$bin/texprobe" advise "$pattern" --format f32 --block "$([ "$pattern" = gather ] && echo 256 || echo 32x8)" \
      --vary none --max-error 0.01 --quiet --json - | sed -nE \
      's/.*"advise.throughput".*"path":"(\w+)".*"pattern":"(\w+)".*"filter":"(\w+)".*"pass_us":([0-9.]+)(.*"rank":([0-9]+))?.*/advise \2 \1 \3 \4 \6/p'
    echo "took $pattern $(($(date +%s%N) - start))"
  done
} | awk '
  { key = $2 " " $3 " " $4 }
  $1 == "plain" { plain[key] = $5 }
  $1 == "advise" && key in plain {
    # Where advise declines to rank, the order of its times is checked.
    if ($6 == "") $6 = $5
    printf "%-26s rank %d, %7.1f us; plain %7.1f us\n", key, $6, $5, plain[key]
    for (other in rank) {
      pairs++
      gain = plain[key] / plain[other]
      if (rank[other] < $6 ? gain >= 1 : gain < 1.1 && gain > 1 / 1.1) continue
      print "  DISAGREES with " other
      faults++
    }
    rank[key] = $6
  }
  $1 == "took" { printf "%s answered in %.2f s\n\n", $2, $3 / 1e9; delete rank }
  END { printf "%d of %d pairs disagree\n", faults, pairs; exit faults > 0 || pairs == 0 }'
