#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "probes/core/view/text.hpp"

namespace texprobe {

/// Each has a value for each of a chart's columns.
using Rows = std::vector<std::vector<Value>>;

/// One of the things that a chart can show.
struct Panel {
  std::string label;
  /// The conditions of all that it draws. The command that measures it again follows from them.
  Labels drawn{};
  /// The probe that measures it, if that is not the chart's own, and any flags that it needs.
  std::string probe{};
  std::string flags{};
  /// If the view gives none, the report works it out.
  std::string command{};
  Rows data{};
  /// The estimates that are drawn over the data.
  Rows marks{};
  /// It draws a single run, so `drawn` leaves no condition open.
  bool one_run = false;
};

struct Chart {
  /// NAME.vl.json, in the probe's folder, has its title, its caption and its Vega-Lite encoding.
  std::string name;
  /// The names under which that file, and a saved CSV, have the values of `data` and of `marks`.
  std::vector<std::string> columns;
  std::vector<std::string> mark_columns{};
  /// The panel that draws the most of these conditions is shown first.
  Labels preferred{};
  /// If there are many panels: the conditions that each get a control, in place of one long list.
  std::vector<std::string> controls{};
  std::vector<Panel> panels{};
  /// Added to the caption.
  std::string note{};

  /// The panel that has `label`, which is added if it is new. It now also draws `given`.
  Panel& panel(const std::string& label, const Labels& given);

  /// Drops the panels without data, and moves the preferred one to the front.
  void finish();
};

/// A row of a chart of bars or lines with intervals.
inline void add_interval(Panel& panel, const Value& group, const Value& series, const Estimate& e) {
  panel.data.push_back({group, series, e.value, e.low, e.high});
}

/// `bytes` as a chart's axis has them.
inline double in_kib(double bytes) { return std::round(bytes / kib * 1000) / 1000; }
inline double in_kib(std::uint64_t bytes) { return in_kib(static_cast<double>(bytes)); }

}  // namespace texprobe
