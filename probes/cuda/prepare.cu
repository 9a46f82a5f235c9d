// The kernels that put memory and the caches into the state that an experiment names.

#include <cuda_runtime.h>

#include <cstdint>

#include "probes/cuda/residency.cuh"
#include "probes/cuda/texels.cuh"

namespace texprobe::gpu {
namespace {

template <class T>
__device__ void write_pieces(const ImageView& image, const Route& route, const Coord& at,
                             std::uint32_t link) {
  for (std::uint32_t i = 0; i < link_texels(sizeof(T)); ++i)
    write(image, route.piece(at, i), static_cast<T>(link >> (8 * sizeof(T) * i)));
}

__device__ void write_link(const ImageView& image, const Route& route, const Coord& at,
                           std::uint32_t link) {
  switch (image.texel_bytes) {
    case 1: write_pieces<std::uint8_t>(image, route, at, link); break;
    case 2: write_pieces<std::uint16_t>(image, route, at, link); break;
    case 4: write(image, at, link); break;
    case 8: write(image, at, uint2{link, 0}); break;
    default: write(image, at, uint4{link, 0, 0, 0});
  }
}

__device__ std::uint32_t read_first_byte(const ImageView& image, const Coord& at) {
  const int3 s = on_surface(image, at);
  if (!image.is_array()) return __ldcg(reinterpret_cast<std::uint8_t*>(address_of(image, at)));
  if (image.kind == Memory::deep_array)
    return surf3Dread<std::uint8_t>(image.surface, s.x, s.y, s.z);
  if (image.kind == Memory::layered_array)
    return surf2DLayeredread<std::uint8_t>(image.surface, s.x, s.y, s.z);
  return surf2Dread<std::uint8_t>(image.surface, s.x, s.y);
}

/// A warp reads the link of each of its lanes together, as the chase will, so that neighbouring
/// texels take one request. It has several under way.
__device__ std::uint32_t read_links(const ImageView& image, const Route& route, const Coord& own) {
  constexpr std::uint32_t together = 4;
  const Coord from_first = route.for_lane({}, lane_id());
  std::uint32_t seen = 0;
  for (std::uint32_t piece = 0; piece < route.pieces(); ++piece) {
    const Coord first = route.piece(own, piece);
    for (std::uint32_t owner = 0; owner < warp_lanes; owner += together) {
      std::array<std::uint32_t, together> bytes{};
#pragma unroll
      for (std::uint32_t i = 0; i < together; ++i) {
        const auto along = [&](std::size_t axis) {
          return __shfl_sync(all_lanes, first[axis], static_cast<int>(owner + i)) +
                 from_first[axis];
        };
        bytes[i] = read_first_byte(image, {along(0), along(1), along(2)});
      }
      for (const std::uint32_t byte : bytes) seen |= byte;
    }
  }
  return seen;
}

__global__ void lay(const ImageView image, const Job* jobs) {
  const Job& job = jobs[blockIdx.y];
  const Route& route = job.route;
  const std::uint32_t position = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (position >= route.length()) return;
  const Coord from = job.in_image(route.at(position));
  const Coord to = job.in_image(route.at((position + 1) % route.length()));
  for (std::uint32_t lane = 0; lane < route.lanes(); ++lane)
    write_link(image, route, route.for_lane(from, lane),
               image.packing.link_to(route.for_lane(to, lane)));
}

__global__ void gate(const volatile std::uint32_t* written, std::uint32_t ticket) {
  // Under a profiler the host waits for each launch, so the ticket never comes.
  constexpr std::uint64_t patience_ns = 20'000'000;
  const std::uint64_t since = nanoseconds();
  while (*written != ticket && nanoseconds() - since < patience_ns) {
  }
}

// Launch bounds would lift the cap on its registers, and then its blocks would not fill an SM.
__global__ void prime(const ImageView image, Job* jobs, unsigned job_count,
                      BlockArrivals* arrivals) {
  if (block_rank_on_sm(arrivals) != 0) return;
  Job* job = jobs;
  while (job != jobs + job_count && job->sm != sm_id()) ++job;
  if (job == jobs + job_count) return;

  const Route& route = job->route;
  GapWatch gaps{static_cast<std::uint32_t>(nanoseconds())};
  std::uint32_t seen = 0;
  const std::uint32_t each = job->primed_each == 0 ? route.length() : job->primed_each;
  const std::uint32_t links = job->primed_each == 0 ? each : each * job->task.warps;
  for (std::uint32_t first = 0; first < links; first += blockDim.x) {
    const std::uint32_t link = first + threadIdx.x < links ? first + threadIdx.x : first;
    const Coord texel =
        job->in_image(route.at(route.start(link / each, job->task.warps) + (link % each)));
    seen |= route.lanes() == 1 ? read_first_byte(image, texel) : read_links(image, route, texel);
    __syncthreads();  // No warp runs ahead, so the lines age in the order of the chain.
    gaps.saw(static_cast<std::uint32_t>(nanoseconds()));
  }
  if (__syncthreads_or(static_cast<int>(seen & job->zero)) != 0 || threadIdx.x != 0) return;
  job->prime_gap_ns = gaps.longest;
  job->primed_at_ns = nanoseconds();
}

__global__ void scrub(const uint4* memory, std::uint64_t bytes) {
  for (std::uint64_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < bytes / sizeof(uint4);
       i += std::uint64_t{gridDim.x} * blockDim.x) {
    const uint4 zeros = __ldcg(memory + i);
    if ((zeros.x | zeros.y | zeros.z | zeros.w) != 0) __trap();
  }
}

__global__ void idle(BlockArrivals* arrivals) { block_rank_on_sm(arrivals); }

/// Counts cycles from one tick of the nanosecond timer to another, so its coarseness drops out.
__global__ void watch_clock(std::uint32_t span_ns, ClockReading* reading) {
  const std::uint64_t before = nanoseconds();
  std::uint64_t first = before;
  while (first == before) first = nanoseconds();
  const std::uint32_t start = sm_clock();
  std::uint64_t last = first;
  GapWatch gaps{start};
  for (; last - first < span_ns; last = nanoseconds()) gaps.saw(sm_clock());
  gaps.saw(sm_clock());
  const std::uint64_t cycles = gaps.last - start;
  *reading = {static_cast<std::uint32_t>(((cycles * 1000) + ((last - first) / 2)) / (last - first)),
              gaps.longest};
}

}  // namespace

const void* lay_kernel() { return reinterpret_cast<const void*>(&lay); }
const void* gate_kernel() { return reinterpret_cast<const void*>(&gate); }
const void* prime_kernel() { return reinterpret_cast<const void*>(&prime); }
const void* scrub_kernel() { return reinterpret_cast<const void*>(&scrub); }
const void* idle_kernel() { return reinterpret_cast<const void*>(&idle); }
const void* clock_watch_kernel() { return reinterpret_cast<const void*>(&watch_clock); }

}  // namespace texprobe::gpu
