#pragma once

#include <string>
#include <vector>

#include "texprobe/findings.hpp"
#include "text.hpp"

/// The estimates of the whole-GPU probes, set out as tables with one axis across.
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

/// The sheets for those of `estimates` that have one, which are taken out of it.
std::vector<Sheet> take_sheets(std::vector<Estimate>& estimates);

std::string sheet_text(const Sheet& sheet);

}  // namespace texprobe::report
