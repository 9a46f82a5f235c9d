#!/usr/bin/env bash
# The code that `advise --emit` writes around a real kernel compiles with plain nvcc, without a
# warning, and on a GPU gives that kernel's results.
# Usage: kernel_code_test.sh compile|run PRINT_KERNEL_CODE NVCC
set -euo pipefail
[ -n "${3:-}" ] || exit 77
[ "$1" = compile ] || nvidia-smi >/dev/null 2>&1 || exit 77
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$2" "$here/../fixtures/launch-1" >all.cu
"$3" --Werror all-warnings -I "$here" -I "$here/../fixtures/launch-1" all.cu -o all
[ "$1" = compile ] || ./all
