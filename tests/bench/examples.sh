#!/usr/bin/env bash
# Runs `advise --source` on each example, and holds it to the same kernel in plain CUDA. Its first
# choice must be within 5% of the best plain variant, and nine in ten of its times within 10%.
# Usage: examples.sh [FOLDER], where FOLDER holds texprobe and plain_examples (default: build).
set -euo pipefail
bin=${1:-build}
examples=$(dirname "$0")/../../examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$bin/plain_examples" >"$work/plain"

status=0
try() {
  local name=$1 start=$EPOCHREALTIME
  "$bin/texprobe" advise --source "$examples/$name.cu" "${@:2}" --vary none --max-error 0.01 --json "$work/findings.json"
  # The fastest comes first.
  sed -nE 's/.*"advise.time".*"path":"(\w+)".*"filter":"(\w+)","format":"(\w+)","block":\[([0-9,]+)\],"defines":"([^"]*)".*"pass_us":([0-9.]+).*/\1 \2 \3 \4 -\5 \6/p' \
    "$work/findings.json" | sed 's/ -\([A-Z]\)/ \1/' >"$work/advised"
  awk -v name="$name" -v seconds="$(awk "BEGIN { print $EPOCHREALTIME - $start }")" '
    FNR == NR {
      if ($1 != name) next
      plain[$2 " " $3 " " $4 " " $5 " " $6] = $7
      if (!best || $7 < best) best = $7
      next
    }
    { variant = $1 " " $2 " " $3 " " $4 " " $5; ++timed }
    FNR == 1 { choice = plain[variant] }
    variant in plain {
      ++both
      if ($6 < 1.1 * plain[variant] && $6 > 0.9 * plain[variant]) ++near
      else printf "  %s: %.1f us, plain %.1f\n", variant, $6, plain[variant]
    }
    END {
      printf "%s: %d variants in %.1f s; in plain CUDA its choice takes %.1f us, and the best %.1f; %d of %d times agree\n\n",
        name, timed, seconds, choice, best, near, both
      exit !(choice > 0 && choice <= 1.05 * best && near >= 0.9 * both)
    }' "$work/plain" "$work/advised" || status=1
}

try backprojection --size 512x512 --layers 64 --grid 512x512x512/VOXELS --define VOXELS=1,4 --format f32,f16,f16x4
try projection --size 512x512x512 --grid 512x512x8 --address border
try warp --size 3840x2160 --grid 3840/PIXELSx2160 --define PIXELS=1,4 --format unorm8x4
exit "$status"
