#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "probes/core/study/campaign.hpp"
#include "probes/core/study/kernel_launch.hpp"

/// The user's files, which the host reads for a probe.
namespace texprobe {

/// A user's own coordinates, in texels. An axis that the file lacks is 0.
struct Trace {
  std::vector<std::array<double, 3>> rows;
  /// The size given, or else the least that holds every row.
  Coord extent{1, 1, 1};
  /// Whether any coordinate lies between texels.
  bool fractional = false;
  /// Where the file may not mean what it says.
  std::vector<std::string> doubts;
  /// How many of x, y and z the file has.
  std::size_t axes = 1;
};

struct TraceBounds {
  std::optional<Coord> size;
  /// Whether the coordinates may leave `size`.
  bool open = false;
};

/// Each function reads the file of that name, or throws InputError.
struct Inputs {
  std::function<std::string(const std::string&)> text;
  std::function<Trace(const std::string&, const TraceBounds&)> trace;
  std::function<NumberArray(const std::string&)> array;
  std::function<KernelLaunch(const std::string&)> launch;
  /// If the recording will be saved: the size beyond which it could not be read again.
  std::optional<std::size_t> most_recording_bytes{};
  /// If the user has asked for code with `--emit`, this takes it.
  std::function<void(std::string)> emit{};
  Log log = [](Severity, const std::string&) {};
};

}  // namespace texprobe
