#include "campaign.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <span>
#include <utility>

#include "disturbance.hpp"
#include "texprobe/detail/check.hpp"

namespace texprobe::studies {
namespace {

/// A short launch mostly fits into one time slice, so five in a row seldom all fail.
constexpr int most_attempts = 5;

/// A device gets this many experiments at a time: two launches' worth, with progress in between.
constexpr std::size_t batch_size = 256;

constexpr std::chrono::seconds progress_interval{2};

}  // namespace

bool Campaign::measure(Sweep sweep, const std::vector<Experiment>& experiments) {
  std::vector<Experiment> pending;
  for (const Experiment& experiment : experiments) {
    detail::check(experiment, *device_);
    const bool tried = std::ranges::any_of(recording_->runs, [&](const Run& run) {
      return run.sweep == sweep && run.experiment == experiment;
    });
    if (!tried && std::ranges::find(pending, experiment) == pending.end())
      pending.push_back(experiment);
  }
  if (pending.empty()) return false;
  for (int i = 0; i < most_attempts && !pending.empty(); ++i) pending = attempt(sweep, pending);
  return true;
}

Experiment Campaign::on(const Subject& subject) const {
  Experiment experiment;
  experiment.path = subject.path;
  experiment.texel_bytes = subject.texel_bytes;
  experiment.stride[0] = link_texels(subject.texel_bytes);
  experiment.carveout_bytes = source().carveouts.front();
  experiment.seed = recording_->seed;
  return experiment;
}

std::vector<Experiment> Campaign::attempt(Sweep sweep, const std::vector<Experiment>& experiments) {
  std::vector<Experiment> disturbed;
  for (std::size_t first = 0; first < experiments.size(); first += batch_size) {
    const auto batch =
        std::span{experiments}.subspan(first, std::min(batch_size, experiments.size() - first));
    std::vector<Measurement> measurements = device_->run(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      recording_->runs.push_back({sweep, batch[i], std::move(measurements[i])});
      if (!analysis::is_quiet(recording_->runs.back())) disturbed.push_back(batch[i]);
    }
    if (const auto now = std::chrono::steady_clock::now();
        now - last_progress_ >= progress_interval) {
      spdlog::info("  {} on {}: {} experiments run so far", name_of(sweep),
                   name_of(batch.back().path), recording_->runs.size());
      last_progress_ = now;
    }
  }
  return disturbed;
}

}  // namespace texprobe::studies
