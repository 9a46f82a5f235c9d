#include "screens.hpp"

#include <algorithm>

#include "sheets.hpp"
#include "studies.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace texprobe::cli {
namespace {

std::string heading_of(const Recording& recording) {
  return report::source_text(recording.source) +
         (recording.note.empty() ? "" : "Note: " + report::printable(recording.note) + "\n");
}

/// The sweeps that a study is about, as opposed to those that it builds on.
std::vector<Sweep> own_sweeps(const Recording& recording) {
  const std::string& study = recording.study;
  if (std::ranges::count(recording.runs, Sweep::custom, &Run::sweep) > 0) return {Sweep::custom};
  if (study == "size" || study == "carveout") return {Sweep::size, Sweep::sparse};
  return {from_name<Sweep>(study)};
}

}  // namespace

std::string usual_screen(const Recording& recording, const Findings& findings, bool all) {
  std::string text = heading_of(recording) + report::curve_text(recording);
  std::vector<Estimate> shown = findings.estimates;
  const studies::Study* const study =
      recording.runs.empty() ? nullptr : studies::find_study(recording.study);
  if (study != nullptr) {
    const std::string custom = report::figure_text(recording, Sweep::custom);
    text += custom.empty() ? report::figure_text(recording, study->shown) : custom;
    text += report::classic_text(recording, findings);
    std::erase_if(shown, [&](const Estimate& e) {
      return !all && std::ranges::count(study->answers, e.name) == 0;
    });
  }
  text += report::advice_text(findings);
  if (!all && (recording.study == "characterize" || recording.study == "advise")) shown.clear();
  if (!all && recording.study == "characterize") text += report::summary_text(findings);
  if (!all) {
    for (const report::Sheet& sheet : report::take_sheets(shown)) text += report::sheet_text(sheet);
  }
  if (!shown.empty()) text += "\n" + report::estimates_text(shown);
  return text + report::warnings_text(findings);
}

std::string raw_screen(const Recording& recording, const Findings& findings) {
  const std::vector<Sweep> sweeps = own_sweeps(recording);
  std::string text = heading_of(recording);
  if (sweeps.front() == Sweep::latency) text += report::figure_text(recording, Sweep::latency);
  text += sweeps.front() == Sweep::sector ? report::figure_text(recording, Sweep::sector_map)
                                          : report::raw_text(recording, sweeps);
  return text + report::warnings_text(findings);
}

}  // namespace texprobe::cli
