#pragma once

#include <set>

#include "probes/core/estimate/ramps.hpp"
#include "probes/core/probe.hpp"

namespace texprobe::size {

/// The laps of one walk over different numbers of places, and the ramp that they have shown so far.
class LapSweep {
 public:
  LapSweep(Campaign& campaign, Sweep sweep, Chase base);

  /// Times `laps` laps for each count of places. Returns whether anything was new. The
  /// next round is `likely` to ask for one lap of some of those other counts.
  bool measure(const std::vector<std::uint64_t>& counts, std::uint64_t laps = 1,
               const std::vector<std::uint64_t>& likely = {});

  /// Measures `counts`, then ever more places until over `share` of the fetches miss.
  void climb(const std::vector<std::uint64_t>& counts, double share);

  /// In places. Empty if hits cannot be told from misses.
  [[nodiscard]] Ramp ramp() const;

  /// The smallest count tried that is above `count`; 0 if there is none.
  [[nodiscard]] std::uint64_t tried_after(std::uint64_t count) const;

 private:
  [[nodiscard]] bool can_time(std::uint64_t count) const;

  Campaign* campaign_;
  Sweep sweep_;
  Chase base_;
  double fetches_per_sector_ = 1;
  std::set<std::uint64_t> tried_;
};

}  // namespace texprobe::size
