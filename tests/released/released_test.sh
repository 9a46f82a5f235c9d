#!/usr/bin/env bash
# What users stored with 0.2.0 must go on working.
# Usage: released_test.sh TEXPROBE
set -euo pipefail
texprobe=$(realpath "$1")
trap 'echo "the check on line $LINENO failed" >&2' ERR
cd "$(dirname "$0")/../fixtures/0.2.0"

"$texprobe" analyze recording.json --quiet --json - | diff findings.json -
"$texprobe" analyze recording.json --quiet --csv - | diff points.csv -
# h100.json is what 0.2.0 bundled.
"$texprobe" compare recording.json h100.json --only l1. --quiet --json - |
  sed 's/"h100.json"/"builtin:h100"/' | diff comparison.json -
"$texprobe" lab check lab-sheet.csv --device mystery:S0042.cache --quiet >/dev/null
"$texprobe" lab grade handed-in --roster roster.csv --secret three-random-words --quiet -o - |
  diff gradebook.csv -
