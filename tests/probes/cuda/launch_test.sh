#!/usr/bin/env bash
# On a GPU, `advise` takes the kernels of launch_programs.cu as they are, and keeps their results.
# Usage: launch_test.sh TEXPROBE NVCC
set -euo pipefail
texprobe=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
[ -n "${2:-}" ] && "$texprobe" devices >/dev/null 2>&1 || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$2" -I "$here/../../../include" "$here/launch_programs.cu" -o programs
./programs
status=0

# try KERNEL LAUNCH [OPTION...], and then each `says` and `lacks` is about its answer.
try() {
  tried=$2
  answer=$("$texprobe" advise --source "$here/launch_programs.cu" --kernel "$1" --launch "$2" \
    --block 8x32 --all --device 0 "${@:3}" 2>&1 | tr -s '\n ' ' ') || true
}
fail() {
  printf '%s %s: %s\n  but says: %s\n' "$tried" "$1" "$2" "${answer:0:1500}"
  status=1
}
says() { grep -qE "$1" <<<"$answer" || fail 'should say' "$1"; }
lacks() { ! grep -qE "$1" <<<"$answer" || fail 'should not say' "$1"; }
wrong='off by|different|not timed|does not compile'

for mode in wrap clamp mirror border; do
  try filtered "filtered-$mode" --path ldg,shared,array2d,pitch2d
  says '(Use|Keep) .*more precise.*from shared memory'
  lacks "$wrong"
done
try filtered filtered-clamp --keep-filter
lacks "more precise|$wrong"
for mode in clamp border; do
  try nearest "nearest-$mode"
  says '(Use|Keep) .*through ldg'
  lacks "more precise|$wrong"
done
try 'in_struct<3>' in_struct
says 'same .* byte 8 of argument 0 through ldg'
lacks "byte 0|$wrong"
try tiled tiled
says 'same 16x16 morton.*left out: other blocks than 16x16, since the kernel shares memory'
lacks "8x32|$wrong"
try summed summed
says "(Use|Keep) .*the kernel's warps work together"
lacks "morton|left every array"
try to_surface to_surface
says 'Use .*the same, bit for bit'
lacks "left every array|$wrong"
try brittle brittle --path ldg
says 'a new process goes on.*(Use|Keep) .*8x32.*the variant faulted'
try marked marked --path ldg
says 'off by [0-9]+%.*through ldg'
lacks 'Use [^.]*through ldg'
try hidden hidden
says 'error: hidden/launch.json: the kernel reads a texture whose handle'

cat >short.json <<'END'
{"schema": "texprobe.launch/1", "grid": [128, 128], "block": [16, 16], "arguments": [
  {"texture": "IMAGE"}, {"zeros": [2047, 2048], "type": "float32"}]}
END
sed -i "s|IMAGE|$(ls tiled/*0*.npy)|" short.json
try tiled short.json
says 'error: short.json: the kernel writes beyond the end of argument 1'
sed 's/2047, 2048/1000000, 1000000/' short.json >huge.json
try tiled huge.json
says 'argument 1 takes 3725.* GiB, and the GPU has too little free memory'
exit "$status"
