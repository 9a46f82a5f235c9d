#include "recording_1.hpp"

#include <algorithm>
#include <map>

#include "advise/variants_found.hpp"
#include "checks.hpp"
#include "patterns.hpp"
#include "recorded_option.hpp"

namespace texprobe::formats::recording_1 {
namespace {

/// `variants` are those of one source.
void add_baseline(const std::vector<Run*>& variants) {
  std::vector<Format> formats;
  for (const Run* const run : variants) find_or_add(formats, run->experiment.workload.format);
  std::vector<Run> runs;
  for (Run* const run : variants) {
    run->experiment.workload.baseline_format = widest_of(formats);
    runs.push_back(*run);
  }
  const std::string defines = analysis::fullest_defines(runs);
  for (Run* const run : variants) run->experiment.workload.baseline_defines = defines;
}

/// Version 0.3.0 fetched only the start of a long trace, and did not record that.
void mark_cut_traces(std::vector<Run>& runs) {
  constexpr std::uint32_t cut_by_probe = 200'000;
  constexpr std::uint32_t cut_by_advise = 16'384;
  const bool advised_on_more = std::ranges::any_of(runs, [](const Run& run) {
    const Workload& w = run.experiment.workload;
    return std::uint64_t{w.list.threads} * w.reads > cut_by_advise;
  });
  for (Run& run : runs) {
    const std::uint32_t rows = run.experiment.timed_fetches;
    if (run.sweep == Sweep::trace &&
        (rows == cut_by_probe || (rows == cut_by_advise && advised_on_more)))
      run.sweep = Sweep::trace_part;
  }
}

}  // namespace

void add_launch(Workload& w) {
  if (!is_compiled(w.kernel) || w.kernel == Kernel::source) return;
  check_pattern(w);
  w.grid = grid_of(w);
  w.block = usual_block(w.grid);
}

void complete(Recording& recording) {
  const double tolerance =
      detail::read_number<double>(recorded_option(recording, "tolerance")).value_or(0);
  if (tolerance > 1) recording.options.tolerance = tolerance;
  mark_cut_traces(recording.runs);
  std::map<std::uint32_t, std::vector<Run*>> by_source;
  for (Run& run : recording.runs) {
    const Workload& w = run.experiment.workload;
    if (w.kernel == Kernel::upload)
      run.experiment.footprint_bytes = volume(w.extent) * run.experiment.texel_bytes;
    if (w.kernel == Kernel::source) by_source[w.program.digest].push_back(&run);
  }
  for (const auto& [digest, variants] : by_source) add_baseline(variants);
}

}  // namespace texprobe::formats::recording_1
