#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "campaign.hpp"
#include "texprobe/device.hpp"

namespace texprobe::studies {

/// The part of a probe that plans and runs its experiments.
struct Study {
  std::string_view question;
  /// Options that show it off, for the help.
  std::string_view example;
  /// The settings that it sweeps, beside the path and the texel size.
  std::vector<Setting> settings;
  void (*run)(Campaign&, const Axes&) = nullptr;
  /// Where `characterize` finds it worth the time. No texel size leaves the choice to the study.
  std::vector<Path> characterized_paths;
  std::vector<std::uint32_t> characterized_texel_bytes{link_bytes};
  /// Those of `constant` and `shared` that it takes, beside the paths that go through L1.
  std::vector<Path> tables{};
  /// False if a replay of `characterize` goes on without it, since older recordings lack it.
  bool in_every_characterization = true;
  /// The catalogue fills this in.
  std::string_view name{};
};

std::span<const Study> all_studies();

/// Null if there is none of that name.
const Study* find_study(std::string_view name);

/// Runs `study`, once it is clear that it takes the paths and the SMs of `axes`.
void probe(const Study& study, Campaign& campaign, const Axes& axes);

/// Runs every study, on those of the paths in `chosen` that it covers; on all if none is chosen.
void characterize(Campaign& campaign, const Axes& chosen);

struct CheckResult {
  enum class Outcome : std::uint8_t { passed, failed, skipped };

  std::string_view claim;
  Outcome outcome = Outcome::skipped;
  /// What was wrong.
  std::string fault;
};

/// Runs the quick checks of `selftest` on `paths`, and rules out the experiments that a failure
/// spoils.
void check_first(Campaign& campaign, const std::vector<Path>& paths);

/// Holds `device` to what must be true of any GPU, and hands each result to `report` as it comes.
/// Without `timing`, the checks that depend on time are skipped; the others launch every kernel.
void selftest(Device& device, bool timing, const std::function<void(const CheckResult&)>& report);

}  // namespace texprobe::studies
