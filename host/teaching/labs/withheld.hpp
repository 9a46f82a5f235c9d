#pragma once

#include "probes/core/probe.hpp"

namespace texprobe::lab {

/// Takes every value out of the `findings` of a sealed cache, whose student is to find them. Any
/// others stay as they are.
inline Findings withheld_if_sealed(Findings findings) {
  if (!findings.source.sealed) return findings;
  for (Estimate& e : findings.estimates) {
    e.details.clear();
    e.evidence.clear();
    e = undetermined(e, "this cache is sealed; read the answer from the measurements");
  }
  findings.warnings.emplace_back("this cache is sealed, so it shows measurements and no estimates");
  return findings;
}

/// The results that the program and the labs' page may show of `recording`.
inline Results shown_results(const Recording& recording, const AnalysisOptions& options,
                             ForEach for_each = in_turn) {
  Results results = results_of(recording, options, for_each);
  results.findings = withheld_if_sealed(std::move(results.findings));
  return results;
}

}  // namespace texprobe::lab
