// One lane times the fetches of a list. A chain could not come back to a texel and then go
// elsewhere.

#include "probes/cuda/chase.cuh"
#include "probes/cuda/dispatch.cuh"

namespace texprobe::gpu {
namespace {

/// Reads words 32 at a time. Even an atomic borrows a line of L1 for its answer, which can make a
/// full L1 give lines up early. So regular lists, which that would upset most, come as a few
/// stretches.
class WordReader {
 public:
  __device__ WordReader(std::uint32_t* words, std::uint32_t first) : words_{words}, next_{first} {}

  __device__ std::uint32_t next() {
    if (next_ % warp_lanes == 0) held_ = read_fresh(words_ + next_ + lane_id());
    return __shfl_sync(all_lanes, held_, static_cast<int>(next_++ % warp_lanes));
  }

 private:
  std::uint32_t* words_;
  std::uint32_t next_;
  std::uint32_t held_ = 0;
};

template <class Fetch>
__global__ void list_kernel(const ListArguments a) {
  if (block_rank_on_sm(a.arrivals) != 0 || threadIdx.x >= warp_lanes) return;
  ListTask& task = a.tasks[sm_id()];
  WordReader reader{a.words, read_fresh(&task.first)};
  std::uint32_t at = read_fresh(&task.times);
  const std::uint32_t end = at + read_fresh(&task.count);
  std::uint32_t zero = read_fresh(&task.zero);
  if (at == end) return;
  GapWatch gaps{sm_clock()};
  std::uint32_t held = 0;
#pragma unroll 1
  while (at < end) {
    std::uint32_t stretch = reader.next();
    std::uint32_t link = reader.next();
    const std::uint32_t step = stretch % 2 != 0 ? reader.next() : 0;
#pragma unroll 1
    for (; stretch > 1; stretch -= 2) {
      std::uint32_t cycles = 0;
#pragma unroll 1
      for (bool go = lane_id() == 0; go; go = zero != 0)
        cycles = timed_fetch<Fetch, false>(a.image, link, zero, gaps);
      cycles = __shfl_sync(all_lanes, cycles, 0);
      if (lane_id() == at % warp_lanes) held = cycles;
      // Nothing waits for this one's answer, so it borrows no line.
      if (at % warp_lanes == warp_lanes - 1 || at + 1 == end)
        atomicAdd(a.words + (at / warp_lanes * warp_lanes) + lane_id(), held);
      ++at;
      link = stretch % 2 == 0 && stretch > 2 ? reader.next() : link + step;
    }
  }
  if (lane_id() != 0) return;
  task.ended_on = 1 + sm_id();
  task.longest_gap_cycles = gaps.longest;
}

}  // namespace

const void* list_kernel_for(const Chase& e) {
  return on_texel(e.texel_bytes, [&](auto texel) {
    return on_path<decltype(texel)>(
        e.path, [](auto fetch) { return address_of_kernel(list_kernel<decltype(fetch)>); });
  });
}

}  // namespace texprobe::gpu
