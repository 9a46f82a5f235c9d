#!/usr/bin/env bash
# Clones the last commit, installs it as the README says, deletes the clone, and checks the result.
# It takes a whole build, so it is not among the usual tests.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$(git -C "$here" rev-parse --show-toplevel)" "$work/clone"
make -C "$work/clone" -f Makefile.local install PREFIX="$work/prefix"
rm -rf "$work/clone"
bash "$here/check_prefix.sh" "$work/prefix"
