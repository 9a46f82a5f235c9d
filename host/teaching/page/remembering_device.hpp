#pragma once

#include <map>
#include <memory>

#include "probes/core/experiment/device.hpp"
#include "probes/core/experiment/run.hpp"

namespace texprobe::page {

/// The latest run for each path and position in a command. The position is part of the key because
/// a simulated device's noise depends on how many experiments came before.
using PastRuns = std::map<std::pair<Path, std::size_t>, Run>;

/// Gives what the fresh `simulation` would, but takes the runs that `past` has from there. That
/// keeps the plots quick, since most commands start with the same search for the line and the
/// capacity.
class RememberingDevice final : public Device {
 public:
  RememberingDevice(std::unique_ptr<Device> simulation, PastRuns& past)
      : simulation_{std::move(simulation)}, past_{&past} {}

  [[nodiscard]] const Source& source() const override { return simulation_->source(); }
  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return simulation_->max_extent(path, texel_bytes);
  }

  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    const auto past_of = [&](std::size_t i) -> Run& {
      return (*past_)[{batch[i]->path, count_ + i}];
    };
    // A single fetch stands in for a known run, so that the others keep their positions.
    Chase one_fetch;
    one_fetch.footprint_bytes = link_bytes;
    one_fetch.timed_fetches = 1;
    std::vector<Experiment> due{batch.begin(), batch.end()};
    for (std::size_t i = 0; i < batch.size(); ++i)
      if (past_of(i).experiment == batch[i]) due[i] = one_fetch;
    std::vector<Measurement> measurements = simulation_->run(due);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (past_of(i).experiment != batch[i]) past_of(i) = {custom_sweep, batch[i], measurements[i]};
      measurements[i] = past_of(i).measurement;
    }
    count_ += batch.size();
    return measurements;
  }

 private:
  std::unique_ptr<Device> simulation_;
  PastRuns* past_;
  std::size_t count_ = 0;
};

}  // namespace texprobe::page
