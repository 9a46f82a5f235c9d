"""Has Kernel Tuner time the variants of examples/backprojection.cu that `advise` has timed.

Usage: kernel_tuner_peer.py FINDINGS, from a search with `--path global,ldg --vary none`.
Kernel Tuner keeps its defaults, and unlike `advise` it is not asked to check any results.
"""

import json
import sys
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel

SIDE = 512
VIEWS = 64
FORMATS = ["f32", "f16", "f16x4"]
PARAMETERS = ["LDG", "FORMAT", "VOXELS", "block_size_x", "block_size_y", "block_size_z"]

IMAGE = """
__device__ float widened(unsigned short half) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
}
__device__ float decoded(float texel) { return texel; }
__device__ float decoded(unsigned short texel) { return widened(texel); }
__device__ float4 decoded(uint2 t) {
  return {widened(t.x), widened(t.x >> 16), widened(t.y), widened(t.y >> 16)};
}
__device__ float mix(float a, float b, float s) { return fmaf(s, b - a, a); }
__device__ float4 mix(float4 a, float4 b, float s) {
  return {mix(a.x, b.x, s), mix(a.y, b.y, s), mix(a.z, b.z, s), mix(a.w, b.w, s)};
}

#if FORMAT == 0
using Texel = float;
#elif FORMAT == 1
using Texel = unsigned short;
#else
using Texel = uint2;
#endif

struct Image {
  static constexpr int channels = FORMAT == 2 ? 4 : 1;
  const Texel* texels;

  __device__ auto linear(float u, float v, int layer) const {
    u = fminf(fmaxf(u, 0), 511);
    v = fminf(fmaxf(v, 0), 511);
    const float x = fminf(floorf(u), 510), y = fminf(floorf(v), 510);
    const Texel* first = texels + (layer * 512 + int(y)) * 512 + int(x);
    const auto at = [&](int i) { return decoded(LDG ? __ldg(first + i) : first[i]); };
    return mix(mix(at(0), at(1), u - x), mix(at(512), at(513), u - x), v - y);
  }
};
"""

KERNEL = """
extern "C" __global__ void backproject(float* volume, const float* image) {
  const uint3 t{blockIdx.x * block_size_x + threadIdx.x, blockIdx.y * block_size_y + threadIdx.y,
                blockIdx.z * block_size_z + threadIdx.z};
  volume[(t.z * 512 + t.y) * 512 + t.x] = pattern(t, Image{(const Texel*)image});
}
"""


def variants_in(findings: Path) -> set[tuple[int, ...]]:
    """The values of PARAMETERS for each variant."""
    estimates = json.loads(findings.read_text())["estimates"]
    return {
        (
            int(given["path"] == "ldg"),
            FORMATS.index(given["format"]),
            int(given["defines"].removeprefix("VOXELS=")),
            *given["block"],
        )
        for given in (e["given"] for e in estimates if e["name"] == "advise.time")
    }


def main() -> None:
    variants = variants_in(Path(sys.argv[1]))
    example = Path(__file__).parents[2] / "examples" / "backprojection.cu"
    results, _ = tune_kernel(
        "backproject",
        IMAGE + example.read_text() + KERNEL,
        (SIDE, SIDE, SIDE),
        [np.zeros(SIDE**3, np.float32), np.zeros(2 * SIDE * SIDE * VIEWS, np.float32)],
        {name: sorted({v[i] for v in variants}) for i, name in enumerate(PARAMETERS)},
        grid_div_z=["block_size_z", "VOXELS"],
        restrictions=[
            " or ".join(
                "(" + " and ".join(f"{n} == {x}" for n, x in zip(PARAMETERS, v, strict=True)) + ")"
                for v in sorted(variants)
            )
        ],
        lang="cupy",
        compiler_options=["-std=c++17"],
        quiet=True,
    )
    if len(results) != len(variants):
        sys.exit(f"Kernel Tuner timed {len(results)} of the {len(variants)} variants")
    fastest_us = 1000 * min(result["time"] for result in results)
    print(f"  {len(results)} variants; the fastest takes {fastest_us:.0f} us", file=sys.stderr)


if __name__ == "__main__":
    main()
