#include "analysis/compare/likeness.hpp"

#include <cmath>
#include <functional>

#include "analysis/verdicts.hpp"

namespace texprobe {

namespace {

/// An interval whose ends are further apart than this factor fits two cards, such as those with 192
/// and 256 KiB of L1. L2's is wider on every card, since it allows for where the pages lie.
constexpr double widest_interval = 1.25;
constexpr double widest_l2_capacity = 1.5;

/// Values that are further apart than this would matter to a programmer. If their intervals still
/// meet, that shows only that the intervals are wide.
constexpr double most_alike_distance = 0.1;

bool has_value(const Comparison::Cell& cell) {
  return cell.estimate && cell.estimate->value != Value{};
}

/// How far the value of `cell` is from the reference's, as a share of the smaller of the two.
/// Shares are subtracted as they are, and what is no number has no distance.
double distance_of(const Comparison::Row& row, const Comparison::Cell& cell) {
  const Comparison::Cell* const reference = reference_of(row);
  if (reference == nullptr || !reference->estimate || !cell.estimate) return 0;
  const double* const ours = std::get_if<double>(&cell.estimate->value);
  const double* const theirs = std::get_if<double>(&reference->estimate->value);
  if (ours == nullptr || theirs == nullptr || *ours == *theirs) return 0;
  return std::abs(*ours - *theirs) /
         (cell.estimate->unit == "share" ? 1 : std::min(std::abs(*ours), std::abs(*theirs)));
}

}  // namespace

bool is_coarse(const Comparison::Cell& cell) {
  if (!cell.estimate || !std::holds_alternative<double>(cell.estimate->value)) return false;
  const Estimate& e = *cell.estimate;
  const double widest = matches(e, quantity::l2_capacity) ? widest_l2_capacity : widest_interval;
  const double low = number_in(e.low);
  return e.status != Status::ok ||
         number_in(e.high) - low > (widest - 1) * (e.unit == "share" ? 1 : std::abs(low));
}

const Comparison::Cell* reference_of(const Comparison::Row& row) {
  const auto first = std::ranges::find_if(row.cells, has_value);
  return first == row.cells.end() ? nullptr : &*first;
}

Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row,
                     std::size_t recording) {
  const Comparison::Cell& cell = row.cells[recording];
  const Comparison::Cell* const reference = reference_of(row);
  if (cell.differs) return Likeness::differing;
  if (!has_value(cell) || &cell == reference) return Likeness::undecided;
  // Another tool has its own timer and its own steps between sizes, so its values lie further off.
  const auto is_curve = [&](const Comparison::Cell* of) {
    return comparison.recordings[static_cast<std::size_t>(of - row.cells.data())].source.kind ==
           SourceKind::imported;
  };
  const bool distant =
      !is_curve(&cell) && !is_curve(reference) &&
      distance_of(row, cell) > std::max(most_alike_distance, comparison.options.margin.value_or(0));
  return distant || is_coarse(cell) || is_coarse(*reference) ? Likeness::coarse
                                                             : Likeness::agreeing;
}

Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row) {
  if (row.differs()) return Likeness::differing;
  if (!row.decided()) return Likeness::undecided;
  for (std::size_t i = 0; i < row.cells.size(); ++i)
    if (likeness_of(comparison, row, i) == Likeness::coarse) return Likeness::coarse;
  return Likeness::agreeing;
}

std::vector<const Comparison::Row*> rows_of(const Comparison& comparison, Likeness likeness) {
  std::vector<const Comparison::Row*> rows;
  for (const Comparison::Row& row : comparison.rows)
    if (likeness_of(comparison, row) == likeness) rows.push_back(&row);
  if (likeness == Likeness::differing)
    std::ranges::stable_sort(rows, std::greater{}, [](const Comparison::Row* row) {
      return distance_of(*row, furthest_of(*row));
    });
  return rows;
}

const Comparison::Cell& furthest_of(const Comparison::Row& row) {
  return *std::ranges::max_element(row.cells, {}, [&](const Comparison::Cell& cell) {
    return cell.differs ? distance_of(row, cell) : -1;
  });
}

}  // namespace texprobe
