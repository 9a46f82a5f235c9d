#pragma once

#include "analysis/curves/plateaus.hpp"
#include "analysis/statistics.hpp"
#include "texprobe/recording.hpp"

/// The stages of reading another tool's curve.
namespace texprobe {

/// A table's times may be rounded to whole cycles.
inline constexpr double rounding_cycles = 0.5;

/// A disturbance that an average shows stays below this multiple of the latency.
inline constexpr double highest_spike = 2;

/// A spike may be this many times as high as the highest that was recognised.
inline constexpr double unseen_spike = 2;

/// A curve without its spikes, dips and bumps, and with the `deviation` of each point.
struct CleanCurve {
  std::vector<MeanPoint> points;
  /// The nearest curve to `points` that never falls.
  std::vector<MeanPoint> rising{};
  /// The points that were taken out.
  std::vector<MeanPoint> strays{};
  /// The highest spike, in cycles and as a share of the latency below it.
  double spike_cycles = 0;
  double spike_share = 0;

  /// The first of `points`, from `first` on, whose rise above `cycles` is no noise and no spike.
  [[nodiscard]] std::optional<std::size_t> surely_above(double cycles, std::size_t first) const;

  /// The footprint of the first stray beyond `after_bytes` that is near `cycles`, or infinity. What
  /// is lower after it is a dip.
  [[nodiscard]] double first_stray_at(double cycles, double after_bytes) const;
};

CleanCurve cleaned(const std::vector<MeanPoint>& means);

/// A cache can serve capacity / footprint of a walk that outgrows it, and in a random walk it does.
/// So the curve only nears the next level's latency, as `cycles - lag / footprint`.
struct Shoulder {
  double cycles = 0;
  /// In cycles times bytes. It is 0 if the curve is flat, as far as its noise shows.
  double lag = 0;
  /// What `cycles` may be, given the noise.
  Interval interval;
};

/// A plateau of a CleanCurve, and what it shows under its neutral names.
struct Step {
  Plateau plateau;
  Shoulder shoulder;
  Estimate latency{};
  Estimate end{};
  /// Whether the level before it still serves many of its fetches.
  bool mixed = false;
};

/// A step for each level, the first of them at the start of `curve`. None if there are too many.
std::vector<Step> steps_of(const CleanCurve& curve);

/// The part of `plateau` beyond the geometric mean of its first and last footprints.
Plateau larger_half(const CleanCurve& curve, Plateau plateau);

Estimate latency_of(const CleanCurve& curve, const Step& step);

/// `step`, cut wherever it jumps by too little for another level.
std::vector<Step> cut_at_jumps(const CleanCurve& curve, const Step& step);

/// With fewer times than this for a footprint, they are taken for repeats of an average.
inline constexpr std::size_t least_fetches = 16;

std::vector<MeanPoint> means_of(const std::vector<CurvePoint>& curve);

/// The misses at each footprint, if the curve has single fetches and they fall into two modes.
std::optional<Ramp> counted_ramp(const std::vector<CurvePoint>& curve);

/// Where half the fetches of a counted `ramp` miss.
Estimate counted_half_miss(const Ramp& ramp);

/// Whether some footprints have a few times, of both hits and misses: too few to count, and no
/// average.
bool has_sparse_fetches(const std::vector<CurvePoint>& curve);

/// A file may hold only a sample of each lap's fetches, which can overlook the first misses. This
/// lowers the bound to what the samples from each size up to the onset prove together.
Estimate allowing_for_sampling(Estimate onset, const Ramp& ramp);

/// The same for the `end` of a plateau of means, at a footprint with that many `fetches`.
Estimate allowing_for_sampling(Estimate end, std::size_t fetches);

/// Half hits and half misses are as flat as any level. The slow fetches alone show the next one.
void unmix(Step& step, double hit_cycles, std::span<const MeanPoint> means,
           const std::vector<CurvePoint>& curve);

}  // namespace texprobe
