#!/usr/bin/env bash
# Times the longer jobs beside an earlier release, and a search beside Kernel Tuner if Python has it.
# Those that need a GPU are left out without one. The others keep to two cores.
# Usage: jobs.sh FOLDER EARLIER, where FOLDER holds the programs, and EARLIER is that release's texprobe.
set -euo pipefail
bin=$(realpath "$1")
earlier=$(realpath "$2")
here=$(realpath "$(dirname "$0")")
source "$here/timing.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# beside LABEL TIMES ARGUMENT...
beside() {
  timed "$1, earlier" 0 "$2" "$earlier" "${@:3}" --quiet
  local before=$seconds
  rm -rf out
  timed "$1" 0 "$2" "$bin/texprobe" "${@:3}" --quiet
  rm -rf out
  echo "  $(ratio "$seconds" "$before") times as long"
}

if "$bin/texprobe" devices 2>/dev/null; then
  beside characterize 2 characterize --out out --force
  search=(advise --source "$here/../../examples/backprojection.cu" --size 512x512 --layers 64
    --grid 512x512x512/VOXELS --define "VOXELS=1,4" --format "f32,f16,f16x4")
  beside "advise backprojection.cu" 1 "${search[@]}"
  if python3 -c 'import kernel_tuner' 2>/dev/null; then
    timed "its plain loads" 0 1 "$bin/texprobe" "${search[@]}" --path global,ldg --vary none --json findings.json --quiet
    own=$seconds
    CUPY_CACHE_DIR=$work timed "the same in Kernel Tuner" 0 1 "$(command -v python3)" "$here/kernel_tuner_peer.py" findings.json
    echo "  $(ratio "$seconds" "$own") times as long"
  fi
fi

taskset --cpu-list --pid 0,1 $$ >/dev/null
beside "analyze builtin:h100" 9 analyze builtin:h100
mapfile -t hundred < <(yes builtin:h100 | head -n 100)
beside "compare 100 of them" 1 compare "${hundred[@]}"
head --bytes 24 /dev/urandom | base64 >secret.txt
{ echo id && seq -f 's%.0f' 5000; } >roster.csv
beside "lab assign for 5,000" 1 lab assign --roster roster.csv --secret-file secret.txt --out out
