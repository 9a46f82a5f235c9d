#!/usr/bin/env bash
# Checks an installed texprobe as its user meets it, from an empty folder.
# Usage: check_prefix.sh PREFIX
set -euo pipefail
prefix=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "$prefix: the check on line $LINENO failed" >&2' ERR
cd "$work"
PATH=$prefix/bin:$PATH
unset TEXPROBE_DEVICE

texprobe characterize --device model:capacity=64KiB --path ldg --quiet >summary
grep -q '64 KiB' summary
test -s texprobe-out/report.html
for gpu in h100 h200; do
  texprobe analyze "builtin:$gpu" --json built-in.json --quiet >/dev/null
  texprobe analyze "$prefix/share/texprobe/data/$gpu.json" --json - --quiet | cmp - built-in.json
done
texprobe lab show 1 | cmp - "$prefix/share/texprobe/labs/1-timing.md"
test ! -e "$prefix/share/texprobe/labs/instructor"
test -s "$prefix/share/texprobe/schemas/recording-1.schema.json"
test -s "$prefix/share/texprobe/docs/commands.md"
test -s "$prefix/include/texprobe/capture.cuh"
grep -rhoP '#include "\K[^"]*' "$prefix/include/texprobe" --include='*.cuh' | while read -r header; do
  test -s "$prefix/include/$header"
done

for words in 'texprobe characterize' 'texprobe probe handles' 'texprobe lab grade' '\-\-resume' '\-\-objects SWEEP'; do
  grep -qF -- "$words" "$prefix/share/man/man1/texprobe.1"
done

# shellcheck source=../../packaging/completion.bash
source "$prefix/share/bash-completion/completions/texprobe"
completions() {
  COMP_WORDS=(texprobe "$@")
  COMP_CWORD=$#
  _texprobe texprobe "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
test "$(completions c)" = 'characterize compare'
test "$(completions p)" = probe
test "$(completions probe si)" = size
test "$(completions lab gr)" = grade
test "$(completions advise ro)" = rotate
test "$(completions probe size --fo)" = '--footprint --force'
test "$(completions report --o)" = --output
test "$(completions probe size --path ldg,arr)" = 'ldg,array2d ldg,array3d'
test "$(completions probe size --path s)" = surface
test -z "$(completions analyze rec)"
# The values that the program accepts are those that it lists when it refuses one.
for pair in 'latency --path' 'size --walk' 'spread --axis' 'spread --level' 'bandwidth --transfer' 'store --order' 'handles --binding'; do
  read -r probe option <<<"$pair"
  offered=$(completions probe "$probe" "$option" '')
  test "${offered% all}" = "$({ texprobe probe "$probe" "$option" '?' 2>&1 || true; } | sed 's/.*choose from //; s/,//g')"
done

cmake -S "$prefix/share/texprobe/example" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build consumer >/dev/null
texprobe probe size --device model:capacity=80KiB --record size.json --quiet >/dev/null
test "$(consumer/capacities size.json)" = '81920 bytes'
test "$(consumer/cache_size model:capacity=80KiB)" = '81920 bytes'
echo "$prefix works"
