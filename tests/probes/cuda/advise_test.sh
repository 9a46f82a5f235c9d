#!/usr/bin/env bash
# On a GPU, `advise` must let no variant win that changes a kernel's results.
# Usage: advise_test.sh TEXPROBE
set -euo pipefail
texprobe=$1
kernels=$(dirname "$0")/../../fixtures/kernels
"$texprobe" devices >/dev/null 2>&1 || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# says PATTERN OPTION...: the answer of `advise` must match.
says() {
  local answer
  answer=$("$texprobe" advise "${@:2}" --device 0 --quiet 2>&1 | tr '\n' ' ') || true
  grep -qE "$1" <<<"$answer" && return
  printf 'advise %s\n  should say: %s\n  but says: %s\n' "${*:2}" "$1" "$answer"
  status=1
}

# source_of BODY: a file with a kernel that has the thread `t` and the image `i`.
source_of() {
  local file
  file=$(mktemp "$work/XXXX.cu")
  echo "template <class I> __device__ auto pattern(uint3 t, I i) { $1 }" >"$file"
  echo "$file"
}
square=(--size 4096x4096 --grid 4096x4096 --vary none)

# Halves make a Laplacian of a smooth image over 100% wrong.
laplacian=(--source "$kernels/laplacian.cu" "${square[@]}")
says '^Use [a-z0-9]+ \(manual\), f32' "${laplacian[@]}"
says 'f16 +[0-9x]+ +[0-9.]+ +[0-9]{3,}%' "${laplacian[@]}" --max-error 0.01
says '^Use [a-z0-9]+ \(linear\).*--max-error admits' rotate --max-error 1% --vary none

# Midway between texels, the hardware's weights are exact.
says '(array|pitch)2d +f32 +[0-9x]+ +[0-9.]+ +exact' "${square[@]}" --all \
  --source "$(source_of 'return i.linear(t.x + 0.5F, t.y + 0.5F);')"

# The fewer steps come first, and their mean is nearly the same.
says '^Use [^:]*STEPS=64:.*STEPS=60 cannot win' "${square[@]}" --define STEPS=60,64 --source "$(source_of \
  'float s = 0; for (int k = 0; k < STEPS; ++k) s += i.point(t.x + k, t.y); return s / STEPS;')"
says '^Use [^:]*SKIP=0:.*SKIP=1 cannot win' "${square[@]}" --define SKIP=1,0 --source "$(source_of \
  'float s = i.point(t.x, t.y); for (int k = 0; k < 99 * !SKIP; ++k) s = __sinf(s + 1) + s / 2; return s;')"
for x in 't.x * N + k' 't.x + k * 4096 / N'; do
  says 'N=4 +[0-9.]+ +exact' --size 4096x4096 --grid 4096/Nx4096 --define N=1,4 --vary none --all --source "$(source_of \
    "float s = 0; for (int k = 0; k < N; ++k) s += i.linear(0.9F * ($x), 0.7F * t.y); return s;")"
done

# Of two equal matches, rounding picks one.
says '^Use [a-z0-9]+, unorm8.*results cannot be compared.*last bit' "${square[@]}" --format unorm8 \
  --source "$kernels/stereo.cu"
says 'undetermined.*same results for different images' "${square[@]}" \
  --source "$(source_of 'return i.linear(t.x / 3.F, t.y) > 100 ? 1.F : 0.F;')"

says 'us on noise' --size 2048x2048 --grid 2048x2048 --format f32x4 --vary none --max-error 1 --source "$(source_of \
  'float2 p = {1.F * t.x, 1.F * t.y}; for (int k = 0; k < 8; ++k) { float4 v = i.linear(p.x, p.y);
   p.x += 40 * v.x - 20 * v.z - 10; p.y += 40 * v.y - 20 * v.w - 10; } return p;')"

says '^Use [a-z0-9]+, lod0' --source "$kernels/../../../examples/rays.cu" --size 2048x2048 --grid 2048x180 --format f32
says 'array2d gather +f32 +[0-9x]+ +[0-9.]+ +exact' rotate --path array2d --format f32 --vary gather --all
says 'shared +f32 +[0-9]+ +[0-9.]+ +exact.*constant +f32 +[0-9]+ +[0-9.]+ +exact' --size 256 --grid 4000000 \
  --path shared,constant --all --source "$(source_of \
  'float s = 0; for (int k = 0; k < 32; ++k) s += i.point((t.x * 37 + k * 11) % 256); return s;')"
says '^Use ' raymarch --size 1024 --path ldg,array3d --format f32 --vary none --block 8x16

# Each kind of path is explained. In the second of these lines, four lanes read one bank.
conflicting=$(source_of 'float s = 0; for (int k = 0; k < 64; ++k) { s += i.point(k % 8, k / 8);
  s += i.point(t.x % 4 * 32 + k % 8, k / 8); } return s;')
for path in tex1d pitch2d; do
  says "winner is limited by L1's banks.*fetch at line 2 takes" --source "$conflicting" --size 128x8 --grid 1024x1024 \
    --format f32 --vary none --block 32x8 --path "$path"
done
for way in '--path surface' '--path array2d --address wrap --max-error 1%' '--path layered --layers 2'; do
  read -ra options <<<"$way"
  says 'limits the winner|winner is limited' --size 256x256 --grid 1024x1024 --format f32 "${options[@]}" --source "$(source_of \
    "float s = 0; for (int k = 0; k < 64; ++k) s += i.linear(t.x / 4.1F + k, t.y / 4.1F$([ "${options[1]}" != layered ] || echo ', k % 2')); return s;")"
done
for path in shared constant; do
  says 'limits the winner|winner is limited' --size 256 --grid 4000000 --path "$path" --source "$(source_of \
    'float s = 0; for (int k = 0; k < 32; ++k) s += i.point((t.x * 37 + k * 11) % 256); return s;')"
done

# In an image of zeros the threshold is never met, and halves hold every value exactly.
header="{'descr': '<f4', 'fortran_order': False, 'shape': (2048, 2048), }"
{
  printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "$header"
  head -c $((4 * 2048 * 2048)) /dev/zero
} >"$work/zeros.npy"
says 'f16 +[0-9x]+ +[0-9.]+ +0.0001%' --data "$work/zeros.npy" --grid 2048x2048 --path ldg --vary none --source \
  "$(source_of 'float s = 0; for (int k = 0; k < 16; ++k) s += i.point(t.x + k, t.y) > 0.5F; return s;')"

CUDA_LAUNCH_BLOCKING=1 says '^Use ' rotate --block 16x16 --vary none
says '^Use ' --size 512x512 --grid 512x512 --path global --vary none --source "$(source_of \
  'float a[2000]; for (int k = 0; k < 2000; ++k) a[k] = k; a[t.x] = i.point(t.x, t.y); return a[t.y];')"
says 'faulted' "${square[@]}" --source "$(source_of '*(volatile int*)8 = 1; return i.point(t.x, t.y);')"
CUDA_LAUNCH_BLOCKING=1 says 'was stopped after 3 s' "${square[@]}" \
  --source "$(source_of 'float s = 0; while (s >= 0) s += i.point(t.x, t.y); return s;')"
exit "$status"
