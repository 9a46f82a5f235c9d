#pragma once

#include <cstdint>
#include <string>

#include "runs.hpp"
#include "statistics.hpp"
#include "texprobe/findings.hpp"

/// The few ways in which an estimator concludes.
namespace texprobe::analysis {

inline Value number(std::uint64_t whole) { return static_cast<double>(whole); }

/// An estimate of `name` for `subject` that has no verdict yet.
Estimate about(std::string name, const Subject& subject, std::string unit,
               const Labels& given = {});

/// Adds positions, or those of the quiet `runs`, to the evidence, which stays sorted.
void cite(Estimate& estimate, const std::vector<std::size_t>& positions);
void cite(Estimate& estimate, const Runs& runs);

/// Cites the `evidence` of each of a curve's `points`.
void cite_points(Estimate& estimate, const auto& points) {
  std::vector<std::size_t> positions;
  for (const auto& point : points)
    positions.insert(positions.end(), point.evidence.begin(), point.evidence.end());
  cite(estimate, positions);
}

Estimate found(Estimate estimate, double value, Interval interval);
Estimate found(Estimate estimate, const Coord& shape);

/// The value is `count` in `trials`, which are more than none.
Estimate with_share(Estimate estimate, std::uint64_t count, std::uint64_t trials);

/// The value is at least `value`. `high` is nothing if no upper bound is known.
Estimate at_least(Estimate estimate, double value, double low, Value high, std::string reason);

Estimate undetermined(Estimate estimate, std::string reason);

/// For an estimate that needs the runs that are `lost`.
Estimate disturbed(Estimate estimate, const std::vector<RunRef>& lost);

/// For an estimate that needs `premise`, which is not `ok`. It inherits a `disturbed` status.
Estimate lacking(Estimate estimate, const Estimate& premise);

/// "12.5", for use in a reason.
std::string figure(double value);

}  // namespace texprobe::analysis
