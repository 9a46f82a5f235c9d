// Keeps an SM busy with one placing after another, and counts the fetches in a window of its clock.

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/random.hpp"
#include "probes/core/study/grids.hpp"
#include "probes/cuda/content.cuh"
#include "probes/cuda/dispatch.cuh"
#include "probes/cuda/launch_timer.hpp"
#include "probes/cuda/residency.cuh"
#include "probes/warp/kernel.hpp"

namespace texprobe::warp {

using namespace gpu;

namespace {

/// With 32 warps, this many chains each keep the fastest path busy.
constexpr std::uint32_t chains = 8;
constexpr std::uint32_t fetches_in_a_round = 2 * chains;

/// A short window and a long one begin and end nearly alike, so their difference has only the
/// steady state. The long one has room for this many fetches more, and lasts at most 0.7 ms at 1.5
/// GHz. Hits must be exact to half a cycle, while misses are timed on one SM, one after another.
constexpr std::uint32_t short_window_cycles = 12'000;
constexpr std::uint32_t further_hits = 8192;
constexpr std::uint32_t further_misses = 1536;
constexpr std::uint32_t least_further_cycles = 24'000;
constexpr std::uint32_t most_further_cycles = 1'000'000;

/// If their costs differ by this factor, the slower one has lost time. It is another process's turn
/// if that is long enough.
constexpr double widest_disagreement = 1.3;

struct Window {
  std::uint32_t cycles;
  std::uint32_t fetches;
};

struct Progress {
  BlockArrivals arrivals;
  std::uint32_t placings_taken;
  std::uint32_t wrong_texels;
};

struct Arguments {
  ImageView image;
  Coord extent;
  /// Between the places to which a placing moves, if it does.
  Coord step;
  const Spot* spots;
  std::uint32_t placings;
  /// Two for each placing.
  Window* windows;
  Progress* progress;
  /// Bits that every result must have.
  std::uint32_t white;
  /// Always 0, which the compiler cannot know. With it, each fetch depends on an earlier one.
  std::uint32_t zero;
};

/// Reads `spot`, with the bits of `nothing` added to its first coordinate.
template <class Fetch, bool LevelZero>
__device__ std::uint32_t read(const ImageView& image, const Spot& spot, std::uint32_t nothing) {
  const auto& [x, y, z] = spot.texel;
  if constexpr (std::is_pointer_v<decltype(Fetch::locate(image, x))>) {
    // An offset of 32 bits keeps arithmetic from being slower than the fastest load.
    const std::uint32_t offset = (x * std::uint32_t{sizeof(typename Fetch::Texel)}) ^ nothing;
    return fold(Fetch::load(image, reinterpret_cast<const Fetch::Texel*>(image.memory + offset)));
  } else if constexpr (Fetch::axes == 1) {
    return fold(Fetch::load(image, Fetch::locate(image, x ^ nothing)));
  } else if constexpr (requires { typename Fetch::Place; }) {
    const auto along = [&](std::size_t axis) {
      return static_cast<float>(spot.texel[axis]) +
             (0.5F + (static_cast<float>(spot.beyond[axis]) / weight_steps));
    };
    auto at = Fetch::at(along(0), along(1), along(2));
    at.x = __uint_as_float(__float_as_uint(at.x) ^ nothing);
    return fold(LevelZero ? Fetch::load(image, at) : Fetch::plain(image, at));
  } else {
    return fold(
        Fetch::load(image, Fetch::at(static_cast<int>(x ^ nothing), static_cast<int>(y), 0)));
  }
}

/// The texel with the low bits of `number`, moved by `from` and wrapped round the image.
__device__ Coord wrapped(const Arguments& a, const Coord& from, std::uint32_t number) {
  const Packing& p = a.image.packing;
  const Coord by{number, number >> p.y_shift, number >> p.z_shift};
  Coord to{};
  for (std::size_t axis = 0; axis < to.size(); ++axis)
    to[axis] = (from[axis] + (by[axis] & ~(a.step[axis] - 1))) & (a.extent[axis] - 1);
  return to;
}

/// The whole block fetches `spot` until `cycles` have passed.
template <class Fetch, bool LevelZero, bool Moves>
__device__ Window fetch_for(std::uint32_t cycles, const Arguments& a, const Spot& spot,
                            std::uint32_t& random) {
  // Once the others fetch, a warp can wait thousands of cycles for its turn to read the clock. So
  // one thread reads it for all, while nothing is under way.
  __shared__ std::uint32_t common_start;
  __shared__ std::uint32_t fetches;
  __syncthreads();
  if (threadIdx.x == 0) {
    fetches = 0;
    common_start = sm_clock();
  }
  const auto unused_bits =
      static_cast<std::uint32_t>(__clz(static_cast<int>(volume(a.extent) - 1)));
  // Each chain starts from a different expression, or the compiler would merge them.
  std::array<std::uint32_t, chains> last{};
  for (std::uint32_t i = 0; i < chains; ++i) last[i] = a.zero >> i;
  std::uint32_t own = 0;
  __syncthreads();
  const std::uint32_t start = common_start;
  for (bool more = true; more; more = sm_clock() - start < cycles) {
#pragma unroll
    for (std::uint32_t i = 0; i < fetches_in_a_round; ++i) {
      random = (random * 0x2C9277B5U) + 1;
      const Spot at{Moves ? wrapped(a, spot.texel, random >> unused_bits) : spot.texel,
                    spot.beyond};
      last[i % chains] = read<Fetch, LevelZero>(a.image, at, last[i % chains] & a.zero);
    }
    own += fetches_in_a_round;
  }
  for (const std::uint32_t texel : last)
    if ((texel & a.white) != a.white) a.progress->wrong_texels = 1;
  if (lane_id() == 0) atomicAdd(&fetches, own);
  __syncthreads();
  // A barrier holds back a read of shared memory, but may let a read of the clock pass. So the
  // clock waits for the count.
  const std::uint32_t all = fetches;
  if ((all & a.zero) != 0) __trap();
  return {sm_clock() - start, all};
}

template <class Fetch, bool LevelZero, bool Moves>
__global__ void __launch_bounds__(block_threads, 1) placings_kernel(const Arguments a) {
  if (block_rank_on_sm(&a.progress->arrivals) != 0) return;
  std::uint32_t seen = 0;
  if constexpr (Moves) {
    // No sector is narrower than 16 bytes, so this brings all of the image into the near L2.
    const std::uint32_t apart = 16 / a.image.texel_bytes;
    const Packing& p = a.image.packing;
    for (std::uint32_t i = threadIdx.x * apart; i < volume(a.extent); i += block_threads * apart) {
      const Spot spot{{i & p.x_mask, (i >> p.y_shift) & p.y_mask, i >> p.z_shift}};
      seen |= read<Fetch, LevelZero>(a.image, spot, 0);
    }
  }
  auto random = static_cast<std::uint32_t>(scramble(threadIdx.x / warp_lanes));
  __shared__ std::uint32_t placing;
  for (;;) {
    if (threadIdx.x == 0) placing = atomicAdd(&a.progress->placings_taken, 1);
    __syncthreads();
    const std::uint32_t own = placing;
    if (own >= a.placings) return;
    const Spot spot = a.spots[(own * warp_lanes) + lane_id()];
    seen |= read<Fetch, LevelZero>(a.image, spot, 0);
    // The first window starts once the placing's lines have arrived.
    std::uint32_t cycles = short_window_cycles + __syncthreads_or(static_cast<int>(seen & a.zero));
#pragma unroll 1
    for (std::uint32_t i = 0; i < 2; ++i) {
      const Window window = fetch_for<Fetch, LevelZero, Moves>(cycles, a, spot, random);
      if (threadIdx.x == 0) a.windows[(2 * own) + i] = window;
      constexpr std::uint32_t further_fetches = Moves ? further_misses : further_hits;
      const std::uint32_t cost =
          min(window.cycles / window.fetches, most_further_cycles / further_fetches);
      cycles = min(window.cycles, most_further_cycles) +
               max(cost * further_fetches, least_further_cycles);
    }
  }
}

constexpr bool reads_raw_texels(Path path) { return goes_through_l1(path) && !is_texture(path); }

template <class T, bool (*Takes)(Path)>
const void* kernel_of(const Placings& e) {
  return on_path<T, Takes>(e.path, [&]<class Fetch>(Fetch /*fetch*/) {
    constexpr bool has_levels = requires { typename Fetch::Place; };
    const bool lod0 = e.call == Call::lod0;
    if (e.level == Level::l1)
      return address_of_kernel(lod0 ? placings_kernel<Fetch, has_levels, false>
                                    : placings_kernel<Fetch, false, false>);
    return address_of_kernel(lod0 ? placings_kernel<Fetch, has_levels, true>
                                  : placings_kernel<Fetch, false, true>);
  });
}

const void* kernel_for(const Placings& e) {
  if (!is_texture(e.path))
    return on_texel(e.texel_bytes,
                    [&]<class T>(T /*texel*/) { return kernel_of<T, reads_raw_texels>(e); });
  if (e.texel_bytes == sizeof(float4)) return kernel_of<float4, is_texture>(e);
  if (e.texel_bytes == sizeof(float2)) return kernel_of<float2, is_texture>(e);
  return kernel_of<float, is_texture>(e);
}

/// Moves `placing` into an image of `extent` by multiples of `step`. Lanes that lie further apart
/// than it is wide move by different ones, so that they do not land on each other.
void fold_into(const Coord& extent, const Coord& step, Placing& placing) {
  Coord corner = placing.front().texel;
  for (const Spot& spot : placing)
    for (std::size_t axis = 0; axis < corner.size(); ++axis)
      corner[axis] = std::min(corner[axis], spot.texel[axis]) & ~(step[axis] - 1);
  for (Spot& spot : placing) {
    std::uint64_t tile = 0;
    for (std::size_t axis = 0; axis < corner.size(); ++axis)
      tile = scramble(tile + ((spot.texel[axis] - corner[axis]) / extent[axis]));
    for (std::size_t axis = 0; axis < corner.size(); ++axis) {
      const auto shift = static_cast<std::uint32_t>(scramble(tile + axis)) * step[axis];
      spot.texel[axis] = (spot.texel[axis] - corner[axis] + shift) % extent[axis];
    }
  }
}

/// Every texel holds 1.0, or all ones if it is narrow. A filter may round that down a little.
std::uint32_t white_in(const Placings& e) {
  if (!is_texture(e.path) && e.texel_bytes < sizeof(float)) return (1U << (8 * e.texel_bytes)) - 1;
  return std::bit_cast<std::uint32_t>(e.filter == Filter::linear ? 0.5F : 1.F);
}

Measurement costs_in(const std::vector<Window>& windows) {
  Measurement m;
  for (std::size_t i = 0; i < windows.size(); i += 2) {
    const Window& brief = windows[i];
    const Window& whole = windows[i + 1];
    const double roughly = 1.0 * brief.cycles / brief.fetches;
    const double closely = 1.0 * whole.cycles / whole.fetches;
    const double least = std::min(roughly, closely);
    const bool agree = std::max(roughly, closely) < widest_disagreement * least;
    const double cost =
        agree ? (1.0 * whole.cycles - brief.cycles) / (1.0 * whole.fetches - brief.fetches)
              : closely;
    const double lost =
        std::max(brief.cycles - (least * brief.fetches), whole.cycles - (least * whole.fetches));
    if (!agree) m.stall_cycles = std::max(m.stall_cycles, static_cast<std::uint64_t>(lost));
    m.costs.push_back(static_cast<std::uint32_t>(std::ceil((100 * cost) - 0.5)));
  }
  return m;
}

}  // namespace

Launch launch_for(const Placings& e, const Gpu& gpu) {
  Launch plan = on_each_sm(kernel_for(e), gpu);
  // Several SMs would share L2's bandwidth.
  if (e.level == Level::l2) plan.grid = {1, 1, 1};
  plan.carveout_percent = 0;
  return plan;
}

Measurement time_on_gpu(LaunchTimer& timer, const Placings& e) {
  const Launch plan = ready(launch_for(e, timer.gpu));
  ImageShape shape{e.path, e.texel_bytes, extent_on_path(e),
                   e.filter == Filter::linear ? Sampling::filtered : Sampling::nearest};
  // A tag bank may depend on the high bits of an address.
  shape.fixed = is_linear(e.path);
  std::vector<Placing> placings = placings_in(e);
  if (e.level == Level::l2) {
    shape.extent = even_extent(e.footprint_bytes / e.texel_bytes, axes_of(e.path));
    for (Placing& placing : placings) fold_into(shape.extent, e.step, placing);
  }

  auto* const spots = timer.inputs.hold<Placing>(placings.size());
  gpu::copy(spots, placings.data(), placings.size());
  auto* const progress = zeroed<Progress>(timer.kept<Buffer>(), 1);
  auto* const windows = timer.results.hold<Window>(2 * placings.size());
  launch(plan,
         Arguments{filled(*timer.images, shape, Content::ones), shape.extent, e.step,
                   reinterpret_cast<const Spot*>(spots),
                   static_cast<std::uint32_t>(placings.size()), windows, progress, white_in(e), 0});
  if (download(&progress->wrong_texels, 1).front() != 0)
    throw WrongResult("a warp's fetch on " + name_of(e.path) +
                      " did not return what the image holds");
  return costs_in(download(windows, 2 * placings.size()));
}

}  // namespace texprobe::warp
