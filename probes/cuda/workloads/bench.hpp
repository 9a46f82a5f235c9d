#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "clock.hpp"
#include "difference.hpp"
#include "images.hpp"
#include "launch.hpp"
#include "texprobe/measurement.hpp"
#include "watchdog.hpp"

namespace texprobe::gpu {

/// Many small images, each with a texture object of its own. Thousands are slow to make, so they
/// are made when first asked for, and kept. Taken together they are numbered as one tall image.
class ObjectPool {
 public:
  /// The handles of the first `count` images on `pitch2d` or `array2d`.
  std::vector<cudaTextureObject_t> handles(Path path, std::uint32_t count);

 private:
  Images images_;
  char* memory_ = nullptr;
  std::vector<TextureObject> pitched_;
  std::vector<ArrayImage> arrays_;
  std::size_t uploaded_ = 0;
};

/// The host's ends of `link`. Pinning is slow, so they are kept.
class HostImages {
 public:
  /// At least `texels` words of Content::numbered, which the caller must leave as they were.
  std::uint32_t* numbered(HostMemory kind, std::uint32_t texels);

 private:
  std::vector<std::uint32_t> pageable_;
  Owner<void*, cudaFreeHost> pinned_;
};

/// What the baseline of `advise` gave, which is kept for all the variants that are held to it.
struct BaselineResults {
  /// What one of the two images gave, and how much of that is rounding.
  struct OnImage {
    Buffer room;
    GridResults results{};
    double rounding_error = 0;
    /// A checksum of where it read.
    std::uint32_t places = 0;
  };

  /// The program that gave them.
  std::shared_ptr<const std::string> code;
  OnImage noise;
  OnImage smooth;
  bool depends_on_image = false;
};

/// Most workloads run one block of this size on each SM.
inline constexpr unsigned block_threads = max_block_threads;

/// Of nine, the second fastest and the second slowest bound the median at 96%.
inline constexpr std::uint32_t timed_launches = 9;

/// Times whole-GPU kernels, and owns what they reuse.
class Bench {
 public:
  Bench(Gpu of, Clock& clock, Images& first, Images& second)
      : gpu{std::move(of)}, images{&first}, second_images{&second}, clock_{&clock} {}

  /// Finds how many passes make a launch long enough to time, and then times several. `launch`
  /// queues that many passes, each of `operations`, and never more than `most_passes`.
  /// Some rates depend on where the data happen to lie. So that one process sees what many would,
  /// `rearrange` is called with the number of each timed launch, which is then warmed up afresh.
  /// With `brief`, launches of several milliseconds are timed only three times.
  Measurement time(std::uint64_t operations, const std::function<void(std::uint32_t)>& launch,
                   std::uint32_t most_passes = UINT32_MAX,
                   const std::function<void(std::uint32_t)>& rearrange = {}, bool brief = false);

  /// Room for each thread to leave the sum of what it read.
  std::uint32_t* sums() {
    return results.hold<std::uint32_t>(std::uint64_t{gpu.sm_count} * block_threads);
  }

  /// Throws RunError unless a few threads, spread over the grid, left what `expected` gives for
  /// their number.
  void check_sums(const WholeGpu& e, const Launch& plan,
                  const std::function<std::uint32_t(unsigned)>& expected);

  void release_memory() {
    results = {};
    inputs = {};
    objects = {};
    baseline = {};
  }

  Gpu gpu;
  Images* images;
  Images* second_images;
  Buffer results;
  Buffer inputs;
  Buffer verdict;
  Watchdog watchdog;
  BaselineResults baseline;
  /// The samples in a pass of each plain program that has run.
  std::map<std::shared_ptr<const std::string>, std::uint64_t> samples_of;
  ObjectPool objects;
  HostImages host_images;

 private:
  std::vector<std::uint32_t> time_launches(std::size_t count,
                                           const std::function<void(std::uint32_t)>& launch,
                                           std::uint32_t passes, std::uint32_t lead_passes);

  std::vector<Event> events_;
  Clock* clock_;
};

}  // namespace texprobe::gpu
