#include "probes/cuda/launch_timer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe::gpu {
namespace {

/// A launch this long fits into a time slice, and the slowest start is a small part of it.
constexpr double usual_launch_ns = 600'000;

/// The first and the last fetches of a steady kernel then cost under 1% of its time.
constexpr double steady_launch_ns = 250'000;

/// Some kernels start slowly, so launches of very different lengths would give different rates.
constexpr double long_enough = 0.85;

constexpr std::size_t pilot_launches = 2;

/// If the pilots agree this well, more launches would not narrow an estimate's interval, which is
/// widened by at least twice as much on each side.
constexpr double same_time = 1.01;

/// For launches this long, pilots that agree less well will do.
constexpr double long_launch_ns = 2'000'000;
constexpr double nearly_same_time = 1.05;

/// The launch before the timed ones needs only this fraction of their passes.
constexpr std::uint32_t lead_fraction = 4;

/// Events cannot be trusted to tell less apart.
constexpr std::uint32_t least_span_ns = 1000;

constexpr unsigned checked_threads = 5;

}  // namespace

Measurement LaunchTimer::time(std::uint64_t operations,
                              const std::function<void(std::uint32_t)>& launch,
                              const Passes& passes) {
  return time_less(empty_launch_ns(), operations, launch, passes,
                   passes.settles == Settles::late ? Repeats::all : Repeats::until_they_agree);
}

Measurement LaunchTimer::time_calls(std::uint64_t operations, const std::function<void()>& call,
                                    Repeats repeats) {
  const auto launch = [&](std::uint32_t passes) {
    for (std::uint32_t i = 0; i < passes; ++i) call();
  };
  return time_less(0, operations, launch, {}, repeats);
}

Measurement LaunchTimer::time_less(std::uint32_t empty_ns, std::uint64_t operations,
                                   const std::function<void(std::uint32_t)>& launch,
                                   const Passes& passes, Repeats repeats) {
  const auto& [settles, most_passes, rearrange] = passes;
  const double launch_ns = settles == Settles::at_once ? steady_launch_ns : usual_launch_ns;
  Measurement m;
  m.passes = 1;
  m.clock_before_mhz = clock_->wake();
  const auto add_launches = [&](std::size_t count, std::uint32_t lead_passes) {
    for (const std::uint32_t span_ns : time_launches(count, launch, m.passes, lead_passes))
      m.launch_ns.push_back(std::max(span_ns, empty_ns + least_span_ns) - empty_ns);
  };
  // Short pilots, which also warm the caches, lead up to the real thing. An interruption only adds
  // time, so the fastest launch decides, and the real thing must bear the pilots out.
  for (;;) {
    add_launches(m.launch_ns.empty() ? pilot_launches : timed_launches - pilot_launches,
                 1 + (m.passes / lead_fraction));
    const double fastest_ns = std::ranges::min(m.launch_ns);
    if (fastest_ns < long_enough * launch_ns && m.passes < most_passes) {
      m.passes = static_cast<std::uint32_t>(
          std::min<double>(most_passes, std::ceil(m.passes * launch_ns / fastest_ns)));
      m.launch_ns.clear();
    } else if (m.launch_ns.size() == timed_launches || rearrange ||
               (repeats == Repeats::few && fastest_ns > long_launch_ns &&
                std::ranges::max(m.launch_ns) < nearly_same_time * fastest_ns) ||
               (repeats != Repeats::all &&
                std::ranges::max(m.launch_ns) < same_time * fastest_ns)) {
      break;
    }
  }
  if (rearrange) m.launch_ns.clear();
  for (std::uint32_t i = 0; rearrange && i < timed_launches; ++i) {
    rearrange(i);
    add_launches(1, m.passes);
  }
  m.operations = operations * m.passes;
  return with_clock(m);
}

std::uint32_t LaunchTimer::empty_launch_ns() {
  if (empty_launch_ns_ > 0) return empty_launch_ns_;
  // They wait behind a longer kernel, so that the host sets no pace.
  constexpr std::uint32_t lead_ns = 1'000'000;
  const Launch empty = ready(on_each_sm(scrub_kernel(), gpu));
  auto* const reading = kept<Buffer>().hold<ClockReading>(1);
  clock_->wake();
  const auto queue = [&](std::uint32_t span_ns) {
    if (span_ns > 0)
      launch({clock_watch_kernel()}, span_ns, reading);
    else
      launch(empty, nullptr, std::uint64_t{0});
  };
  empty_launch_ns_ = std::ranges::min(time_launches(timed_launches, queue, 0, lead_ns));
  return empty_launch_ns_;
}

Measurement LaunchTimer::time_apart(std::uint32_t count, const std::function<void()>& before,
                                    const std::function<void()>& launch) {
  Measurement m;
  m.operations = m.passes = 1;
  m.clock_before_mhz = clock_->wake();
  m.launch_ns = spans_apart(count, before, launch);
  return with_clock(m);
}

std::vector<std::uint32_t> LaunchTimer::spans_apart(std::uint32_t count,
                                                    const std::function<void()>& before,
                                                    const std::function<void()>& launch) {
  events_.resize(std::max(events_.size(), std::size_t{2} * count));
  for (std::size_t i = 0; i < count; ++i) {
    before();
    record(events_[2 * i]);
    launch();
    record(events_[(2 * i) + 1]);
  }
  finish();
  std::vector<std::uint32_t> spans(count);
  for (std::size_t i = 0; i < count; ++i) spans[i] = span_after(2 * i);
  return spans;
}

std::uint32_t LaunchTimer::span_after(std::size_t event) const {
  return static_cast<std::uint32_t>(std::clamp<double>(
      nanoseconds_between(events_[event], events_[event + 1]), least_span_ns, UINT32_MAX));
}

Measurement LaunchTimer::with_clock(Measurement m) {
  m.launch_us = std::ranges::max(m.launch_ns) / 1000;
  // If the GPU cannot be had for as long as a launch takes, every launch was stretched alike.
  const ClockReading clock = clock_->read_after_launch(std::ranges::min(m.launch_ns));
  m.clock_mhz = clock.mhz;
  m.stall_cycles = clock.longest_gap_cycles;
  return m;
}

void LaunchTimer::check_sums(const Experiment& e, const Launch& plan,
                             const std::function<std::uint32_t(unsigned)>& expected) {
  const std::vector<std::uint32_t> left = download(sums(), plan.threads());
  for (unsigned i = 0; i < checked_threads; ++i) {
    const unsigned thread = i * (plan.threads() - 1) / (checked_threads - 1);
    if (left[thread] == expected(thread)) continue;
    throw RunError("the kernel " + value_text(e.value_of("kernel")) + " on " + name_of(e->path) +
                   " read wrong values in thread " + std::to_string(thread));
  }
}

std::vector<std::uint32_t> LaunchTimer::time_launches(
    std::size_t count, const std::function<void(std::uint32_t)>& launch, std::uint32_t passes,
    std::uint32_t lead_passes) {
  events_.resize(std::max(events_.size(), count + 1));
  for (std::size_t i = 0; i <= count; ++i) {
    // The first launch is not timed. It keeps the GPU busy while the host queues the next.
    launch(i == 0 ? lead_passes : passes);
    record(events_[i]);
  }
  finish();
  std::vector<std::uint32_t> times_ns;
  times_ns.reserve(count);
  for (std::size_t i = 0; i < count; ++i) times_ns.push_back(span_after(i));
  return times_ns;
}

}  // namespace texprobe::gpu
