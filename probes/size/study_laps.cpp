#include "probes/size/study_laps.hpp"

#include <algorithm>
#include <cmath>

#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"

namespace texprobe::size {
namespace {

/// A climb does not go on to images larger than this.
constexpr std::uint64_t most_climbed_bytes = std::uint64_t{1} << 28U;

}  // namespace

LapSweep::LapSweep(Campaign& campaign, Sweep sweep, Chase base)
    : campaign_{&campaign}, sweep_{sweep}, base_{std::move(base)} {
  if (const std::optional<Coord> sector = sector::measure(campaign, subject_of(base_)))
    fetches_per_sector_ = 1.0 * (*sector)[0] / base_.stride[0];
}

bool LapSweep::can_time(std::uint64_t count) const {
  return count > 0 && count <= max_timed_fetches &&
         count * place_bytes(base_) <= largest_footprint(*campaign_, subject_of(base_));
}

bool LapSweep::measure(const std::vector<std::uint64_t>& counts, std::uint64_t laps,
                       const std::vector<std::uint64_t>& likely) {
  std::vector<Chase> batch;
  for (const std::uint64_t count : counts) {
    if (!can_time(count)) continue;
    batch.push_back(lap_over(base_, count, laps));
    // Where the histogram's cells cap the laps, the seed is what makes a repeat a new experiment.
    batch.back().seed += laps - 1;
    tried_.insert(count);
  }
  std::vector<Chase> next;
  for (const std::uint64_t count : likely)
    if (can_time(count) && !tried_.contains(count)) next.push_back(lap_over(base_, count));
  campaign_->expect(next);
  return campaign_->measure(sweep_, batch);
}

void LapSweep::climb(const std::vector<std::uint64_t>& counts, double share) {
  measure(counts);
  for (;;) {
    const Ramp points = ramp();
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

Ramp LapSweep::ramp() const {
  const Subject subject = subject_of(base_);
  const auto threshold = split_after(campaign_->recording(), subject).cycles;
  if (!threshold) return {};
  const auto runs = filter(select(campaign_->recording(), subject, sweep_), [&](const Run& run) {
    const Chase& e = run.chase();
    return e.stride == base_.stride && e.flat == base_.flat && e.walk == base_.walk &&
           e.carveout_bytes == base_.carveout_bytes;
  });
  return per_sector(ramp_of(runs, *threshold, place_bytes(base_)), fetches_per_sector_);
}

std::uint64_t LapSweep::tried_after(std::uint64_t count) const {
  const auto next = tried_.upper_bound(count);
  return next == tried_.end() ? 0 : *next;
}

}  // namespace texprobe::size
