#include "host/devices/replay/replay_device.hpp"

#include <algorithm>
#include <utility>

#include "host/devices/model/model_device.hpp"
#include "host/devices/replay/refusal.hpp"
#include "probes/core/estimate/runs.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {
namespace {

/// Those of a whole-GPU kernel's image.
std::uint32_t texels_in(const Experiment& e) {
  const Value extent = e.value_of("extent");
  return extent == Value{} ? 0 : static_cast<std::uint32_t>(volume(std::get<Coord>(extent)));
}

class ReplayDevice final : public Device {
 public:
  ReplayDevice(Recording recording, std::unique_ptr<Device> live)
      : recording_{std::move(recording)}, source_{recording_.source}, live_{std::move(live)} {
    source_.replayed = !recording_.runs.empty();
  }

  [[nodiscard]] const Source& source() const override { return source_; }

  [[nodiscard]] bool can_answer(const Experiment& experiment) const override {
    return live_ || answer_to(experiment) != nullptr;
  }

  [[nodiscard]] bool measures_anew() const override { return live_ != nullptr; }
  [[nodiscard]] bool allows_searches() const override { return !source_.sealed; }

  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    for (const ImageLimit& limit : recording_.limits) {
      if (limit.path == path && limit.texel_bytes == texel_bytes) return limit.extent;
    }
    // Where a recording does not say, the model's limits are known. Those below hold on every GPU,
    // and a linear image is as long as any that the recording has.
    if (source_.kind == SourceKind::simulated) return open_model({})->max_extent(path, texel_bytes);
    if (memory_of(path) == Memory::pitched) return {131072, 65000, 1};
    if (axes_of(path) == 2) return {131072, 65536, 1};
    if (axes_of(path) == 3)
      return memory_of(path) == Memory::layered_array ? Coord{32768, 32768, 2048}
                                                      : Coord{16384, 16384, 16384};
    std::uint32_t texels = is_texture(path) ? 1U << 27U : 1U << 31U;
    for (const Run& run : recording_.runs)
      if (run.experiment->path == path && run.experiment->texel_bytes == texel_bytes)
        texels = std::max(texels, texels_in(run.experiment));
    return {texels, 1, 1};
  }

  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    if (live_) measure_missing(batch);
    std::vector<Measurement> measurements;
    for (const Experiment& experiment : batch) {
      const Run* const run = answer_to(experiment);
      if (run == nullptr) replay::refuse(experiment, recording_);
      measurements.push_back(run->measurement);
    }
    return measurements;
  }

 private:
  /// The first quiet attempt, or else any.
  [[nodiscard]] const Run* find(const Experiment& experiment) const {
    const Run* disturbed = nullptr;
    for (const Run& run : recording_.runs) {
      if (run.experiment != experiment) continue;
      if (is_quiet(run)) return &run;
      disturbed = &run;
    }
    return disturbed;
  }

  /// A characterization keeps only the sum of the warps' histograms, which is all that estimates
  /// need.
  [[nodiscard]] const Run* answer_to(Experiment experiment) const {
    const Run* const run = find(experiment);
    if (run != nullptr || !is_chase(experiment) || experiment.as<Chase>().keep != Keep::per_warp)
      return run;
    experiment.edit<Chase>().keep = Keep::pooled;
    return find(experiment);
  }

  void measure_missing(std::span<const Experiment> batch) {
    std::vector<Experiment> missing;
    for (const Experiment& experiment : batch) {
      const Run* const run = find(experiment);
      if (run == nullptr || !is_quiet(*run)) missing.push_back(experiment);
    }
    if (missing.empty()) return;
    std::vector<Measurement> measurements = live_->run(missing);
    for (std::size_t i = 0; i < missing.size(); ++i)
      recording_.runs.push_back({custom_sweep, missing[i], std::move(measurements[i])});
  }

  Recording recording_;
  Source source_;
  std::unique_ptr<Device> live_;
};

}  // namespace

std::unique_ptr<Device> open_replay(Recording recording) {
  const Source& source = recording.source;
  if (recording.runs.empty())
    throw InputError("an imported curve has no experiments to replay; analyze it");
  if (source.carveouts.empty() || source.max_warps == 0 || source.l2_bytes == 0)
    throw InputError(
        "the recording does not describe its device, so no probe can be planned for it");
  return std::make_unique<ReplayDevice>(std::move(recording), nullptr);
}

std::unique_ptr<Device> open_replay(Recording recording, std::unique_ptr<Device> live) {
  if (recording.runs.empty() && recording.curve.empty()) recording.source = live->source();
  if (!same_kind(recording.source, live->source()))
    throw InputError("the recording is of another device or driver than " + live->source().device +
                     "; name a new file");
  return std::make_unique<ReplayDevice>(std::move(recording), std::move(live));
}

void extend(Recording& so_far, const Recording& more) {
  for (const ImageLimit& limit : more.limits) find_or_add(so_far.limits, limit);
  for (const std::string& text : more.limitations) find_or_add(so_far.limitations, text);
  const std::size_t had = so_far.runs.size();
  for (const Run& run : more.runs)
    if (std::ranges::count(std::span{so_far.runs}.first(had), run) == 0) so_far.runs.push_back(run);
  const std::size_t known = so_far.requests.size();
  for (const Request& request : more.requests) find_or_add(so_far.requests, request);
  if (so_far.requests.size() > known) so_far.command_line += "; " + more.command_line;
}

}  // namespace texprobe
