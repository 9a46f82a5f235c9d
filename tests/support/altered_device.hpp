#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "probes/core/experiment/device.hpp"

namespace texprobe::testing {

/// Another device, whose every measurement passes through `alter`, which may also throw.
class AlteredDevice final : public Device {
 public:
  using Alter = std::function<void(const Experiment&, Measurement&)>;

  AlteredDevice(std::unique_ptr<Device> inner, Alter alter)
      : inner_{std::move(inner)}, alter_{std::move(alter)} {}

  [[nodiscard]] const Source& source() const override { return inner_->source(); }
  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return inner_->max_extent(path, texel_bytes);
  }
  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    std::vector<Measurement> measurements = inner_->run(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) alter_(batch[i], measurements[i]);
    return measurements;
  }

 private:
  std::unique_ptr<Device> inner_;
  Alter alter_;
};

}  // namespace texprobe::testing
