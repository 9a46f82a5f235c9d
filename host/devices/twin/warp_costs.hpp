#pragma once

#include <map>

#include "host/devices/model/simulated_device.hpp"
#include "probes/warp/warp.hpp"

namespace texprobe::twin {

/// What whole warps pay on a GPU, by the rules that its recording found.
class WarpCosts {
 public:
  explicit WarpCosts(const IndexedRecording& recording);

  [[nodiscard]] model::WarpHardware of(const warp::Way& way) const;

  /// The same for the chains of a chase, where one lane's hit takes `hit_cycles`.
  [[nodiscard]] model::WarpHardware of_chains(const Subject& subject, double hit_cycles) const;

  [[nodiscard]] const warp::FoundRules& rules() const { return rules_; }

 private:
  /// The cycles of a chain's fetch from L1, for a warp that is alone and on an SM that is full.
  struct Pace {
    double alone = 0;
    double crowded = 0;
  };

  warp::FoundRules rules_;
  /// By the spread along x.
  std::map<Subject, std::map<std::uint32_t, Pace>> paces_;
};

}  // namespace texprobe::twin
