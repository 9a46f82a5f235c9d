#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probes/core/view/chart.hpp"
#include "probes/core/view/plots.hpp"

namespace texprobe {

/// What puts a probe's answer at the top of a report.
struct Highlight {
  /// The one figure to remember. Without it there is no highlight.
  std::string headline;
  /// Sentences that follow the answer there.
  std::vector<std::string> remarks{};
};

/// The part of a probe that describes its results, as plain data. The terminal and the report both
/// draw what these functions give.
struct View {
  /// The title of its section in the report, which several probes may share.
  std::string_view section;
  /// Its answer in a sentence or two; nothing if the findings have none of its estimates.
  std::string (*answer)(const Findings&) = nullptr;
  /// What a run of this probe shows below that, beside its estimates.
  std::vector<Sheet> (*sheets)(const Results&) = nullptr;
  std::vector<Chart (*)(const Results&)> charts{};
  /// Its estimates are set out as these, and any others in a plain list.
  std::vector<Pivot> pivots{};
  /// What the one screen at the end of a characterization says of it, and its table under `--all`.
  std::string (*gist)(const Findings&) = nullptr;
  Sheet (*summary)(const Findings&) = nullptr;
  Highlight (*highlight)(const Findings&) = nullptr;
  /// What a programmer should do, if estimates that are `ok` bear that out.
  std::string (*recommendation)(const Findings&) = nullptr;
  /// What `--raw` shows, and what `--csv` writes, if that is not a row for each run.
  std::vector<Sheet> (*measurements)(const Results&) = nullptr;
  std::string (*csv)(const Recording&) = nullptr;
  /// Stands in the report for a caption, where there is no chart.
  std::string_view note{};
  /// The estimates that `sheets` show in full, so that the terminal need not list them.
  std::vector<std::string_view> shown_in_sheets{};
  /// Its answer and its sheets are shown whichever command made the recording.
  bool stands_alone = false;
  /// What a report of its own recording is about, if that is not the texture cache.
  std::string (*topic)(const Results&) = nullptr;
  /// It has the estimates of the chases on this path, whichever probe made them.
  std::optional<Path> table{};
};

}  // namespace texprobe
