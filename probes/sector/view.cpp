#include "probes/sector/sector.hpp"

namespace texprobe::sector {
namespace {

std::string sector_answer(const Findings& findings) {
  return sentence(pick(findings, quantity::l1_sector), "The sector", "One miss brings in {}");
}

Sheet map_plot(const Results& results, std::vector<Point> points) {
  const std::optional<SectorMap> map =
      sector_map(*results.indexed, subject_of(results.recording.runs[points.front().index]));
  if (!map) return {"", "", {}, {"Its hits cannot be told from its misses."}};
  Sheet sheet;
  sheet.verbatim = std::string{"  O fetched cold, # then a hit, . a miss\n  x across, y down"} +
                   (map->box[2] > 1 ? ", z side by side\n" : "\n");
  for (std::uint32_t y = 0; y < map->box[1]; ++y) {
    std::string row;
    for (std::uint32_t z = 0; z < map->box[2]; ++z) {
      row += "  ";
      for (std::uint32_t x = 0; x < map->box[0]; ++x)
        row += map->hits[map->index_of({x, y, z})] ? '#' : '.';
    }
    if (y == 0) row[2] = 'O';
    sheet.verbatim += row + "\n";
  }
  return sheet;
}

std::vector<Sheet> maps(const Results& results) {
  return drawn(results, plots_of(results, sector_map_sweep, subject_title), map_plot);
}

}  // namespace

View view() {
  return {.section = "Sectors and lines",
          .answer = sector_answer,
          .sheets = maps,
          .measurements = maps};
}

}  // namespace texprobe::sector
