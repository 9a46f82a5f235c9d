#!/usr/bin/env bash
# Runs every command of every handout, and checks the instructor's answers, on the device that
# TEXPROBE_DEVICE names or else on the GPU. Those answers are an H100's.
# Usage: run_labs.sh [FOLDER], where FOLDER holds texprobe (default: build).
set -euo pipefail
shopt -s nullglob
PATH=$(realpath "${1:-build}"):$PATH
labs=$(realpath "$(dirname "$0")/../../labs")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for handout in "$labs"/[0-9]*.md; do
  lab=$(basename "$handout" | cut -d- -f1)
  texprobe lab show "$lab" | cmp - "$handout"
  texprobe lab show "$lab" --commands >commands.sh
  grep -q '^texprobe ' commands.sh
  bash -ev commands.sh | tee output
  # The twin would hide that the recording no longer fits the studies. It lacks only the
  # `probe spread` of lab 6, and labs 7 and 8.
  if [ "$lab" -le 5 ] && grep -q ^SIMULATED output; then exit 1; fi
done
for answers in "$labs"/instructor/*.csv; do
  texprobe lab check "$answers" | tee verdicts
  if grep -q unchecked verdicts; then exit 1; fi
done
