#include <map>

#include "probes/line/line.hpp"

namespace texprobe::line {
namespace {

std::string line_answer(const Findings& findings) {
  return sentence(pick(findings, quantity::l1_line), "The line",
                  "A line, which is evicted as one, holds {}");
}

/// Adds a row for each texel of `line`, or else of `sector`, from the row `top` down, with the
/// slices one under the other. Returns the next free row.
double add_texels(Panel& panel, const std::string& paths, const Coord& sector, const Coord& line,
                  double top) {
  panel.marks.push_back({paths, top++});
  for (std::uint32_t z = 0; z < line[2]; ++z, top += 0.25) {
    for (std::uint32_t y = 0; y < line[1]; ++y, ++top) {
      for (std::uint32_t x = 0; x < line[0]; ++x) {
        const char* part =
            x < sector[0] && y < sector[1] && z < sector[2] ? "its sector" : "its line";
        panel.data.push_back(
            {paths, 1.0 * x, 1.0 * y, 1.0 * z, top, x + y + z == 0 ? "the texel fetched" : part});
      }
    }
  }
  return top + 0.5;
}

Chart shapes_chart(const Results& results) {
  // By texel size, sector and line, the paths that have them.
  std::map<std::tuple<std::uint32_t, Coord, Coord>, Picked> layouts;
  for (const Estimate* const sector : pick_ok(results.findings, quantity::l1_sector)) {
    const Estimate* const line = ok_estimate(results.findings, quantity::l1_line, sector->given);
    const Coord inner = std::get<Coord>(sector->value);
    const Coord outer = line == nullptr ? inner : std::get<Coord>(line->value);
    // No cache has a line of this many texels, and no page could draw one.
    if (volume(outer) <= 4096)
      layouts[{key::texel_bytes.of(*sector), inner, outer}].push_back(sector);
  }
  // A characterization finds most lines only on its way to a capacity.
  const bool by_size = !pick(results.findings, quantity::l1_capacity).empty();
  Chart chart{"shapes", {"paths", "x", "y", "z", "row", "part"}, {"paths", "row"}};
  std::map<std::uint32_t, double> tops;
  for (const auto& [layout, sectors] : layouts) {
    const auto& [texel_bytes, sector, line] = layout;
    const std::string label = fmt::format("{}-byte texels", texel_bytes);
    for (const Estimate* const e : sectors) {
      Panel& panel = chart.panel(label, e->given);
      if (by_size) std::tie(panel.probe, panel.flags) = std::pair{"size", "--all"};
    }
    const std::string paths =
        joined(sectors, [](const Estimate* e) { return given_text(*e, key::path); });
    tops[texel_bytes] = add_texels(chart.panel(label, {}), paths, sector, line, tops[texel_bytes]);
  }
  return chart;
}

std::vector<Sheet> measurements(const Results& results) {
  // The stride only makes room for the partner.
  return {run_table(results, quiet_points(results, {line_sweep}), key::stride.name)};
}

}  // namespace

View view() {
  return {.section = "Sectors and lines",
          .answer = line_answer,
          .charts = {shapes_chart},
          .measurements = measurements};
}

}  // namespace texprobe::line
