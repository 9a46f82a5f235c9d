#pragma once

#include <string>
#include <vector>

#include "probes/core/view/text.hpp"

/// Estimates and measurements set out as tables.
namespace texprobe {

/// A row's bar, and the answer that is marked beside it, if any.
struct Bar {
  double length = 0;
  std::string mark{};
};

struct Sheet {
  /// The estimates' name.
  std::string name;
  /// What the cells are, and what they all have in common.
  std::string title;
  Table table;
  /// Why cells have no value.
  std::vector<std::string> reasons{};
  /// None, or one for each row below the header.
  std::vector<Bar> bars{};
  /// Lines that follow the table as they are, such as code. They hold no text of a user's.
  std::string verbatim{};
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

/// A row of a summary: `cells`, and then the first estimate of each name and conditions, so that of
/// the smallest carve-out. It is left out if there is none.
void add_summary_row(Table& table, std::vector<std::string> cells, const Findings& findings,
                     const std::vector<std::pair<std::string_view, Labels>>& wanted);

}  // namespace texprobe
