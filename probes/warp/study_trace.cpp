// Times a user's warps, and then the order of lanes and the pitch that the rule finds cheapest.

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "analysis/random.hpp"
#include "probes/warp/tile.hpp"
#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// Changes are ranked on about this many of the warps.
constexpr double sampled_warps = 96;

/// Paddings go up to this, beyond which the pattern of a linear image's banks repeats or is random.
constexpr std::uint32_t most_padding_bytes = 512;

/// A pitch that is a multiple of this keeps other reads of the image coalesced.
constexpr std::uint32_t aligned_row_bytes = 128;

void measure_warps(Campaign& campaign, const Placings& base, std::span<const Placing> warps) {
  std::vector<Placings> batch;
  for (std::uint32_t first = 0; first < warps.size(); first += most_traced_warps) {
    Placings& e = batch.emplace_back(base);
    e.first = first;
    e.count = static_cast<std::uint32_t>(warps.size());
    list_trace(
        e, warps.subspan(first, std::min<std::size_t>(most_traced_warps, warps.size() - first)));
  }
  campaign.measure(traced_sweep, batch);
}

/// A warp that stands for `weight` others.
struct Sampled {
  Placing warp;
  double weight = 1;
};

/// A few dear warps may be all that a change can help, so the chance to be in the sample grows with
/// a warp's cycles above the floor.
std::vector<Sampled> sample_of(const std::vector<Placing>& warps, const Placings& e,
                               const FoundRule& found) {
  const double floor = found.hits->rule.floor;
  std::vector<double> stakes(warps.size());
  std::ranges::transform(warps, stakes.begin(), [&](const Placing& warp) {
    return prediction_for(found, e, warp).cycles - ((1 - notable_saving) * floor);
  });
  const double step = std::accumulate(stakes.begin(), stakes.end(), 0.0) / sampled_warps;
  const Permutation order{static_cast<std::uint32_t>(warps.size()), e.seed};
  std::vector<Sampled> sample;
  double reached = 0.5;
  for (std::uint32_t i = 0; i < warps.size(); ++i) {
    const double chance = std::min(1.0, stakes[order(i)] / step);
    reached += chance;
    if (reached < 1) continue;
    reached -= 1;
    sample.push_back({warps[order(i)], 1 / chance});
  }
  return sample;
}

/// The first of `changes` to `given` that none after it beats by far, if it beats `given`.
std::optional<Placings> cheapest_of(const std::vector<Placings>& changes, const Placings& given,
                                    const std::vector<Sampled>& sample, const FoundRule& found) {
  const auto cost_with = [&](const Placings& e) {
    double sum = 0;
    for (const auto& [warp, weight] : sample)
      sum += weight * prediction_for(found, e, reordered(warp, {e.bit_order, e.sorting})).cycles;
    return sum;
  };
  std::optional<Placings> best;
  double least = cost_with(given);
  for (const Placings& e : changes) {
    // Sorting is work for the kernel, so it must save more.
    const double saving = e.sorting == Sorting::none || !best ? notable_saving : 4 * notable_saving;
    if (const double cost = cost_with(e); cost < (1 - saving) * least) {
      least = cost;
      best = e;
    }
  }
  return best;
}

std::vector<Placings> with_other_orders(const Placings& given) {
  std::vector<Placings> changes;
  for (const auto& [bit_order, sorting] : other_lane_orders()) {
    changes.emplace_back(given).bit_order = bit_order;
    changes.back().sorting = sorting;
  }
  return changes;
}

/// Only on a linear path do the banks follow the pitch.
std::vector<Placings> with_other_pitches(const Placings& given, const Device& device) {
  std::vector<Placings> changes;
  if (!is_linear(given.path) || axes_in(given.extent) == 1) return changes;
  const std::uint64_t most_texels = std::min<std::uint64_t>(
      device.max_extent(given.path, given.texel_bytes)[0], max_workload_bytes / given.texel_bytes);
  for (Placings e = given; e.padding < most_padding_bytes / e.texel_bytes;) {
    ++e.padding;
    ++e.extent[0];
    if (volume(e.extent) <= most_texels) changes.push_back(e);
  }
  // Rows that stay aligned come first.
  std::ranges::stable_sort(changes, std::greater{}, [](const Placings& e) {
    return std::min(std::countr_zero(e.extent[0] * e.texel_bytes),
                    std::countr_zero(aligned_row_bytes));
  });
  return changes;
}

bool has_cudas_centres(const Trace& trace) {
  return std::ranges::all_of(trace.rows, [](const auto& row) {
    return row[0] - std::floor(row[0]) == 0.5 &&
           (row[1] == 0 || row[1] - std::floor(row[1]) == 0.5);
  });
}

