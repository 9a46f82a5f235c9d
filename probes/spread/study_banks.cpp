#include "probes/spread/spread.hpp"

namespace texprobe::spread {

void measure_banks(Campaign& campaign, const Axes& axes) {
  for (const Setting& s : std::initializer_list<Setting>{
           setting::axis, setting::level, setting::footprint, setting::carveout, setting::offset})
    demand(!axes.has(s), "--path shared has no --" + std::string{s.option});
  // Powers of two make ever more lanes meet in a bank, and the last stride is the usual cure.
  std::vector<std::uint32_t> usual_spreads{1, 2, 4, 8, 16, 32, 33};
  for (std::uint32_t& stride : usual_spreads) stride *= warp_lanes;
  for (const Subject& subject : subjects_of(axes.with(setting::path, {}), {Path::shared})) {
    measure_references(campaign, subject);
    Chase table = campaign.on(subject);
    table.footprint_bytes = chased_table_bytes(Path::shared);
    if (axes.characterizing) table.keep = Keep::pooled;
    std::vector<Chase> batch;
    for (const std::uint32_t warps : warps_of(axes, {32}, campaign.source())) {
      batch.push_back(spread_out(table, warp_lanes, Axis::x, warps));
      for (const std::uint32_t spread : axes.of(setting::spread, usual_spreads))
        batch.push_back(spread_out(table, spread, Axis::x, warps));
    }
    campaign.measure(spread_sweep, batch);
  }
}

}  // namespace texprobe::spread
