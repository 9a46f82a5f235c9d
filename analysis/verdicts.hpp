#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/quantities.hpp"
#include "analysis/statistics.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

/// The few ways in which an estimator concludes.
namespace texprobe {

/// An estimate that has no verdict yet.
Estimate new_estimate(const Quantity& quantity, Labels given = {});

/// The same for `subject`, with a value for each key of `quantity`.
template <class... T>
Estimate new_estimate(const KeyedQuantity<T...>& quantity, const Subject& subject,
                      const std::type_identity_t<T>&... values) {
  // NOLINTNEXTLINE(misc-const-correctness): it counts if there are keys.
  [[maybe_unused]] std::size_t i = 0;
  return new_estimate(quantity,
                      Labels{key::path(subject.path), key::texel_bytes(subject.texel_bytes),
                             Key<T>{quantity.keys[i++]}(values)...});
}

/// `estimate` under the name and unit of `quantity`.
Estimate renamed(Estimate estimate, const Quantity& quantity);

/// Adds positions to the evidence, which stays sorted.
void cite(Estimate& estimate, const std::vector<std::size_t>& positions);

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

/// For an estimate whose runs other work on the GPU has spoilt.
Estimate disturbed(Estimate estimate, std::string reason);

/// For an estimate that is void because a check of the device found this `fault`.
Estimate spoilt_by(Estimate estimate, const std::string& fault);

/// For an estimate that needs `premise`, which is not `ok`. It inherits a `disturbed` status.
Estimate inherit_failure(Estimate estimate, const Estimate& premise);

/// "12.5", for use in a reason.
inline std::string in_tenths(double value) { return number_text(rounded(value, 1)); }

/// The shape in `estimate`, if it has one.
std::optional<Coord> shape_in(const std::optional<Estimate>& estimate);

/// Whether `gain`, a ratio of two speeds, is surely large enough to be worth changing a kernel for.
bool is_worthwhile(const Estimate& gain);

/// The same for the ratio of `better` to `worse`.
bool is_worthwhile(const Estimate& better, const Estimate& worse);

}  // namespace texprobe
