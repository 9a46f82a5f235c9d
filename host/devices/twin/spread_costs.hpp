#pragma once

#include <map>

#include "host/devices/model/simulated_device.hpp"
#include "probes/core/experiment/run.hpp"

namespace texprobe::twin {

/// What a whole warp's fetch costs, between the spreads at which a recording measured it.
class SpreadCosts {
 public:
  explicit SpreadCosts(const Recording& recording);

  /// For each level; nothing unless the recording has them all, for a lone warp and a full SM.
  [[nodiscard]] std::optional<std::array<model::SpreadCost, 3>> of(const Chase& e) const;

 private:
  /// By path, level, axis and whether the warp was alone; then by spread.
  std::map<std::tuple<Path, Level, Axis, bool>, std::map<std::uint32_t, double>> curves_;
};

}  // namespace texprobe::twin
