#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "texprobe/detail/names.hpp"
#include "texprobe/detail/path.hpp"
#include "texprobe/source.hpp"

namespace texprobe {

enum class Status : std::uint8_t { ok, lower_bound, undetermined, disturbed };
constexpr auto names_of(Status /*tag*/) {
  return named("status", "ok", "lower-bound", "undetermined", "disturbed");
}

/// Nothing, a number, a shape or a name.
using Value = std::variant<std::monostate, double, Coord, std::string>;

/// Named values, in the order in which they are shown.
using Labels = std::vector<std::pair<std::string, Value>>;

/// The value called `name`, or nothing.
inline Value label(const Labels& labels, std::string_view name) {
  for (const auto& [key, value] : labels)
    if (key == name) return value;
  return {};
}

struct Estimate {
  std::string name;
  /// The conditions under which it holds: path, texel size, and so on.
  Labels given;
  Status status = Status::undetermined;
  /// Nothing if the status is `undetermined` or `disturbed`.
  Value value;
  /// They bound the value at 95%. A lower bound may have no `high`.
  Value low;
  Value high;
  std::string unit;
  /// Why the status is not `ok`.
  std::string reason;
  /// Figures that were found on the way, such as a cross-check or the fit of each candidate.
  Labels details;
  /// Positions in the recording's runs, or in its curve.
  std::vector<std::size_t> evidence;
  /// If it has no value because another estimate has none: the name of that one.
  std::string rests_on{};
  /// If it has no value because a check of the device failed: what was wrong.
  std::string failed_check{};
  /// The work that was timed, where `given` does not identify it, such as a kernel's checksum. Each
  /// name is a noun for the reader of a comparison.
  Labels workload{};

  bool operator==(const Estimate&) const = default;
};

/// Whether `estimate` is called `name` and has all of `given`.
inline bool matches(const Estimate& estimate, std::string_view name, const Labels& given = {}) {
  return estimate.name == name && std::ranges::all_of(given, [&](const auto& wanted) {
           return label(estimate.given, wanted.first) == wanted.second;
         });
}

using Estimates = std::vector<Estimate>;

struct Findings {
  Source source;
  Estimates estimates;
  std::vector<std::string> warnings;

  bool operator==(const Findings&) const = default;
};

/// The value of the first estimate that `matches`. Throws RunError, with the reason, unless that
/// is a number whose status is `ok`.
double number_of(const Findings& findings, std::string_view name, const Labels& given = {});

}  // namespace texprobe
