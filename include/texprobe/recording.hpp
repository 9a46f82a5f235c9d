#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "texprobe/detail/path.hpp"
#include "texprobe/source.hpp"

namespace texprobe {

/// One experiment with its measurement, and one command's options. Both are internal.
struct Run;
struct Request;

/// One footprint of another tool's latency curve.
struct CurvePoint {
  std::uint64_t footprint_bytes = 0;
  /// One for each fetch, or one average, as the file has them.
  std::vector<double> cycles;

  bool operator==(const CurvePoint&) const = default;
};

/// What a recording says of a run that stopped before its end.
struct Unfinished {
  /// A signal, or the message of an error.
  std::string cause;
  /// The runs after this many belong to a search that had not ended, so no estimate uses them.
  std::uint64_t settled_runs = 0;
  /// The values of `--device` and `--path`, with which it can be resumed.
  std::string device;
  std::vector<Path> paths;

  bool operator==(const Unfinished&) const = default;
};

/// The largest image that the device could read on one path with one texel size.
struct ImageLimit {
  Path path = Path::tex1d;
  std::uint32_t texel_bytes = 4;
  Coord extent{};

  bool operator==(const ImageLimit&) const = default;
};

struct AnalysisOptions {
  /// The locality window ends where the cost exceeds this multiple of a contiguous warp's.
  double tolerance = 1.5;
  /// The level of an imported curve's first plateau, `l1` or `l2`. Without it, the levels are named
  /// only if that plateau is small enough for an L1.
  std::optional<Level> first_level{};
  /// A variant of `advise` may win with results that are off by this share of the largest.
  double max_error = 0;

  bool operator==(const AnalysisOptions&) const = default;
};

/// Everything measured, with its provenance. It holds no conclusions.
struct Recording {
  Recording();
  Recording(const Recording& other);
  Recording(Recording&& other) noexcept;
  Recording& operator=(const Recording& other);
  Recording& operator=(Recording&& other) noexcept;
  ~Recording();

  Source source;
  /// The version of texprobe that made it.
  std::string version;
  /// UTC, as 2030-01-31T12:00:00Z.
  std::string created;
  /// For people to read. `requests` has the same as data.
  std::string command_line;
  std::vector<Request> requests;
  /// The probe's name, or "characterize".
  std::string study;
  std::uint64_t seed = 1;

  /// Every attempt, disturbed ones too. An estimate's evidence counts them from 0.
  std::vector<Run> runs;
  /// An imported recording has this instead of runs, in order of footprint.
  std::vector<CurvePoint> curve;

  /// Whatever its maker wished to say about it.
  std::string note;
  std::optional<Unfinished> unfinished;
  /// Studies plan with these, so a replay needs them. Version 0.2.0 did not record them.
  std::vector<ImageLimit> limits;
  /// Those that it was made with, and is analyzed with unless others are given.
  AnalysisOptions options;
  /// What was left out or assumed in measuring, as sentences. The findings repeat them as warnings.
  std::vector<std::string> limitations;

  bool operator==(const Recording& other) const;
};

}  // namespace texprobe
