#include <cmath>
#include <numbers>

#include "analysis/random.hpp"
#include "analysis/warp/trials.hpp"
#include "probes/warp/tile.hpp"

namespace texprobe::warp {

namespace {

double parse_real(const std::string& text) {
  const auto number = detail::read_number<double>(text);
  demand(number && std::isfinite(*number), "'" + text + "' is not a number");
  return *number;
}

}  // namespace

std::vector<Option> tile_options() {
  return {
      {"tile", "WxH", "in place of a trace, one warp whose 32 threads form this tile, such as 8x4"},
      {"angle", "DEGREES", "turns the tile on the image (default 0)"},
      {"zoom", "FACTOR",
       "magnifies the image; at 0.5, neighbouring threads read 2 texels apart (default 1)"},
      {"order", "NAME", "how the lanes fill the tile: rows (default), morton or shuffled"}};
}

Trace trace_of_tile(const OptionValues& options, const Coord& extent) {
  Coord tile{};
  double degrees = 0;
  double zoom = 1;
  TileOrder order = TileOrder::rows;
  options.read_into(tile, "tile", parse_size);
  options.read_into(degrees, "angle", parse_real);
  options.read_into(zoom, "zoom", parse_real);
  options.read_into(order, "order", from_name<TileOrder>);
  demand(volume(tile) == warp_lanes && tile[2] == 1,
         "--tile must have a warp's 32 threads, as 32x1 and 8x4 do");
  demand(zoom > 0, "--zoom must be above 0");

  const double turn = degrees * std::numbers::pi / 180;
  const Permutation shuffle{warp_lanes, 1};
  Trace trace{{}, extent, false, {}, axes_in(extent)};
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
    const std::uint32_t cell = order == TileOrder::shuffled ? shuffle(lane) : lane;
    const auto [column, row] = order == TileOrder::morton
                                   ? morton_cell(lane, tile[0])
                                   : std::array{cell % tile[0], cell / tile[0]};
    std::array<double, 3> at{((column * std::cos(turn)) - (row * std::sin(turn))) / zoom,
                             ((column * std::sin(turn)) + (row * std::cos(turn))) / zoom, 0};
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      // Lane 0 lies a quarter past a texel's centre, so that a filter has something to mix.
      at[axis] += extent[axis] > 1 ? std::floor(extent[axis] / 2.0) + 0.25 : 0;
      // Rounding keeps the last digit of a sine from moving a lane to another texel.
      at[axis] = std::round(at[axis] * weight_steps) / weight_steps;
      demand(at[axis] >= 0 && at[axis] <= extent[axis] - 1,
             "the tile leaves an image of " + format_shape(extent) + "; raise --zoom or --size");
    }
    trace.rows.push_back(at);
  }
  return trace;
}

}  // namespace texprobe::warp
