#include "study.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "lists.hpp"

namespace texprobe::studies {
namespace {

/// These come first, so that an unfinished recording from any release resumes where it stopped.
/// The others follow in the order of the catalogue.
constexpr std::array measured_first{"latency", "sector",    "line",      "size",  "carveout",
                                    "spread",  "occupancy", "hierarchy", "reuse", "sharing"};

void run_unless_unrecorded(const Study& study, Campaign& campaign, const Axes& axes) {
  try {
    study.run(campaign, axes);
  } catch (const InputError&) {
    if (!campaign.source().replayed) throw;
    campaign.note_limitation("left out: the probe " + std::string{study.name} + " on " +
                             joined(axes.of(setting::path), name_of<Path>) +
                             ", which the recording lacks");
  }
}

void characterize_with(const Study& study, Campaign& campaign, const Axes& chosen) {
  const auto axes_on = [&](const std::vector<Path>& covered) {
    std::vector<Path> paths = chosen.of(setting::path, covered);
    std::erase_if(paths, [&](Path p) { return std::ranges::count(covered, p) == 0; });
    return Axes{.chosen = {}, .tolerance = chosen.tolerance, .characterizing = true}.with(
        setting::path, paths);
  };
  if (const Axes axes = axes_on(study.characterized_paths)
                            .with(setting::texel_bytes, study.characterized_texel_bytes);
      axes.has(setting::path)) {
    if (study.in_every_characterization)
      study.run(campaign, axes);
    else
      run_unless_unrecorded(study, campaign, axes);
  }
  std::vector<Path> chased = study.tables;
  std::erase_if(chased, [&](Path p) { return std::ranges::count(study.characterized_paths, p); });
  if (const Axes axes = axes_on(chased); axes.has(setting::path))
    run_unless_unrecorded(study, campaign, axes);
}

}  // namespace

std::span<const Study> all_studies() {
  static const std::vector studies = collect<Probe>([](auto probe) {
    Study study = study_of(probe);
    study.name = probe.name;
    study.settings.insert(study.settings.begin(), {setting::path, setting::texel_bytes});
    if (analysis::estimator_of(probe).from_whole_gpu == nullptr)
      study.settings.push_back(setting::sm);
    return study;
  });
  return studies;
}

const Study* find_study(std::string_view name) {
  const auto studies = all_studies();
  const auto found = std::ranges::find(studies, name, &Study::name);
  return found == studies.end() ? nullptr : &*found;
}

void probe(const Study& study, Campaign& campaign, const Axes& axes) {
  for (const Path path : axes.of(setting::path)) {
    const auto takes = [&](const Study& s) { return std::ranges::count(s.tables, path) > 0; };
    demand(goes_through_l1(path) || takes(study),
           "--path " + name_of(path) + " is for the probes " +
               joined(all_studies(), [&](const Study& s) { return takes(s) ? s.name : ""; }));
  }
  if (axes.has(setting::sm) && study.name != Parts<Probe::l2>::name) {
    demand(axes.of(setting::sm).size() == 1, "--sm takes one SM here; `probe l2` compares several");
    campaign.keep_to_sm(axes.of(setting::sm).front());
  }
  study.run(campaign, axes);
}

void characterize(Campaign& campaign, const Axes& chosen) {
  std::vector<Study> studies{all_studies().begin(), all_studies().end()};
  std::erase_if(studies, [](const Study& study) { return study.characterized_paths.empty(); });
  std::ranges::stable_sort(studies, {}, [](const Study& study) {
    return std::ranges::find(measured_first, study.name);
  });
  if (!campaign.source().replayed) check_first(campaign, chosen.of(setting::path, all_of<Path>()));
  std::size_t step = 0;
  for (const Study& study : studies) {
    spdlog::info("[{}/{}] {}", ++step, studies.size(), study.name);
    characterize_with(study, campaign, chosen);
    if (step < studies.size()) campaign.end_study();
  }
}

}  // namespace texprobe::studies
