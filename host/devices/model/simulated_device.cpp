#include "host/devices/model/simulation.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/parallel.hpp"

namespace texprobe::model {
namespace {

class SimulatedDevice final : public Device {
 public:
  SimulatedDevice(Source source, const ImageLimits& limits, Describe describe, std::uint64_t seed)
      : source_{std::move(source)}, limits_{limits}, describe_{std::move(describe)}, seed_{seed} {
    source_.kind = SourceKind::simulated;
  }

  [[nodiscard]] const Source& source() const override { return source_; }

  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return limits_.on(path, texel_bytes);
  }

  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    for (const Experiment& experiment : batch) experiment.check(this);
    std::vector<Measurement> measurements(batch.size());
    in_parallel(batch.size(), [&](std::size_t i) { measurements[i] = answer(batch[i], i); });
    experiments_run_ += batch.size();
    return measurements;
  }

 private:
  [[nodiscard]] Measurement answer(const Experiment& experiment, std::size_t turn) const {
    // The noise depends on the experiment's number alone, not on the thread that runs it.
    const std::uint64_t seed = scramble(seed_) + (2 * (experiments_run_ + turn));
    if (experiment.is<warp::Placings>()) {
      const auto& e = experiment.as<warp::Placings>();
      return simulate(describe_.warps(way_of(e)), e, seed);
    }
    if (!is_chase(experiment)) {
      Measurement none;
      none.unanswered = "not modelled: the model has one SM's caches, and no bandwidth";
      return none;
    }
    const auto& chase = experiment.as<Chase>();
    const std::uint32_t carveout_bytes = granted_carveout(chase.carveout_bytes, source_);
    Measurement m = simulate(describe_.chase(chase, carveout_bytes), chase, seed);
    m.carveout_bytes = carveout_bytes;
    m.sm = chase.sm.value_or(chase.level == Level::l1 ? turn % source_.sm_count : 0);
    return m;
  }

  Source source_;
  ImageLimits limits_;
  Describe describe_;
  std::uint64_t seed_;
  std::uint64_t experiments_run_ = 0;
};

}  // namespace

std::unique_ptr<Device> open_simulation(Source source, const ImageLimits& limits, Describe describe,
                                        std::uint64_t seed) {
  return std::make_unique<SimulatedDevice>(std::move(source), limits, std::move(describe), seed);
}

}  // namespace texprobe::model