void note_doubts(Campaign& campaign, const Trace& trace, const Way& way) {
  for (const std::string& doubt : trace.doubts) campaign.note_limitation(doubt);
  if (way.filter == Filter::point && trace.fractional)
    campaign.note_limitation(
        "without a filter, each lane reads the texel nearest to its coordinates");
  if (way.filter == Filter::linear && !trace.fractional)
    campaign.note_limitation(
        "whole coordinates are the centres of texels, where a filter may read just one; give the "
        "trace its fractions");
}

void study_trace(Campaign& campaign, const Axes& axes, const Trace& trace, bool from_file) {
  const Path usual = std::array{Path::tex1d, Path::array2d, Path::array3d}.at(trace.axes - 1);
  for (const Way& way :
       ways_of(campaign, axes, usual, trace.fractional ? Filter::linear : Filter::point)) {
    const std::vector<Placing> warps = warps_in(trace, filtered_axes(way));
    if (from_file) note_doubts(campaign, trace, way);
    for (const Level level : axes.of(setting::level, {Level::l1})) {
      Placings trial = placings_on(way, campaign.recording());
      trial.extent = trace.extent;
      trial.count = 1;
      check_size(trace.extent, way.subject.texel_bytes);
      list_trace(trial, std::span{warps}.first(1));
      Experiment{trial}.check(&campaign.device());

      const FoundRule found = measure_rules(campaign, {way}, level).at(way);
      Placings e = placings_on(way, campaign.recording(), level, found);
      e.extent = trace.extent;
      measure_warps(campaign, e, warps);
      if (!found.holds(level)) continue;
      const std::vector<Sampled> sample = sample_of(warps, e, found);
      for (const auto& changes : {with_other_orders(e), with_other_pitches(e, campaign.device())})
        if (const auto best = cheapest_of(changes, e, sample, found))
          measure_warps(campaign, *best, warps);
    }
  }
}

}  // namespace

std::vector<Placing> warps_in(const Trace& trace, std::size_t axes_filtered) {
  std::vector<Placing> warps(trace.rows.size() / warp_lanes);
  for (std::size_t i = 0; i < trace.rows.size(); ++i) {
    Spot& spot = warps[i / warp_lanes][i % warp_lanes];
    for (std::size_t axis = 0; axis < spot.texel.size(); ++axis) {
      const std::uint64_t steps = axis < axes_filtered ? weight_steps : 1;
      const double at = std::clamp(trace.rows[i][axis], 0.0, trace.extent[axis] - 1.0);
      const auto whole = static_cast<std::uint64_t>(std::llround(at * static_cast<double>(steps)));
      spot.texel[axis] = static_cast<std::uint32_t>(whole / steps);
      spot.beyond[axis] = static_cast<std::uint32_t>(whole % steps);
    }
  }
  return warps;
}

Plan plan_for_trace(const Request& request, const Axes& axes, const Inputs& inputs) {
  std::optional<Coord> size;
  request.read_into(size, "size", parse_size);
  if (request.has("tile")) {
    const bool may_interpolate = request.has("angle") && !axes.has(setting::filter);
    return [=, tile = trace_of_tile(request, size.value_or(usual_tile_image))](Campaign& campaign) {
      if (may_interpolate)
        campaign.note_limitation(
            "each lane reads its nearest texel; give --filter linear if your kernel interpolates");
      study_trace(campaign, axes, tile, false);
    };
  }
  const std::string name = *request.text("trace");
  const auto trace = std::make_shared<Trace>(inputs.trace(name, {size}));
  if (size) trace->axes = axes_in(*size);
  const std::size_t rows = trace->rows.size();
  demand(!has_cudas_centres(*trace) || axes.of(setting::filter) == std::vector{Filter::linear},
         "every coordinate of " + name +
             " ends in .5, as the centres of texels do in CUDA, but a trace has them at whole "
             "numbers; subtract 0.5, or give --filter linear if the lanes do read between texels");
  demand(
      rows % warp_lanes == 0,
      fmt::format("{} has {} rows, but each warp needs 32; for a lane that does not read, repeat "
                  "its neighbour's row",
                  name, rows));
  demand(rows / warp_lanes <= most_warps,
         fmt::format("{} has {} warps, and at most {} are timed; keep a sample of them", name,
                     rows / warp_lanes, most_warps));
  // A linear path's banks follow the pitch, which the trace cannot tell.
  demand(size || axes_in(trace->extent) == 1 ||
             std::ranges::none_of(axes.of(setting::path), is_linear),
         "on " + linear_paths_text() + " the cost depends on the width of a row, so give --size");
  return [axes, trace](Campaign& campaign) { study_trace(campaign, axes, *trace, true); };
}

}  // namespace texprobe::warp
