#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <span>

#include "analysis/bins.hpp"
#include "probes/core/experiment/route.hpp"

/// All that the host and the kernels know of each other.
namespace texprobe::gpu {

/// SM ids need not be contiguous. They stay far below this on every GPU.
inline constexpr std::uint32_t max_sm_ids = 512;
inline constexpr std::uint32_t max_warps_per_sm = 64;

/// The untimed loop reads the clock once in this many fetches, which keeps its cost out of sight.
inline constexpr std::uint32_t fetches_per_round = 8;

/// How a link holds a texel's coordinates: x in the low bits, then y, then z.
struct Packing {
  std::uint32_t x_mask = 0;
  std::uint32_t y_shift = 0;
  std::uint32_t y_mask = 0;
  std::uint32_t z_shift = 0;

  [[nodiscard]] constexpr std::uint32_t link_to(const Coord& texel) const {
    return texel[0] | (texel[1] << y_shift) | (texel[2] << z_shift);
  }
};

/// The memory of one launch, by each handle that it has.
struct ImageView {
  Memory kind = Memory::linear;
  std::uint32_t texel_bytes = 0;
  char* memory = nullptr;
  std::uint64_t pitch_bytes = 0;
  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
  Packing packing;
  cudaArray_t array = nullptr;

  [[nodiscard]] constexpr bool is_array() const { return array != nullptr; }
};

/// What one SM's warps do. It lives in constant memory, because reading it must not touch L1.
struct Task {
  std::uint32_t warps = 0;
  std::uint32_t job = 0;
  std::uint32_t first_result = 0;
  std::uint32_t spread = 0;
  /// What one texel along the spread's axis adds to a link.
  std::uint32_t link_step = 0;
  /// The same for the step from one piece of a link to the next.
  std::uint32_t piece_step = 0;
  std::uint32_t warm_fetches = 0;
  std::uint32_t rival_bytes = 0;
  std::uint32_t window_cycles = 0;
  std::uint32_t timed_fetches = 0;
  bool ordered = false;
};

/// One experiment's chain, and the words through which its kernels and warps coordinate.
struct Job {
  Route route;
  /// A chase through a table reads its task from here, since constant memory may be under test.
  Task task{};
  /// Where the experiment's own corner lies in the image.
  Coord origin{};
  std::uint32_t sm = 0;
  std::array<std::uint32_t, max_warps_per_sm> start_links{};
  /// L2 is warmed with this many links from each warp's start, or with the whole chain if it is 0.
  std::uint32_t primed_each = 0;

  /// Always 0, which the compiler cannot know. Arithmetic with it survives optimization.
  std::uint32_t zero = 0;
  std::uint32_t warps_arrived = 0;
  std::uint32_t window_start = 0;
  std::uint32_t prime_gap_ns = 0;
  std::uint64_t primed_at_ns = 0;

  [[nodiscard]] constexpr Coord in_image(Coord texel) const {
    for (std::size_t axis = 0; axis < texel.size(); ++axis) texel[axis] += origin[axis];
    return texel;
  }
};

/// Counts the blocks of one kernel as they arrive. It starts as zeros.
struct BlockArrivals {
  std::uint32_t blocks = 0;
  std::array<std::uint32_t, max_sm_ids> blocks_on_sm{};
};

/// A warp's untimed rounds, with times in cycles from the start of the window.
struct Rounds {
  std::uint32_t count;
  std::uint32_t previous_began;
  std::uint32_t last_began;
};

struct WarpResult {
  /// Histogram counts, or ordered samples.
  std::array<std::uint16_t, bin_count> cells;
  std::uint64_t started_at_ns;
  /// 1 + the SM that the warp ended on, so 0 if it never ran.
  std::uint32_t ended_on;
  std::uint32_t end_link;
  std::uint32_t longest_gap_cycles;
  Rounds rounds;
  bool lanes_in_formation;
  /// Whether it gave up waiting for the other warps.
  bool went_on_alone;
};

struct ChaseArguments {
  ImageView image;
  ImageView rival;
  BlockArrivals* arrivals = nullptr;
  Job* jobs = nullptr;
  WarpResult* results = nullptr;
};

/// One SM's part in a launch of lists.
struct ListTask {
  /// Where its links begin among the words, as stretches. One starts with twice its number of
  /// fetches. If 1 is added to that, the first link and a step follow, and otherwise every link.
  std::uint32_t first = 0;
  /// Where its times go among the words, which are zeros there.
  std::uint32_t times = 0;
  std::uint32_t count = 0;
  /// Always 0, which the compiler cannot know.
  std::uint32_t zero = 0;
  /// As in WarpResult.
  std::uint32_t ended_on = 0;
  std::uint32_t longest_gap_cycles = 0;
};

struct ListArguments {
  ImageView image;
  BlockArrivals* arrivals = nullptr;
  /// By SM id.
  ListTask* tasks = nullptr;
  std::uint32_t* words = nullptr;
};

/// The `__global__` function, taking ListArguments, that follows the list of `e`.
const void* list_kernel_for(const Chase& e);

/// The `__global__` function, taking ChaseArguments, that runs `e`.
const void* chase_kernel_for(const Chase& e);

/// That for `constant` or `shared`. It runs the first job, over a copy of the image.
const void* table_kernel_for(Path path);

/// Makes that copy for `constant`.
cudaError_t set_constant_table(const ImageView& image, std::uint64_t bytes);

/// The same loop with one ALU instruction for the fetch. It unpacks links as `path` does.
const void* stand_in_kernel_for(Path path);

/// That of `tex1d`, with two such instructions.
const void* double_stand_in_kernel();

/// Gives each SM id its task for the next chase.
cudaError_t set_tasks(std::span<const Task> by_sm);

/// Writes each job's chain into the image: `(ImageView, const Job*)`, with a row of blocks for
/// each.
const void* lay_kernel();

/// Waits until the host has written a ticket, or for a while: `(const std::uint32_t*, ticket)`.
const void* gate_kernel();

/// Has each job's own SM read its chain once, in order, which brings it into the near part of L2:
/// `(ImageView, Job*, job_count, BlockArrivals*)`.
const void* prime_kernel();

/// Reads memory, to push everything else out of L2: `(const void*, std::uint64_t bytes)`.
const void* scrub_kernel();

/// Runs on every SM and does nothing: `(BlockArrivals*)`.
const void* idle_kernel();

struct ClockReading {
  std::uint32_t mhz = 0;
  std::uint32_t longest_gap_cycles = 0;

  /// Another process's turn leaves a longer gap than this, and a busy SM a shorter one.
  [[nodiscard]] bool was_interrupted() const { return longest_gap_cycles > 50'000; }
};

/// Watches the SM's clock for a span of the GPU's nanosecond timer: `(span_ns, ClockReading*)`.
const void* clock_watch_kernel();

}  // namespace texprobe::gpu
