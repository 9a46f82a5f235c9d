#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "probes/core/experiment/device.hpp"
#include "probes/cuda/images.hpp"
#include "probes/cuda/launch.hpp"

/// Running chases: planning their launches, launching them, and reading what they leave.
namespace texprobe::gpu {

/// Experiments that run at once, each on its own SM and in its own slice of one image.
struct LaunchPlan {
  ImageShape image;
  /// Positions in the batch.
  std::vector<std::size_t> members;
  /// Where each member's slice begins.
  std::vector<Coord> origins;
};

/// Shares `batch` out among launches. Only L1 experiments that need the same kernel, carve-out and
/// image cross-section go together; the others would disturb each other in L2. A chase
/// through a table, or on a chosen SM, runs alone.
std::vector<LaunchPlan> plan_launches(std::span<const Experiment> batch, const Device& device);

/// The kernels that run side-by-side chases, in their order. Lists need only the last two.
struct ChaseLaunches {
  Launch lay;
  /// It empties L2 for `Level::dram`, and otherwise warms it.
  Launch prepare_l2;
  /// A kernel can leave L1 in a state that costs later kernels capacity, and that no amount of
  /// reading clears. A change of carve-out on every SM does clear it.
  Launch reset_l1;
  Launch chase;
};

ChaseLaunches plan_chases(std::span<const Chase> members, std::uint32_t carveout_bytes,
                          const Gpu& gpu);

/// `links` as ListTask describes.
std::vector<std::uint32_t> as_stretches(std::span<const std::uint32_t> links);

/// The ids of the SMs that this process can reach, which MPS may limit.
std::vector<std::uint32_t> reachable_sms(const Gpu& gpu);

/// Puts the kernels of one launch onto the current GPU in order, and owns what they reuse.
class Launcher {
 public:
  Launcher(Gpu gpu, std::vector<std::uint32_t> sm_ids, Images& images, Images& rival_images);

  /// Checks where the chains of a launch ended, and gives its measurements. It needs no GPU.
  using Summary = std::function<std::vector<Measurement>()>;

  /// Lays the chains of `members`, prepares the caches, and chases. It may call `meanwhile` while
  /// it waits for the GPU.
  Summary run(const LaunchPlan& plan, const std::vector<Chase>& members,
              std::uint32_t carveout_bytes, const std::function<void()>& meanwhile);

  /// One lane's run of a chase kernel that has no fetch in it.
  Measurement run_without_fetch(const void* kernel);

  /// Gives back the memory that it keeps for emptying L2.
  void release_memory() { scrub_ = {}; }

 private:
  /// The device's copies of everything that one launch reads and writes.
  struct Stage {
    std::vector<Job> jobs;
    std::uint32_t warps = 0;
    /// The warming of L2 notes its times in the jobs.
    bool reads_jobs = false;
    ChaseArguments arguments;
    /// One for each kernel whose blocks wait for each other.
    BlockArrivals* prime_arrivals = nullptr;
    BlockArrivals* idle_arrivals = nullptr;
  };

  Stage set_stage(const ImageView& image, std::span<const Chase> members,
                  std::span<const Coord> origins);
  void queue(const ChaseLaunches& launches, const Stage& stage, const Chase& first);
  std::vector<Measurement> run_lists(const ChaseLaunches& launches, const ImageView& image,
                                     std::span<const Chase> members);
  /// Returns whether the `warps` of `e` kept to the links with which L2 was warmed.
  bool note_reach(const Chase& e, const Job& job, std::span<const WarpResult> warps);
  static std::vector<WarpResult> collect(Stage& stage);

  Gpu gpu_;
  std::vector<std::uint32_t> sm_ids_;
  Images* images_;
  Images* rival_images_;
  /// By the number of warps, the most links that one followed in the last chase through L2.
  std::map<std::uint32_t, std::uint64_t> reaches_;
  Buffer jobs_;
  Buffer arrivals_;
  Buffer results_;
  Buffer scrub_;
  /// Host memory that the GPU can read.
  Owner<void*, cudaFreeHost> ticket_;
  Event began_;
  Event ended_;
};

/// The histograms, the window's count, and the evidence of interruptions.
Measurement summarize(const Chase& experiment, const Job& job, std::span<const WarpResult> warps);

/// In all parts of its chase.
inline std::uint64_t links_followed(const Chase& experiment, const WarpResult& warp) {
  return std::uint64_t{experiment.warm_fetches} + experiment.timed_fetches +
         (std::uint64_t{warp.rounds.count} * fetches_per_round);
}

/// Throws RunError unless every lane that ran stopped at the texel that the route predicts.
void check_ends(const Chase& experiment, const Job& job, const Packing& packing,
                std::span<const WarpResult> warps);

/// What the chase loop costs beside its fetch. Each figure is measured once, when first asked for.
class Calibration {
 public:
  /// `run` runs one lane through a chase kernel that has no fetch in it.
  explicit Calibration(std::function<Measurement(const void*)> run) : run_{std::move(run)} {}

  /// What the clock reads add to a timed fetch.
  double timer_cycles();

  /// What turning a link of `path` into coordinates adds to an untimed fetch.
  double unpack_cycles(Path path);

 private:
  /// What the loop costs with one ALU instruction in place of the fetch.
  struct LoopCost {
    double timed_cycles = HUGE_VAL;
    double untimed_cycles = HUGE_VAL;
  };

  LoopCost loop_cost(const void* kernel);

  std::function<Measurement(const void*)> run_;
  std::map<const void*, LoopCost> loop_costs_;
};

}  // namespace texprobe::gpu
