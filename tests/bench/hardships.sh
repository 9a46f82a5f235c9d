#!/usr/bin/env bash
# Characterizes a GPU that has little free memory, and once more with a Ctrl-C in the middle, and
# compares each with an undisturbed run.
# Usage: hardships.sh [FOLDER], where FOLDER holds the programs (default: build).
set -euo pipefail
bin=${1:-build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tell() {
  grep -oE '"status":"[a-z-]+"' "$work/$1/findings.json" | cut -d'"' -f4 | sort | uniq -c | xargs echo " "
  sed -n 's/^"warnings":\[\(.\+\)\]}$/  \1/p' "$work/$1/findings.json"
  "$bin/texprobe" compare "$work/plain" "$work/$1" | grep -E '\*|differ' | head -n 12 || true
}

echo "undisturbed"
"$bin/texprobe" characterize --out "$work/plain" --quiet >/dev/null
tell plain

for mib in 2048 1024 700; do
  echo "with $mib MiB free, before texprobe's own context"
  exec {holder}< <(exec "$bin/empty_process" "$mib")
  read -r -u "$holder"
  "$bin/texprobe" characterize --out "$work/$mib" --quiet >/dev/null && tell "$mib"
  kill $!
  wait $! || true
done

echo "stopped after 3 s"
timeout --signal INT 3 "$bin/texprobe" characterize --out "$work/resumed" --quiet || true
tell resumed
echo "and resumed"
"$bin/texprobe" characterize --resume "$work/resumed" --quiet >/dev/null
tell resumed
