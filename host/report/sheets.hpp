#pragma once

#include <string>
#include <vector>

#include "texprobe/findings.hpp"
#include "text.hpp"

/// Estimates set out as tables.
namespace texprobe::report {

struct Sheet {
  /// The estimates' name.
  std::string name;
  /// What the cells are, and what they all have in common.
  std::string title;
  Table table;
  /// Why cells have no value.
  std::vector<std::string> reasons;
};

/// A row for each of `estimates`, which are more than none, with its interval.
Sheet estimates_sheet(const std::vector<Estimate>& estimates);

/// The whole-GPU probes' estimates, with one axis across. They are taken out of `estimates`.
std::vector<Sheet> take_sheets(std::vector<Estimate>& estimates);

std::string sheet_text(const Sheet& sheet);

}  // namespace texprobe::report
