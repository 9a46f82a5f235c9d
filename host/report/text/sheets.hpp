#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results.hpp"
#include "texprobe/comparison.hpp"
#include "text.hpp"

/// Estimates and comparisons set out as tables.
namespace texprobe::report {

struct Sheet {
  /// The estimates' name.
  std::string name;
  /// What the cells are, and what they all have in common.
  std::string title;
  Table table;
  /// Why cells have no value.
  std::vector<std::string> reasons{};
};

/// A row for each of `estimates`, which are more than none, with its interval.
Sheet estimates_sheet(const Estimates& estimates);

/// The same, with a sheet for each name.
std::vector<Sheet> sheets_by_name(const Estimates& estimates);

/// A table of the estimates called `name` that have `fixed`, with a column for each value of
/// `across`.
struct Pivot {
  std::string_view name;
  std::string cells;
  std::string across;
  Labels fixed{};
  /// It takes only the estimates that have this key, if one is named.
  std::string needs{};
};

/// Takes the estimates of each pivot in turn out of `estimates`.
std::vector<Sheet> take_sheets(const std::vector<Pivot>& pivots, Estimates& estimates);

/// One line that says what is not measured, or nothing.
std::string banner_of(const Source& source);
std::string banner_of(const Comparison& comparison);

Table legend_of(const Comparison& comparison);

/// `coarse` is for a row with a curve, whose intervals meet but are too wide to show a likeness.
enum class Likeness : std::uint8_t { differing, agreeing, coarse, undecided };

Likeness likeness_of(const Comparison& comparison, const Comparison::Row& row);

/// The rows of that kind, with a * on each cell that differs.
Table side_by_side(const Comparison& comparison, Likeness likeness);

/// For each topic, what differs and by how much, and what agrees.
Sheet summary_of(const Comparison& comparison);

/// What was compared, and with which margin.
std::string scope_text(const Comparison& comparison);

/// A recording's GPU, or its own name if another has the same GPU.
std::string short_name(const Comparison& comparison, std::size_t recording);

std::vector<std::string> warnings_of(const Comparison& comparison);

/// Whether a card is like another tool's curve.
struct CurveVerdict {
  std::string headline;
  std::string sentence;
};

/// Nothing unless one recording and one curve are compared.
std::optional<CurveVerdict> curve_verdict(const Comparison& comparison);

/// For each curve, how its timer and conditions differ from the others'.
std::vector<std::string> methods_of(const Comparison& comparison);

/// One sentence with the counts.
std::string verdict_text(const Comparison& comparison);

}  // namespace texprobe::report
