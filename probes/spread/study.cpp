#include <algorithm>

#include "probes/core/experiment/route.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::spread {
namespace {

/// Spreads double up to here and then quadruple, since every lane has long had its own line.
constexpr std::uint32_t finely_up_to = 1024;

/// At this spread, lanes lie 32,768 texels apart.
constexpr std::uint32_t widest_spread = 1U << 20U;

/// In an image, a characterization stops here. Wider ones each need an array of their own shape.
/// Misaligned warps stop here too, since lanes that far apart share nothing wherever they start.
constexpr std::uint32_t widest_characterized_image_spread = 4096;

/// The usual spreads stop before an image grows beyond this.
constexpr std::uint64_t most_image_bytes = gib;

/// The window's edge is narrowed to an eighth of its width.
constexpr int edge_bisections = 3;

bool fits(const Chase& e, const Device& device) {
  const Route route{e};
  const Coord limit = device.max_extent(e.path, e.texel_bytes);
  return route.extent(0) <= limit[0] && route.extent(1) <= limit[1] &&
         route.extent(2) <= limit[2] &&
         route.extent(0) * route.extent(1) * route.extent(2) * e.texel_bytes <= most_image_bytes;
}

std::vector<std::uint32_t> usual_spreads(const Chase& placement, Axis axis, std::uint32_t warps,
                                         bool characterizing, const Campaign& campaign) {
  // The wider ones are optional, since a characterization has none.
  const bool brief =
      characterizing || !campaign.can_measure(spread_out(
                            placement, 4 * widest_characterized_image_spread, axis, warps));
  const bool narrow = (brief && axes_of(placement.path) > 1) || placement.offset != 0;
  const std::uint32_t widest = narrow ? widest_characterized_image_spread : widest_spread;
  std::vector<std::uint32_t> spreads;
  for (std::uint32_t spread = 1; spread <= widest; spread *= spread < finely_up_to ? 2 : 4) {
    if (spread > warp_lanes && !fits(spread_out(placement, spread, axis, 1), campaign.device()))
      break;
    spreads.push_back(spread);
  }
  return spreads;
}

Runs runs_at(const Campaign& campaign, const Chase& placement) {
  return filter(spread_runs(campaign.recording(), subject_of(placement)), [&](const Run& run) {
    const Chase& e = run.chase();
    return e.level == placement.level && e.footprint_bytes == placement.footprint_bytes &&
           e.carveout_bytes == placement.carveout_bytes &&
           (e.offset == placement.offset || is_contiguous(run));
  });
}

/// The widest spread tried that lies within a window, and the next.
struct Edge {
  Axis axis;
  std::uint32_t warps;
  std::uint32_t inside;
  std::uint32_t beyond;
};

std::vector<Edge> edges_at(const Campaign& campaign, const Chase& placement) {
  const Runs runs = runs_at(campaign, placement);
  std::vector<Edge> edges;
  for (const Estimate& window :
       windows_among(campaign.recording(), subject_of(placement), runs, Chance::ignored)) {
    Edge edge{key::axis.of(window), key::warps.of(window),
              static_cast<std::uint32_t>(count_in(window.value)), UINT32_MAX};
    for (const RunRef& ref : runs.quiet) {
      const Chase& e = ref.chase();
      if (e.axis == edge.axis && e.warps == edge.warps && e.spread > edge.inside &&
          e.offset == placement.offset)
        edge.beyond = std::min(edge.beyond, e.spread);
    }
    if (edge.inside != 0 && edge.beyond != UINT32_MAX) edges.push_back(edge);
  }
  return edges;
}

/// The spreads halfway across each edge.
std::vector<Chase> bisect(const Chase& placement, const std::vector<Edge>& edges) {
  std::vector<Chase> batch;
  for (const auto& [axis, warps, inside, beyond] : edges)
    if (beyond > inside + 1)
      batch.push_back(spread_out(
          placement, beyond > 2 * inside ? 2 * inside : (inside + beyond) / 2, axis, warps));
  return batch;
}

/// Each warp's own histogram stays only for the contiguous warp, and for a narrow and a wide spread
/// of each window that ends.
void pool_most_runs(Campaign& campaign, const Chase& placement, std::size_t first_run) {
  const Recording& recording = campaign.recording();
  std::vector<RunRef> kept;
  for (const Estimate& window : windows_among(recording, subject_of(placement),
                                              runs_at(campaign, placement), Chance::allowed_for)) {
    append(kept, narrow_and_wide(recording, window));
  }
  for (std::size_t i = first_run; i < recording.runs.size(); ++i) {
    const Run& run = recording.runs[i];
    const bool wanted = std::ranges::count(kept, i, &RunRef::index) > 0;
    if (!is_contiguous(run) && (!wanted || run.measurement.histograms.size() == 1))
      campaign.pool(i);
  }
}

Sweep sweep_of(const Chase& e) { return e.offset == 0 ? spread_sweep : offset_sweep; }

/// Adds to `batch` the spreads along each axis for the offset of `placement`, and finds the edges.
void find_windows(Campaign& campaign, const Axes& axes, const Chase& placement,
                  const std::vector<std::uint32_t>& occupancies, std::vector<Chase> batch) {
  for (const Axis axis : directions_of(axes, all_of<Axis>(), placement.path)) {
    for (const std::uint32_t spread : axes.of(
             setting::spread,
             usual_spreads(placement, axis, occupancies.front(), axes.characterizing, campaign))) {
      for (const std::uint32_t warps : occupancies)
        batch.push_back(spread_out(placement, spread, axis, warps));
    }
  }
  const std::size_t first_run = campaign.recording().runs.size();
  campaign.measure(sweep_of(placement), batch);
  for (int i = 0; i < edge_bisections && !axes.has(setting::spread); ++i)
    campaign.measure(sweep_of(placement), bisect(placement, edges_at(campaign, placement)));
  if (axes.characterizing) pool_most_runs(campaign, placement, first_run);
}

/// Unless the user chose, a search for windows also tries warps that start anywhere. A
/// characterization does so only where most kernels run.
std::vector<std::uint32_t> offsets_for(const Campaign& campaign, const Axes& axes, Chase placement,
                                       const std::vector<std::uint32_t>& occupancies) {
  placement.offset = any_offset;
  const auto answered = [&](std::uint32_t warps) {
    return campaign.can_measure(spread_out(placement, 1, Axis::x, warps));
  };
  const bool both = !axes.has(setting::spread) && campaign.may_search() &&
                    (!axes.characterizing || placement.level == Level::l2) &&
                    std::ranges::all_of(occupancies, answered);
  return axes.of(setting::offset, both ? std::vector{0U, any_offset} : std::vector{0U});
}

void study_windows(Campaign& campaign, const Axes& axes) {
  const std::vector<std::uint32_t> occupancies =
      warps_of(axes, axes.characterizing ? std::vector{1U, 8U, 32U, Amount::max} : std::vector{32U},
               campaign.source());
  const std::vector<std::uint32_t> misaligned = warps_of(axes, {32}, campaign.source());
  for (Chase placement : placements_of(
           campaign, axes, axes.characterizing ? all_of<Level>() : std::vector{Level::l2})) {
    // One contiguous warp shows which level answers, and the others are the yardsticks.
    std::vector<Chase> yardsticks{spread_out(placement, warp_lanes, Axis::x, 1)};
    check_chase(yardsticks.front(), &campaign.device());
    for (const std::uint32_t warps : occupancies)
      yardsticks.push_back(spread_out(placement, warp_lanes, Axis::x, warps));
    for (const std::uint32_t offset : offsets_for(campaign, axes, placement, misaligned)) {
      placement.offset = offset;
      if (offset == 0) {
        find_windows(campaign, axes, placement, occupancies, yardsticks);
        continue;
      }
      campaign.measure(spread_sweep, yardsticks);
      find_windows(campaign, axes, placement, misaligned, {});
    }
  }
}

void study_spread(Campaign& campaign, const Axes& axes) {
  std::vector<Path> cached = axes.of(setting::path);
  const bool shared = std::erase(cached, Path::shared) > 0;
  if (!shared || !cached.empty()) study_windows(campaign, axes.with(setting::path, cached));
  if (shared) measure_banks(campaign, axes);
}

double parse_tolerance(const std::string& text) {
  const double tolerance = detail::read_number<double>(text).value_or(0);
  if (!(tolerance > 1) || tolerance > 1000)
    throw InputError("'" + text + "' is not a factor above 1 and up to 1000");
  return tolerance;
}

}  // namespace

AnalysisOption tolerance_option() {
  return {{"tolerance", "FACTOR",
           "the locality window ends at this multiple of a contiguous warp's cost (default 1.5, or "
           "the recording's own)"},
          &AnalysisOptions::tolerance,
          parse_tolerance};
}

Study study() {
  return {.question = "How wide is the locality window?",
          .example = "--path pitch2d,array2d --axis y --warps 32",
          .settings = {setting::spread, setting::axis, setting::warps, setting::level,
                       setting::footprint, setting::carveout, setting::offset},
          .run = study_spread,
          .characterized_paths = all_of<Path>(),
          .tables = {Path::shared},
          .analysis_options = {tolerance_option()}};
}

}  // namespace texprobe::spread
