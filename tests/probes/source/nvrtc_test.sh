#!/usr/bin/env bash
# `advise` must take the NVRTC of its own build, wherever that lies, and blame no source for a
# broken one.
# Usage: nvrtc_test.sh TEXPROBE CXX TOOLKIT_LIBRARIES
set -euo pipefail
own=$(compgen -G "${3:-/none}/libnvrtc.so.1[0-9]" | head -n 1) || exit 77
loader=$(readelf -l "$1" | sed -n 's/.*interpreter: \(.*\)]/\1/p')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "the check on line $LINENO failed" >&2' ERR
echo 'template <class I> float pattern(uint3 t, I image) { return image.point(t.x); }' >"$work/k.cu"

# Without its cache, the loader has nothing on its path but FOLDER and the system's own libraries.
advise_with() {
  LD_LIBRARY_PATH=$1 "$loader" --inhibit-cache "$texprobe" advise --source "$work/k.cu" --size 8 --grid 8 \
    --path ldg --format f32 --device model 2>&1 || true
}
texprobe=$1

mkdir "$work/other" "$work/broken"
other=libnvrtc.so.12
[ "$(basename "$own")" != "$other" ] || other=libnvrtc.so.13
"$2" -shared -x c++ /dev/null -o "$work/other/$other"
advise_with "$work/other" | grep 'compiles for every variant'

# A builtins library without the functions of one.
ln -s "$own" "$work/broken/"
for builtins in "$3"/libnvrtc-builtins.so.*.*; do cp "$work/other/$other" "$work/broken/${builtins##*/}"; done
advise_with "$work/broken" | grep "NVRTC does not work"
