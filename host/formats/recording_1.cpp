#include "recording_1.hpp"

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
