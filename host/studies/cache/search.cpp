#include "cache/steps.hpp"

#include <algorithm>
#include <cmath>

#include "value_text.hpp"

namespace texprobe::studies {
namespace {

/// Short laps are repeated up to this many fetches, so that one outlier cannot look like a ramp.
constexpr std::uint64_t least_timed_fetches = 512;

/// A climb does not go on to images larger than this.
constexpr std::uint64_t most_climbed_bytes = std::uint64_t{1} << 28U;

}  // namespace

std::vector<std::uint64_t> quarter_points(std::uint64_t from, std::uint64_t to) {
  std::vector<std::uint64_t> points;
  for (const double part : {0.25, 0.5, 0.75}) {
    const double ratio = static_cast<double>(to) / static_cast<double>(from);
    const auto point =
        static_cast<std::uint64_t>(std::round(static_cast<double>(from) * std::pow(ratio, part)));
    if (point > from && point < to) points.push_back(point);
  }
  return points;
}

Chase lap_over(Chase base, std::uint64_t places, std::uint64_t laps) {
  base.footprint_bytes = places * place_bytes(base);
  base.warm_fetches = static_cast<std::uint32_t>(std::min<std::uint64_t>(places, UINT32_MAX));
  laps = std::clamp<std::uint64_t>(std::max(laps, (least_timed_fetches + places - 1) / places), 1,
                                   std::max<std::uint64_t>(1, max_timed_fetches / places));
  base.timed_fetches =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(laps * places, max_timed_fetches));
  return base;
}

LapSweep::LapSweep(Campaign& campaign, Sweep sweep, Chase base)
    : campaign_{&campaign}, sweep_{sweep}, base_{std::move(base)} {
  if (const std::optional<Coord> sector = measure_sector(campaign, subject_of(base_)))
    fetches_per_sector_ = 1.0 * (*sector)[0] / base_.stride[0];
}

bool LapSweep::measure(const std::vector<std::uint64_t>& counts, std::uint64_t laps) {
  std::vector<Chase> batch;
  for (const std::uint64_t count : counts) {
    if (count == 0 || count > max_timed_fetches ||
        count * place_bytes(base_) > largest_footprint(*campaign_, subject_of(base_)))
      continue;
    batch.push_back(lap_over(base_, count, laps));
    // Where the histogram's cells cap the laps, the seed is what makes a repeat a new experiment.
    batch.back().seed += laps - 1;
    tried_.insert(count);
  }
  return campaign_->measure(sweep_, batch);
}

void LapSweep::climb(const std::vector<std::uint64_t>& counts, double share) {
  measure(counts);
  for (;;) {
    const analysis::Ramp points = ramp();
    const std::uint64_t top = *tried_.rbegin();
    // Half as much again keeps the launch short enough for a shared GPU.
    const std::uint64_t next = top + ((top + 1) / 2);
    if (points.empty() || points.back().size < top || points.back().share() > share ||
        next * place_bytes(base_) > most_climbed_bytes || next > max_timed_fetches)
      return;
    measure({next});
    if (!tried_.contains(next)) return;
  }
}

analysis::Ramp LapSweep::ramp() const {
  const Subject subject = subject_of(base_);
  const auto threshold = analysis::split_after(campaign_->recording(), subject).cycles;
  if (!threshold) return {};
  const auto runs = analysis::filter(
      analysis::select(campaign_->recording(), subject, sweep_), [&](const Run& run) {
        const Experiment& e = run.experiment;
        return e.stride == base_.stride && e.flat == base_.flat && e.walk == base_.walk &&
               e.carveout_bytes == base_.carveout_bytes;
      });
  return analysis::per_sector(analysis::ramp_of(runs, *threshold, place_bytes(base_)),
                              fetches_per_sector_);
}

std::uint64_t LapSweep::tried_after(std::uint64_t count) const {
  const auto next = tried_.upper_bound(count);
  return next == tried_.end() ? 0 : *next;
}

std::uint64_t count_in(const Value& value) { return static_cast<std::uint64_t>(number_in(value)); }

}  // namespace texprobe::studies
