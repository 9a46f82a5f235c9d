#pragma once

#include <cstdint>
#include <type_traits>

#include "probes/cuda/operands.cuh"
#include "probes/cuda/recorder.cuh"

/// The pointer chase. Each texel holds the link to the next, so no fetch can start before the one
/// before it has finished, and neither the compiler nor the GPU can overlap them.
namespace texprobe::gpu {

/// It is defined beside the kernels that chase narrow texels.
__device__ const Task& task_of_this_sm();

/// Blackwell has no register left to keep the step in, so it looks the step up each time.
template <class Fetch>
__device__ std::uint32_t piece_step_of(const Task& task) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1000
  if constexpr (sizeof(typename Fetch::Texel) < link_bytes) return task_of_this_sm().piece_step;
#endif
  return task.piece_step;
}

/// Completes a link of which narrow texels hold one piece each, `Route::piece` apart. Each fetch
/// waits for the one before it.
template <class Fetch>
__device__ std::uint32_t whole_link(const ImageView& image, std::uint32_t from, std::uint32_t first,
                                    std::uint32_t piece_step) {
  constexpr std::uint32_t texel_bytes = sizeof(typename Fetch::Texel);
#pragma unroll 1
  for (std::uint32_t i = 1; i < link_texels(texel_bytes); ++i) {
    // The top bits of both are 0. The compiler cannot know that of the step, nor of `first` in a
    // loop of several rounds, where the step's would take a register too many.
    const std::uint32_t zero = texel_bytes == 1 ? first >> 31U : first * (piece_step >> 31U);
    const std::uint32_t next = from + (i * piece_step) + zero;
    first |= fold(Fetch::load(image, Fetch::locate(image, next))) << (8 * texel_bytes * i);
  }
  return first;
}

/// Fetches from `link` once, and returns the cycles that this took. In a chain, it then `Follows`.
template <class Fetch, bool Follows = true>
__device__ std::uint32_t timed_fetch(const ImageView& image, std::uint32_t& link,
                                     std::uint32_t& zero, GapWatch& gaps,
                                     std::uint32_t piece_step = 1) {
  const auto place = Fetch::locate(image, link);
  await_place(place, zero);
  const auto start = sm_timer();
  const auto texel = Fetch::load(image, place);
  if constexpr (!requires { Fetch::skips_wait; }) await_texel(texel, zero);
  const auto stop = sm_timer();
  if constexpr (Follows)
    link = whole_link<Fetch>(image, link, fold(texel), piece_step);
  else
    link |= zero & fold(texel);  // Or the compiler could move the fetch out of its caller's loop.
  gaps.saw(static_cast<std::uint32_t>(stop));
  return static_cast<std::uint32_t>(min(std::uint64_t{stop - start}, std::uint64_t{UINT32_MAX}));
}

/// Makes the task's timed fetches. Lane i holds the i-th of every 32 times until they are recorded.
template <class Fetch>
__device__ Recorder timed_chase(const ImageView& image, const Task& task, bool active,
                                std::uint32_t& link, std::uint32_t zero, GapWatch& gaps) {
  Recorder recorder;
  std::uint32_t held = 0;
#pragma unroll 1
  for (std::uint32_t i = 0; i < task.timed_fetches; ++i) {
    std::uint32_t cycles = 0;
    // This runs once in each active lane. As an `if`, it would become predicated instructions,
    // and the compiler would put a vote among them, inside the timed interval.
#pragma unroll 1
    for (bool go = active; go; go = zero != 0)
      cycles = timed_fetch<Fetch>(image, link, zero, gaps, piece_step_of<Fetch>(task));
    cycles = __shfl_sync(all_lanes, cycles, 0);
    if (lane_id() == i % warp_lanes) held = cycles;
    if ((i + 1) % warp_lanes != 0 && i + 1 != task.timed_fetches) continue;
    if (task.ordered)
      recorder.keep(held, i / warp_lanes);
    else
      recorder.count(held, lane_id() <= i % warp_lanes);
  }
  return recorder;
}

