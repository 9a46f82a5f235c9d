#include <fmt/format.h>

#include "formats.hpp"
#include "texprobe/analysis.hpp"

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

}  // namespace

std::string points_to_csv(const Recording& recording) {
  std::string text =
      "index,kind,sweep,path,texel_bytes,stride,flat,walk,spread,axis,warps,level,carveout_bytes,"
      "sm,"
      "footprint_bytes,fetches,median_cycles,mean_cycles,miss_share,cost_cycles,disturbed\n";
  for (const Point& point : tabulate(recording)) {
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{}\n", point.index, name_of(recording.source.kind),
        settings_of(recording.runs.empty() ? nullptr : &recording.runs[point.index]),
        point.footprint_bytes, point.fetches, cell(point.median_cycles), cell(point.mean_cycles),
        cell(point.miss_share), cell(point.cost_cycles), point.disturbed ? 1 : 0);
  }
  return text;
}

}  // namespace texprobe::formats
