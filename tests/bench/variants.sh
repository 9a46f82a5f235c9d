#!/usr/bin/env bash
# Runs every path, filter and address mode of `advise --source` on each kind of image, in formats of
# each kind and width. texprobe fails if a sample is wrong; here a result must be right too.
# Usage: variants.sh TEXPROBE
set -euo pipefail
texprobe=$1
source=$(dirname "$0")/../fixtures/kernels/any_image.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

status=0
for address in clamp border wrap mirror; do
  for image in '100' '100 --layers 3' '100x64' '100x64 --layers 3' '100x64x7'; do
    read -ra size <<<"$image"
    "$texprobe" advise --source "$source" --grid 1024x1024 --block 16x16 --vary gather,lod0 --address "$address" --size "${size[@]}" \
      --format f32,f32x4,f16,f16x2,unorm8,unorm8x4,unorm16x2,unorm16x4 --quiet --force --json "$work/findings.json" >/dev/null || status=1
    grep -oE '"error":[0-9.e+-]+' "$work/findings.json" | cut -d: -f2 | sort -g |
      awk -v of="$address $image" 'END { print of ": " NR " variants, largest error " $1; exit $1 > 0.02 }' || status=1
  done
done

exit "$status"
