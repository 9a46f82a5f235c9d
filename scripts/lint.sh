#!/usr/bin/env bash
# Checks the format of the sources, and runs clang-tidy, shellcheck and ruff.
# Usage: lint.sh BUILD SOURCE..., where BUILD is a configured build with CUDA.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1
shift
format=$(command -v clang-format-22 || command -v clang-format)
tidy=$(command -v clang-tidy-22 || command -v clang-tidy)

echo "lint: clang-format"
"$format" --dry-run --Werror "$@"

echo "lint: shellcheck"
shellcheck --external-sources --source-path=SCRIPTDIR .ci/run scripts/*.sh packaging/*sh tests/*/*.sh \
  tests/*/*/*.sh labs/*.sbatch

echo "lint: ruff"
ruff check --no-cache --line-length 100 tests
ruff format --no-cache --line-length 100 --check tests/bench

# Headers are checked through the files that include them. The warning options are meant for g++,
# and the build itself holds the code to them.
# Files are read in the units that the build compiles, the largest first, and any other by itself.
echo "lint: clang-tidy, C++"
mapfile -t units < <(grep -oP '"file": "\K[^"]*\.cxx' "$build/compile_commands.json" | xargs -d '\n' ls -S)
{
  printf '%s\n' "${units[@]}"
  printf '%s\n' "$@" | grep '\.cpp$' | while read -r file; do
    grep -qF "/$file\"" "${units[@]}" /dev/null || echo "$file"
  done
} | xargs -d '\n' -P "$(nproc)" -n 1 "$tidy" --quiet -p "$build" --config-file=.clang-tidy \
  --checks=-bugprone-suspicious-include --extra-arg=-Wno-error

# clang does not take nvcc's options, so CUDA files get their own.
echo "lint: clang-tidy, CUDA"
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
cuda=$("$nvcc" --dryrun -x cu -c /dev/null 2>&1 | sed -n 's/^#\$ TOP=//p')
options=(-x cuda --cuda-host-only -nocudalib --cuda-path="$cuda" -Wno-unknown-cuda-version -std=c++20)
for_advise='^(examples|tests/fixtures)/'
printf '%s\n' "$@" | grep '\.cu$' | grep -vE "$for_advise" | xargs -P "$(nproc)" -I {} "$tidy" --quiet {} -- \
  "${options[@]}" -I. -Iinclude -I"$build/generated" -isystem "$cuda/include/cccl"
# An example with a `main` is a program of one file, which keeps to the C++17 of plain nvcc.
programs=$(grep -l '^int main(' examples/*.cu)
printf '%s\n' "$@" | grep -xF "$programs" | xargs -P "$(nproc)" -I {} "$tidy" --quiet {} \
  --checks=-misc-use-internal-linkage -- "${options[@]}" -std=c++17 -Iinclude
# A source for `advise` becomes part of another, and gets its macros from --define.
# NVRTC has no standard library, so it cannot use std::numbers or std::array.
printf '%s\n' "$@" | grep -E "$for_advise" | grep -vxF "$programs" | xargs -P "$(nproc)" -I {} "$tidy" --quiet {} \
  --checks=-misc-use-internal-linkage,-modernize-use-std-numbers,-modernize-avoid-c-arrays -- "${options[@]}" -DPIXELS=4 -DVOXELS=4
