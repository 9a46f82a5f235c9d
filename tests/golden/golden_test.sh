#!/usr/bin/env bash
# Holds the findings, CSV and comparisons of each command in cases.txt to those in expected/, byte
# for byte. With --update it rewrites them instead, which is for a result that was corrected.
# Usage: golden_test.sh TEXPROBE [--update]
set -euo pipefail
texprobe=$(realpath "$1")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset TEXPROBE_DEVICE

while read -r name command; do
  read -ra words <<<"$command"
  words+=(--quiet --json "$work/$name.json")
  [ "${words[0]}" = compare ] || words+=(--csv "$work/$name.csv")
  [ "${words[0]}" != characterize ] || words+=(--out "$work/$name")
  "$texprobe" "${words[@]}" >/dev/null
done < <(grep '^[a-z]' golden/cases.txt)

status=0
for expected in golden/expected/*.gz; do
  [ -e "$work/$(basename "$expected" .gz)" ] && continue
  echo "$expected is no longer written"
  status=1
done
for file in "$work"/*.json "$work"/*.csv; do
  expected=golden/expected/$(basename "$file").gz
  gzip -dc "$expected" 2>/dev/null | cmp -s - "$file" && continue
  echo "$expected differs:"
  gzip -dc "$expected" | diff - "$file" | head -n 8 | cut -c1-300 || true
  if [ "${2:-}" = --update ]; then gzip -9nc "$file" >"$expected"; else status=1; fi
done
exit "$status"
