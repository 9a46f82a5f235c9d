#include "analysis/compare/likeness.hpp"
#include "analysis/verdicts.hpp"

namespace texprobe {

namespace {

/// An interval whose ends are further apart than this factor fits two cards, such as those with 192
/// and 256 KiB of L1. L2's is wider on every card, since it allows for where the pages lie.
constexpr double widest_interval = 1.25;
constexpr double widest_l2_capacity = 1.5;

}  // namespace

bool is_coarse(const Comparison::Cell& cell) {
  if (!cell.estimate || !std::holds_alternative<double>(cell.estimate->value)) return false;
  const Estimate& e = *cell.estimate;
  const double widest = matches(e, quantity::l2_capacity) ? widest_l2_capacity : widest_interval;
  return e.status != Status::ok || number_in(e.high) > widest * number_in(e.low);
}

Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row) {
  if (row.differs()) return Likeness::differing;
  if (!row.decided()) return Likeness::undecided;
  for (std::size_t i = 0; i < row.cells.size(); ++i)
    if (row.cells[i].estimate && comparison.recordings[i].source.kind == SourceKind::imported &&
        std::ranges::any_of(row.cells, is_coarse))
      return Likeness::coarse;
  return Likeness::agreeing;
}

}  // namespace texprobe
