#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <typeindex>
#include <vector>

#include "probes/cuda/clock.hpp"

#include "probes/core/experiment/experiment.hpp"
#include "probes/cuda/images.hpp"
#include "probes/cuda/launch.hpp"

namespace texprobe::gpu {

/// Most kernels run one block of this size on each SM.
inline constexpr unsigned block_threads = max_block_threads;

/// Of nine, the second fastest and the second slowest bound the median at 96%.
inline constexpr std::uint32_t timed_launches = 9;

/// Two launches that agree closely will usually do. With `few`, long ones need to agree less well.
/// Where the host sets the pace, two may agree by chance, so `all` are timed.
enum class Repeats : std::uint8_t { few, until_they_agree, all };

/// How soon a kernel reaches the rate that it then keeps.
enum class Settles : std::uint8_t {
  /// Within microseconds, so shorter launches will do.
  at_once,
  within_a_launch,
  /// The first few launches may agree with each other and not with the rest, so all are timed.
  late
};

/// How a kernel that repeats its work is to be timed.
struct Passes {
  Settles settles = Settles::within_a_launch;
  std::uint32_t most = UINT32_MAX;
  /// Some rates depend on where the data happen to lie. So that one process sees what many would,
  /// this is called with the number of each timed launch, which is then warmed up afresh.
  std::function<void(std::uint32_t)> rearrange{};
};

/// Times whole-GPU kernels, and owns what they reuse.
class LaunchTimer {
 public:
  LaunchTimer(Gpu of, Clock& clock, Images& first, Images& second)
      : gpu{std::move(of)}, images{&first}, second_images{&second}, clock_{&clock} {}

  /// Finds how many passes make a launch long enough to time, and then times several. `launch`
  /// queues one kernel with that many passes, each of `operations`. The times leave out what an
  /// empty launch takes.
  Measurement time(std::uint64_t operations, const std::function<void(std::uint32_t)>& launch,
                   const Passes& passes = {});

  /// The same where each pass is a `call` of its own, such as a copy or a user's kernel. What it
  /// takes to start counts too.
  Measurement time_calls(std::uint64_t operations, const std::function<void()>& call,
                         Repeats repeats);

  /// Times `count` launches of one pass. What `before` queues ahead of each is not counted.
  Measurement time_apart(std::uint32_t count, const std::function<void()>& before,
                         const std::function<void()>& launch);

  /// The same, for nothing but their nanoseconds.
  std::vector<std::uint32_t> spans_apart(std::uint32_t count, const std::function<void()>& before,
                                         const std::function<void()>& launch);

  /// Room for each thread to leave the sum of what it read.
  std::uint32_t* sums() {
    return results.hold<std::uint32_t>(std::uint64_t{gpu.sm_count} * block_threads);
  }

  /// Throws RunError unless a few threads, spread over the grid, left what `expected` gives for
  /// their number.
  void check_sums(const Experiment& e, const Launch& plan,
                  const std::function<std::uint32_t(unsigned)>& expected);

  /// The one `T` that a kernel keeps from one experiment to the next, unless memory runs short.
  template <class T>
  T& kept() {
    std::shared_ptr<void>& held = kept_[typeid(T)];
    if (!held) held = std::make_shared<T>();
    return *static_cast<T*>(held.get());
  }

  void release_memory() {
    results = {};
    inputs = {};
    kept_.clear();
  }

  Gpu gpu;
  Images* images;
  Images* second_images;
  Buffer results;
  Buffer inputs;

 private:
  Measurement time_less(std::uint32_t empty_ns, std::uint64_t operations,
                        const std::function<void(std::uint32_t)>& launch, const Passes& passes,
                        Repeats repeats);
  /// From one event to the next, with a kernel between them that does nothing.
  std::uint32_t empty_launch_ns();
  /// The nanoseconds from this one of `events_` to the next.
  [[nodiscard]] std::uint32_t span_after(std::size_t event) const;
  /// Adds what the clock did to a measurement that has its launches.
  Measurement with_clock(Measurement m);
  std::vector<std::uint32_t> time_launches(std::size_t count,
                                           const std::function<void(std::uint32_t)>& launch,
                                           std::uint32_t passes, std::uint32_t lead_passes);

  std::map<std::type_index, std::shared_ptr<void>> kept_;
  std::vector<Event> events_;
  std::uint32_t empty_launch_ns_ = 0;
  Clock* clock_;
};

}  // namespace texprobe::gpu
