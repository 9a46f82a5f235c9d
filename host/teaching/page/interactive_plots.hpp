#pragma once

#include <nlohmann/json.hpp>

#include "host/teaching/page/command_runner.hpp"

namespace texprobe::page {

/// The controls of the page's tab "Bench". With a `spread` of 0, one lane walks in steps of
/// `stride_bytes`. Otherwise whole warps read, and the stride is ignored.
struct PlotControls {
  Path path = Path::tex1d;
  std::uint64_t footprint_bytes = 0;
  std::uint32_t stride_bytes = 0;
  std::uint32_t spread = 0;
  Axis axis = Axis::x;
  std::uint32_t warps = 1;
};

/// The data that the tab "Bench" plots, measured on the twin or on a mystery cache.
class InteractivePlots {
 public:
  explicit InteractivePlots(const CommandRunner& runner) : runner_{&runner} {}

  /// `here` has the readings and histograms at `controls`, and `curve` the readings along the
  /// footprint or the spread, each with the command that prints them. The curve passes through
  /// `here`. `picture` shows the twin's L1.
  nlohmann::json data_for(const PlotControls& controls, const std::optional<lab::Mystery>& mystery);

 private:
  const CommandRunner* runner_;
  /// The last curve, and the command and cache that gave it. Moving along a curve reuses it.
  std::string last_curve_of_;
  nlohmann::json last_curve_;
};

}  // namespace texprobe::page
