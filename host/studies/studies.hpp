#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "axes.hpp"
#include "campaign.hpp"

namespace texprobe::studies {

/// Plans and runs the experiments that answer one question.
struct Study {
  std::string_view name;
  std::string_view question;
  /// Options that show it off, for the help.
  std::string_view example;
  /// The axes that it sweeps, by option name, beside `path` and `texel-bytes`.
  std::vector<std::string_view> options;
  /// The estimates that answer the question. Others in its findings were found on the way.
  std::vector<std::string_view> answers;
  /// The sweep whose runs the terminal draws.
  Sweep shown = Sweep::custom;
  void (*run)(Campaign&, const Axes&) = nullptr;
  /// What `characterize` runs it with. Its paths are those on which it is worth the time.
  Axes in_characterization;
};

/// The one list, from which `probe`, `characterize` and the help are made.
std::span<const Study> all_studies();

/// Null if there is none of that name.
const Study* find_study(std::string_view name);

/// Runs every study, on those of the paths in `chosen` that it covers; on all if none is chosen.
void characterize(Campaign& campaign, const Axes& chosen);

}  // namespace texprobe::studies
