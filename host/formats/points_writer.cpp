#include <fmt/format.h>

#include <algorithm>

#include "disturbance.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

std::string cell(const std::optional<double>& number) {
  return number ? fmt::format("{:.6g}", *number) : "";
}

/// The columns from `sweep` to `sm`, which an imported curve leaves empty.
std::string settings_of(const Run* run) {
  if (run == nullptr) return ",,,,,,,,,,,";
  const Experiment& e = run->experiment;
  return fmt::format("{},{},{},{},{:d},{},{},{},{},{},{},{}", name_of(run->sweep), name_of(e.path),
                     e.texel_bytes, format_shape(e.stride), e.flat, name_of(e.walk), e.spread,
                     name_of(e.axis), e.warps, name_of(e.level), run->measurement.carveout_bytes,
                     run->measurement.sm);
}

constexpr auto workload_header =
    ",kernel,rival,extent,lanes,offset,filter,level_zero,reads,order,binding,objects,operations,"
    "launch_ns";

/// The further columns of a recording that has whole-GPU kernels, which a chase leaves empty.
std::string workload_of(const Run& run, const Point& point) {
  const Experiment& e = run.experiment;
  const Workload& w = e.workload;
  if (is_chase(e)) return ",chase,,,,,,,,,,,,";
  return fmt::format(",{},{},{},{},{},{},{:d},{},{},{},{},{},{}", name_of(w.kernel),
                     e.rival ? name_of(*e.rival) : "", format_shape(w.extent), w.lanes, w.offset,
                     name_of(w.filter), w.level_zero, w.reads, name_of(w.order), name_of(w.binding),
                     w.objects, run.measurement.operations,
                     point.launch_ns ? fmt::format("{:.0f}", *point.launch_ns) : "");
}

}  // namespace

std::string points_to_csv(const Recording& recording) {
  std::string text =
      "index,kind,sweep,path,texel_bytes,stride,flat,walk,spread,axis,warps,level,carveout_bytes,"
      "sm,"
      "footprint_bytes,fetches,median_cycles,mean_cycles,miss_share,cost_cycles,disturbed";
  const bool workloads = !std::ranges::all_of(recording.runs, is_chase, &Run::experiment);
  text += std::string{workloads ? workload_header : ""} + "\n";
  for (const Point& point : tabulate(recording)) {
    const Run* const run = recording.runs.empty() ? nullptr : &recording.runs[point.index];
    const bool skipped =
        run != nullptr && analysis::disturbance_of(*run) == analysis::Disturbance::skipped;
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{}{}\n", point.index,
        recording.source.replayed ? "replayed" : name_of(recording.source.kind), settings_of(run),
        point.footprint_bytes, point.fetches, skipped ? "" : cell(point.median_cycles),
        skipped ? "" : cell(point.mean_cycles), cell(point.miss_share), cell(point.cost_cycles),
        point.disturbed ? 1 : 0, workloads ? workload_of(*run, point) : "");
  }
  return text;
}

}  // namespace texprobe::formats
