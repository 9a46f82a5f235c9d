#pragma once

#include <memory>

#include "host/devices/twin/warp_costs.hpp"
#include "probes/core/experiment/run.hpp"

namespace texprobe {

/// A simulated GPU whose parameters are the findings of a recording.
class Twin {
 public:
  /// Throws InputError for an imported curve, or if the recording did not find L1's capacity.
  explicit Twin(const Recording& recording);

  /// A device that has run nothing yet. Each of its measurements names what it had to assume.
  [[nodiscard]] std::unique_ptr<Device> open() const {
    return model::open_simulation(source_, {}, describe_, seed_);
  }

  /// What its L1 holds after `run`, a chain that it has run.
  [[nodiscard]] model::Picture picture_after(const Run& run) const {
    const Chase& e = run.chase();
    return model::picture_after(describe_.chase(e, run.measurement.carveout_bytes), e);
  }

  /// What its whole warps follow.
  [[nodiscard]] const warp::FoundRules& rules() const { return costs_->rules(); }

 private:
  Source source_;
  std::shared_ptr<const twin::WarpCosts> costs_;
  model::Describe describe_;
  std::uint64_t seed_;
};

inline std::unique_ptr<Device> open_twin(const Recording& recording) {
  return Twin{recording}.open();
}

}  // namespace texprobe
