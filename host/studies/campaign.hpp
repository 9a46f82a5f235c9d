#pragma once

#include <chrono>
#include <vector>

#include "axes.hpp"
#include "texprobe/device.hpp"
#include "texprobe/recording.hpp"

namespace texprobe::studies {

/// Runs the experiments of one or more studies on a device, and adds them to a recording.
class Campaign {
 public:
  Campaign(Device& device, Recording& recording) : device_{&device}, recording_{&recording} {}

  /// Runs those of `experiments` that `sweep` has not tried yet, and repeats the disturbed ones.
  /// So a study can ask for what it builds on without knowing whether another study already has.
  /// Returns whether anything was new.
  bool measure(Sweep sweep, const std::vector<Experiment>& experiments);

  /// The start of every experiment on `subject`: one lane, the smallest carve-out, the user's seed.
  [[nodiscard]] Experiment on(const Subject& subject) const;

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const Source& source() const { return device_->source(); }
  [[nodiscard]] const Recording& recording() const { return *recording_; }

 private:
  /// Returns the experiments that were disturbed.
  std::vector<Experiment> attempt(Sweep sweep, const std::vector<Experiment>& experiments);

  Device* device_;
  Recording* recording_;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

}  // namespace texprobe::studies
