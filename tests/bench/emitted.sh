#!/usr/bin/env bash
# Has `advise --emit` write the winner of each example, and builds it with plain nvcc, as the header
# says to. It must run within 5% of the advised time, and give the results of plain loads.
# Usage: emitted.sh TEXPROBE [EXAMPLE...]
set -euo pipefail
texprobe=$1
examples=$(realpath "$(dirname "$0")/../../examples")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/main.cu" <<'END'
#include "fast.cuh"
#define advised plain
#include "plain.cuh"
#undef advised
#include SOURCE

#include <algorithm>
#include <cstdio>
#include <vector>

#define KERNEL(of)                                                            \
  __global__ void of##_kernel(of::Image image, void* results) {               \
    uint3 thread;                                                             \
    if (!of::start_thread(image, thread)) return;                             \
    auto result = pattern(thread, image);                                     \
    static_cast<decltype(result)*>(results)[of::number_of(thread)] = result;  \
  }
KERNEL(advised)
KERNEL(plain)

template <class T>
__global__ void make_waves(T* texels, size_t count) {
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256)
    texels[i] = (sizeof(T) == 1 ? 255 : 1) * (0.5f + sinpif(i % 1021 / 510.5f) / 2);
}

template <class T>
T* waves_for(cudaError_t (advised::Storage::*)(const T*, cudaStream_t)) {
  using I = advised::Image;
  const size_t count = size_t{I::width} * I::height * I::depth * std::max(1, I::layers) * I::channels;
  T* texels = nullptr;
  cudaMalloc(&texels, count * sizeof(T));
  make_waves<<<1024, 256>>>(texels, count);
  return texels;
}

int main() {
  const auto* texels = waves_for(&advised::Storage::fill);
  advised::Storage fast;
  plain::Storage slow;
  if (fast.create() || fast.fill(texels) || slow.create() || slow.fill(texels)) return 1;
  const size_t bytes = sizeof(float4) * advised::threads.x * advised::threads.y * advised::threads.z;
  void* results = nullptr;
  cudaMalloc(&results, bytes);
  cudaMemset(results, 0, bytes);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float least_ms = 1e9;
  for (int round = 0; round < 5; ++round) {
    cudaEventRecord(start);
    for (int pass = 0; pass < 20; ++pass)
      advised_kernel<<<advised::grid, advised::block>>>(fast.image, results);
    cudaEventRecord(stop);
    float ms = 0;
    if (cudaEventSynchronize(stop) || cudaEventElapsedTime(&ms, start, stop)) return 1;
    least_ms = std::min(least_ms, ms / 20);
  }
  std::vector<float> got(bytes / sizeof(float)), due(got.size());
  cudaMemcpy(got.data(), results, bytes, cudaMemcpyDefault);
  cudaMemset(results, 0, bytes);
  plain_kernel<<<plain::grid, plain::block>>>(slow.image, results);
  if (cudaMemcpy(due.data(), results, bytes, cudaMemcpyDefault)) return 1;
  float difference = 0, largest = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    difference = std::max(difference, std::abs(got[i] - due[i]));
    largest = std::max(largest, std::abs(due[i]));
  }
  std::printf("%g %g\n", 1000 * least_ms, difference / largest);
}
END

status=0
try() {
  local source=$examples/$1.cu start=$EPOCHREALTIME
  "$texprobe" advise --source "$source" "${@:2}" --quiet --force --emit "$work/fast.cuh" --json "$work/findings.json"
  local end=$EPOCHREALTIME
  "$texprobe" advise --source "$source" "${@:2}" --quiet --force --emit "$work/plain.cuh" --path global --vary none \
    --block 32x8 >/dev/null
  # `#pragma once` would take two headers with the same text for one.
  echo '// The reference.' >>"$work/plain.cuh"
  nvcc -std=c++17 -arch=native -DSOURCE="\"$source\"" "$work/main.cu" -o "$work/main"
  "$work/main" | awk -v name="$1" -v start="$start" -v end="$end" \
    -v advised="$(grep -m1 -oP '"time_us":\K[0-9.]+' "$work/findings.json")" '
    { printf "%s: searched in %.1f s; advised %.1f us, emitted %.1f us, results off by %g\n\n", name, end - start, advised, $1, $2 }
    END { exit !(NR == 1 && $1 <= 1.05 * advised && $2 <= 1e-5) }' || status=1
}

chosen=("${@:2}")
[ "$#" -gt 1 ] || chosen=(rays projection warp backprojection)
for example in "${chosen[@]}"; do
  case $example in
    rays) try rays --size 2048x2048 --grid 2048x180 ;;
    projection) try projection --size 512x512x512 --grid 512x512x8 --address border ;;
    warp) try warp --size 3840x2160 --grid 3840/PIXELSx2160 --define PIXELS=4 --format unorm8x4 ;;
    backprojection) try backprojection --size 512x512 --layers 64 --grid 512x512x512/VOXELS --define VOXELS=4 ;;
    *) exit 2 ;;
  esac
done
exit "$status"
