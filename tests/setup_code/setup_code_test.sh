#!/usr/bin/env bash
# Compiles the header that `advise --emit` writes for each kind of winner. With `run`, it also runs it, and
# checks its samples.
# Usage: setup_code_test.sh compile|run PRINT_SETUP_CODE [NVCC]
set -euo pipefail
[ -n "${3:-}" ] || exit 77
[ "$1" = compile ] || nvidia-smi >/dev/null 2>&1 || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$2" "$work" >"$work/setup.cu"
"$3" -std=c++17 --Werror=all-warnings -Wno-deprecated-gpu-targets -I"$(dirname "$0")" "$work/setup.cu" -o "$work/setup"
[ "$1" = compile ] || "$work/setup"
