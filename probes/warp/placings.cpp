// From the parameters of a run to the placings that it times.

#include <algorithm>
#include <bit>

#include "probes/core/experiment/listing.hpp"
#include "probes/core/experiment/settings.hpp"
#include "probes/warp/kernel.hpp"

namespace texprobe::warp {

namespace {

/// No search needs more in one run.
constexpr std::uint32_t most_in_a_trial = 4096;

constexpr Coord fraction_extent{weight_steps, weight_steps, weight_steps};

Coord without_padding(const Placings& e) {
  return {e.extent[0] - e.padding, e.extent[1], e.extent[2]};
}

std::vector<std::uint32_t> lanes_in(const std::string& list, const Coord& extent) {
  return places_in(list, volume(extent), most_traced_warps * warp_lanes);
}

Trial trial_of(const Placings& e) {
  return {e.level, e.lane_bit, e.first, e.count,
          places_in(e.listed, volume(e.extent), most_in_a_trial)};
}

void validate_trace(const Placings& e) {
  demand(e.padding < e.extent[0] && e.bit_order < bit_orders,
         "a trace's padding or bit_order is too large");
  const std::size_t rows = lanes_in(e.listed, without_padding(e)).size();
  demand(rows % warp_lanes == 0 && lanes_in(e.fractions, fraction_extent).size() ==
                                       (e.filter == Filter::linear ? rows : 0),
         "a trace must list 32 texels for each warp, and with a filter as many fractions");
  demand(e.count <= most_warps && e.first + (rows / warp_lanes) <= e.count,
         "a trace's first and count do not fit its list");
}

void validate_trial(const Placings& e) {
  // Drawn placings lie in rows of up to 4,096 texels, and need some room around them.
  const Coord least = is_linear(e.path) ? Coord{1U << 16U, 1, 1} : Coord{4, 4, 1};
  for (std::size_t axis = 0; axis < least.size(); ++axis) {
    const std::uint32_t side = e.extent[axis];
    demand(std::has_single_bit(side) &&
               (axis < axes_of(e.path) ? side >= std::max(4U, least[axis]) : side == 1),
           "an extent of " + format_shape(e.extent) + " does not suit drawn placings");
  }
  const Trial trial = trial_of(e);
  demand(e.count <= most_in_a_trial && e.count + trial.texels.size() > 0,
         "a run times from 1 to " + std::to_string(most_in_a_trial) + " placings");
}

}  // namespace

void list_trace(Placings& e, std::span<const Placing> warps) {
  std::vector<std::uint32_t> texels;
  std::vector<std::uint32_t> fractions;
  for (const Placing& placing : warps) {
    for (const Spot& spot : placing) {
      texels.push_back(number_of_texel(spot.texel, without_padding(e)));
      fractions.push_back(number_of_texel(spot.beyond, fraction_extent));
    }
  }
  e.listed = list_text(texels);
  if (e.filter == Filter::linear) e.fractions = list_text(fractions);
}

std::vector<Placing> traced_warps(const Placings& e) {
  const std::vector<std::uint32_t> texels = lanes_in(e.listed, without_padding(e));
  std::vector<std::uint32_t> fractions = lanes_in(e.fractions, fraction_extent);
  fractions.resize(texels.size());
  std::vector<Placing> warps(texels.size() / warp_lanes);
  for (std::size_t i = 0; i < texels.size(); ++i) {
    warps[i / warp_lanes][i % warp_lanes] = {texel_numbered(texels[i], without_padding(e)),
                                             texel_numbered(fractions[i], fraction_extent)};
  }
  for (Placing& placing : warps) placing = reordered(placing, {e.bit_order, e.sorting});
  return warps;
}

Placing as_read_by(Placing placing, Path path, const Coord& extent) {
  if (is_linear(path))
    for (Spot& spot : placing) spot.texel = {number_of_texel(spot.texel, extent), 0, 0};
  return placing;
}

std::vector<Placing> placings_in(const Placings& e) {
  if (!is_trace(e)) return placings_of(trial_of(e), {e.extent, filtered_axes(way_of(e)), e.seed});
  std::vector<Placing> warps = traced_warps(e);
  for (Placing& placing : warps) placing = as_read_by(placing, e.path, e.extent);
  return warps;
}

void validate(const Placings& e) {
  check_path_among(e, "`probe warp`", goes_through_l1);
  demand(e.filter == Filter::point || e.filter == Filter::linear,
         "`probe warp` takes --filter point or linear");
  demand(e.filter == Filter::point || is_image_texture(e.path),
         name_of(e.path) + " has no linear filter");
  demand(e.call == Call::plain || is_image_texture(e.path),
         name_of(e.path) + " has no --call lod0");
  demand(e.level != Level::dram, "`probe warp` takes --level l1 or l2");
  demand(is_linear(e.path) || axes_in(e.extent) <= axes_of(e.path),
         name_of(e.path) + " cannot read an image of " + format_shape(e.extent));
  demand(e.level == Level::l1 ||
             (std::has_single_bit(e.footprint_bytes) && e.footprint_bytes >= least_stream_bytes &&
              std::ranges::all_of(e.step, std::has_single_bit<std::uint32_t>)),
         "from L2, the footprint and each side of the step must be powers of two");
  (is_trace(e) ? validate_trace : validate_trial)(e);
}

UserInput input_of(const Placings& e) {
  return is_trace(e) ? UserInput{"trace", e.listed + e.fractions} : UserInput{};
}

const Kernel& Placings::kernel() {
  static constexpr std::array names{"placings"};
  static const Kernel kernel = [] {
    using P = Placings;
    Kernel made = whole_gpu_kernel<P>(
        names,
        {shown<&P::filter>(setting::filter), shown<&P::call>(call_setting),
         hidden<&P::step>("step"), hidden<&P::lane_bit>("lane_bit"), hidden<&P::first>("first"),
         hidden<&P::count>("count"), hidden<&P::listed>("listed"),
         hidden<&P::fractions>("fractions"), hidden<&P::bit_order>("bit_order"),
         hidden<&P::sorting>("sorting"), hidden<&P::padding>("padding")});
    made.readings = {error_reading};
    return made;
  }();
  return kernel;
}

}  // namespace texprobe::warp