template <class Fetch>
__device__ std::uint32_t follow(const ImageView& image, std::uint32_t link,
                                std::uint32_t piece_step = 1) {
  return whole_link<Fetch>(image, link, fold(Fetch::load(image, Fetch::locate(image, link))),
                           piece_step);
}

/// Chases with no timer in the way until the task's window ends after `start`. Each round reads the
/// clock once, while its first fetch is under way, so the bookkeeping hides behind the other
/// fetches.
template <class Fetch>
__device__ Rounds untimed_chase(const ImageView& image, const Task& task, std::uint32_t& link,
                                std::uint32_t start, GapWatch& gaps) {
  Rounds rounds{};
#pragma unroll 1
  while (rounds.last_began < task.window_cycles) {
    link = follow<Fetch>(image, link, piece_step_of<Fetch>(task));
    gaps.saw(sm_clock());
    rounds = {rounds.count + 1, rounds.last_began, gaps.last - start};
#pragma unroll
    for (std::uint32_t i = 1; i < fetches_per_round; ++i)
      link = follow<Fetch>(image, link, piece_step_of<Fetch>(task));
  }
  return rounds;
}

/// Reads `bytes` of the rival's memory, which holds zeros, one word in every 32 bytes.
template <class Rival>
__device__ std::uint32_t intrude(const ImageView& rival, std::uint32_t bytes, GapWatch& gaps) {
  constexpr std::uint32_t words_apart = 8;
  std::uint32_t zero = 0;
#pragma unroll 1
  for (std::uint32_t word = lane_id() * words_apart; word < bytes / link_bytes;
       word += warp_lanes * words_apart) {
    zero = follow<Rival>(rival, word + zero);
    gaps.saw(sm_clock());
  }
  return zero;
}

/// One warp's whole part in an experiment. `Rival` is a fetch type, or void.
template <class Fetch, class Rival>
__device__ void chase(const ChaseArguments& arguments, const Task& task, std::uint32_t warp) {
  const ImageView& image = arguments.image;
  const bool active = task.spread != 0 || lane_id() == 0;
  const auto lane_offset = [&] {
    const auto texels = std::uint64_t{lane_id()} * task.spread / warp_lanes;
    return static_cast<std::uint32_t>(texels) * task.link_step;
  };
  const auto result = [&]() -> WarpResult& { return arguments.results[task.first_result + warp]; };
  if (lane_id() == 0) result().started_at_ns = nanoseconds();
  std::uint32_t link = read_fresh(&arguments.jobs[task.job].start_links[warp]) + lane_offset();
  const std::uint32_t zero = read_fresh(&arguments.jobs[task.job].zero);
  GapWatch gaps{sm_clock()};

  if (active) {
#pragma unroll 1
    for (std::uint32_t i = 0; i < task.warm_fetches; ++i) {
      link = follow<Fetch>(image, link, piece_step_of<Fetch>(task));
      gaps.saw(sm_clock());
    }
  }
  __syncwarp();
  if constexpr (!std::is_void_v<Rival>)
    link += intrude<Rival>(arguments.rival, task.rival_bytes, gaps);

  std::uint32_t start = 0;
  if (!synchronize_warps(&arguments.jobs[task.job], task.warps, start))
    result().went_on_alone = true;
  if (active && task.window_cycles != 0)
    result().rounds = untimed_chase<Fetch>(image, task, link, start, gaps);
  __syncwarp();

  const Recorder recorder = timed_chase<Fetch>(image, task, active, link, zero, gaps);

  // The timed fetches are over, so the cache may be disturbed.
  recorder.store(result());
  const std::uint32_t first_link = __shfl_sync(all_lanes, link, 0);
  const bool in_formation =
      __all_sync(all_lanes, !active || link == first_link + lane_offset()) != 0;
  if (lane_id() != 0) return;
  result().ended_on = 1 + sm_id();
  result().end_link = link;
  result().longest_gap_cycles = gaps.longest;
  result().lanes_in_formation = in_formation;
}

}  // namespace texprobe::gpu
