#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "probes/core/estimate/runs.hpp"

/// Turning the launch times of whole-GPU kernels into estimates.
namespace texprobe {

/// The attempts at each whole-GPU experiment of `sweep`, in the order in which they were first run.
std::vector<Runs> attempts_in(const IndexedRecording& recording, Sweep sweep);

template <class T>
struct Launches {
  T experiment;
  Runs runs;
};

/// Those of them that run the kernel `T`.
template <class T>
std::vector<Launches<T>> launches_in(const IndexedRecording& recording, Sweep sweep) {
  std::vector<Launches<T>> launches;
  for (const Runs& runs : attempts_in(recording, sweep))
    if (const Experiment& e = runs.any().experiment(); e.is<T>())
      launches.push_back({e.as<T>(), runs});
  return launches;
}

/// The shares by which whole processes differ, since each gets other pages of memory. Stores that
/// stay in L2 depend more on those pages, which decide the slices that they meet in. Where each
/// lane goes its own way, warps evict each other's work, and a process settles into one of several
/// rhythms. The host's cores and memory have other work too.
inline constexpr double steady_margin = 0.02;
inline constexpr double l2_store_margin = 0.04;
inline constexpr double contended_margin = 0.12;
inline constexpr double host_margin = 0.25;

/// What a launch's time in nanoseconds comes to, in the estimate's unit.
using Metric = std::function<double(const Run& run, double launch_ns)>;

/// Concludes `estimate` with the `metric` of the median launch. Its interval is the median's,
/// widened by `margin`.
Estimate from_launches(Estimate estimate, const Runs& runs, const Metric& metric,
                       double margin = steady_margin);

/// The bytes that the lanes asked for, in GB/s.
double gb_per_s(const Run& run, double launch_ns);

double microseconds_a_pass(const Run& run, double launch_ns);

/// The cycles that one of `sm_count` SMs spends on each warp-wide operation.
Metric cycles_per_warp(std::uint32_t sm_count);

/// The first of `estimates` called `name` whose `given` is that of `like` but for `changes`.
std::optional<Estimate> counterpart(const Estimates& estimates, const Estimate& like,
                                    std::string_view name, const Labels& changes);

/// `scale` times `a` over `b`, as an estimate of `quantity` with the `given` of `a`.
Estimate ratio(const Quantity& quantity, const Estimate& a, const Estimate& b, double scale = 1);

}  // namespace texprobe
