#pragma once

#include <string>
#include <string_view>

#include "texprobe/comparison.hpp"
#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

/// The files that texprobe reads and writes, as text. docs/formats.md defines them.
/// A reader throws InputError, naming the place and the cause.
namespace texprobe::formats {

std::string recording_to_json(const Recording& recording);
Recording recording_from_json(std::string_view text);

/// What a curve's file cannot say itself. Each is 0 or empty if the file says it.
struct CurveOptions {
  /// The latencies are in nanoseconds, on a clock of this rate.
  double clock_mhz = 0;
  /// The bytes in the unit of the sizes.
  std::uint64_t size_unit_bytes = 0;
  /// The heading of the latencies' column.
  std::string column{};

  bool operator==(const CurveOptions&) const = default;
};

/// MT4G's raw size sweep, a gpu-benches latency table, or a plain curve.
Recording recording_from_curve(std::string_view text, const CurveOptions& options = {});

/// Reads any of the above from the file `name`, or from the folder that `characterize` made, or
/// takes a built-in recording such as "builtin:h100". The `options` mean nothing to a recording.
Recording load_recording(const std::string& name, const CurveOptions& options = {});

std::string findings_to_json(const Findings& findings);
std::string comparison_to_json(const Comparison& comparison);

/// One row for each run, or for each footprint of an imported curve.
std::string points_to_csv(const Recording& recording);

}  // namespace texprobe::formats
