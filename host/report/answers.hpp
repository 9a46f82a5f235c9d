#pragma once

#include <string>

#include "probes/core/probe.hpp"

/// What the terminal and the report both take from the probes' views.
namespace texprobe::report {

/// The probe that made `recording`; null if several did, or another tool.
inline const Probe* own_probe(const Recording& recording) {
  return recording.runs.empty() ? nullptr : find_probe(recording.study);
}

/// The answer of a recording that `own` made, also for any paths that do not go through L1.
inline std::string own_answer(const Probe& own, const Findings& findings) {
  std::string answer = own.view.answer(findings);
  for (const Probe& probe : all_probes())
    if (probe.view.table) answer += probe.view.answer(findings);
  return answer;
}

/// The sheets of `probe`, if a reader of these results should get them.
inline std::vector<Sheet> sheets_of(const Probe& probe, const Results& results) {
  const Probe* const own = own_probe(results.recording);
  const bool due = own == nullptr ? probe.view.stands_alone : own == &probe;
  return due && probe.view.sheets != nullptr ? probe.view.sheets(results) : std::vector<Sheet>{};
}

}  // namespace texprobe::report
