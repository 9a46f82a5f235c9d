#include <fmt/format.h>
#include <algorithm>

#include "probes/characterize/characterize.hpp"

namespace texprobe {

namespace {

/// These come first, so that an unfinished recording from any release resumes where it stopped.
/// The others follow in the order of the list of probes.
constexpr std::array measured_first{"latency", "sector",    "line",      "size",  "carveout",
                                    "spread",  "occupancy", "hierarchy", "reuse", "sharing"};

/// A replay goes on without a probe of which its recording has nothing, as an older one may. If it
/// has only a part, that could pass for a whole search, so the replay's refusal stands.
void run_if_recorded(const Probe& probe, Campaign& campaign, const Axes& axes) {
  const auto own_runs = [&] {
    return std::ranges::count_if(campaign.recording().runs, [&](const Run& run) {
      return std::ranges::count(probe.estimator.sweeps, run.sweep) > 0;
    });
  };
  const auto before = own_runs();
  try {
    probe.study.run(campaign, axes);
  } catch (const NotRecorded&) {
    if (own_runs() > before || campaign.recording().runs.empty()) throw;
    campaign.note_lack("the probe " + std::string{probe.name} + " on " +
                       joined(axes.of(setting::path), name_of<Path>));
  }
}

void characterize_with(const Probe& probe, Campaign& campaign, const Axes& chosen) {
  const Study& study = probe.study;
  const auto run_on = [&](const std::vector<Path>& covered,
                          const std::vector<std::uint32_t>& texel_bytes) {
    std::vector<Path> paths = chosen.of(setting::path, covered);
    std::erase_if(paths, [&](Path p) { return std::ranges::count(covered, p) == 0; });
    const Axes all{.chosen = {}, .characterizing = true};
    if (!paths.empty())
      run_if_recorded(probe, campaign,
                      all.with(setting::path, paths).with(setting::texel_bytes, texel_bytes));
  };
  run_on(study.characterized_paths, study.characterized_texel_bytes);
  std::vector<Path> tables = study.tables;
  std::erase_if(tables, [&](Path p) { return std::ranges::count(study.characterized_paths, p); });
  run_on(tables, {});
}

}  // namespace

void characterize(Campaign& campaign, const Axes& chosen) {
  std::vector<const Probe*> probes;
  for (const Probe& probe : all_probes())
    if (!probe.study.characterized_paths.empty()) probes.push_back(&probe);
  std::ranges::stable_sort(probes, {}, [](const Probe* probe) {
    return std::ranges::find(measured_first, probe->name);
  });
  if (!campaign.source().replayed) check_first(campaign, chosen.of(setting::path, all_of<Path>()));
  std::size_t step = 0;
  for (const Probe* const probe : probes) {
    campaign.log(Severity::progress, fmt::format("[{}/{}] {}", ++step, probes.size(), probe->name));
    characterize_with(*probe, campaign, chosen);
    if (step < probes.size()) campaign.end_study();
  }
}

}  // namespace texprobe
