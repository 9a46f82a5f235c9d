#include <algorithm>
#include <bit>

#include "probes/line/line.hpp"
#include "probes/reuse/reuse.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::reuse {
namespace {

/// Distances grow until the warps between them keep this many lines in use: several L1s' worth.
constexpr std::uint32_t most_lines_in_use = 16384;

/// One warp's two passes over more lines than this would outlast a shared GPU's time slice.
constexpr std::uint32_t furthest_distance = 2048;

/// Each warp comes back to at least this many texels.
constexpr std::uint32_t least_rereads = 256;

void study_reuse(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject : subjects_of(axes, {Path::tex1d})) {
    Chase e = campaign.on(subject);
    e.stride = line::measure(campaign, subject);
    // The second read is of the next texel in the sector. The analysis checks that it is in it.
    const std::uint32_t link = link_texels(subject.texel_bytes);
    const Coord sector = sector::measure(campaign, subject).value_or(Coord{});
    const auto wide = static_cast<std::size_t>(
        std::ranges::find_if(sector, [](std::uint32_t texels) { return texels > 1; }) -
        sector.begin());
    const std::size_t axis = wide == sector.size() ? 0 : wide;
    e.partner[axis] = axis == 0 ? link : 1;
    e.stride[axis] = std::max(e.stride[axis], 2 * e.partner[axis]);
    e.walk = Walk::random;
    e.level = Level::l2;
    if (axes.characterizing) e.keep = Keep::pooled;

    std::vector<Chase> batch;
    for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
      e.carveout_bytes = carveout;
      for (const std::uint32_t warps : warps_of(axes, {1, 8, 32, Amount::max}, campaign.source())) {
        e.warps = warps;
        for (e.partner_lag = 2;
             e.partner_lag <= std::min(furthest_distance, most_lines_in_use / warps);
             e.partner_lag *= 4) {
          const std::uint32_t rereads = std::max(least_rereads, e.partner_lag);
          e.places = rereads * warps;
          e.footprint_bytes = std::bit_ceil(std::uint64_t{e.places}) * place_bytes(e);
          e.timed_fetches = 2 * rereads;
          batch.push_back(e);
        }
      }
    }
    campaign.measure(reuse_sweep, batch);
  }
}

}  // namespace

Study study() {
  return {"Do a lane's nearby reads still hit as more warps compete?",
          "--path array2d --warps 1,16,max",
          {setting::warps, setting::carveout},
          study_reuse,
          {Path::tex1d}};
}

}  // namespace texprobe::reuse
