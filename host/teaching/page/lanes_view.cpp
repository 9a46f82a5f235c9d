#include <algorithm>

#include "host/teaching/page/lanes_view.hpp"
#include "probes/warp/tile.hpp"

namespace texprobe::page {

namespace {

using nlohmann::json;

/// The first column and row of some texels, and those after the last.
struct Window {
  std::array<std::uint32_t, 2> from;
  std::array<std::uint32_t, 2> to;
};

/// Whole lines around the lanes, with room to move them.
Window window_around(const Placing& lanes, const Coord& line) {
  constexpr std::uint32_t room_texels = 4;
  Window window{};
  for (std::size_t axis = 0; axis < window.from.size(); ++axis) {
    const auto [low, high] =
        std::ranges::minmax(lanes, {}, [&](const Spot& s) { return s.texel[axis]; });
    window.from[axis] = (low.texel[axis] - room_texels) / line[axis] * line[axis];
    window.to[axis] = ((high.texel[axis] + room_texels) / line[axis] + 1) * line[axis];
  }
  return window;
}

json lanes_in(LaneSet lanes) {
  json numbers = json::array();
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane)
    if ((lanes >> lane & 1U) != 0) numbers.push_back(lane);
  return numbers;
}

}  // namespace

json lanes_view(const json& request, const Twin& twin) {
  Request command;
  command.probe = "warp";
  for (const auto& option : request.at("options").items())
    command.options[option.key()] = {option.value().get<std::string>()};
  warp::Placings e;
  e.extent = warp::usual_tile_image;
  command.read_into(e.path, "path", from_name<Path>);
  command.read_into(e.filter, "filter", from_name<Filter>);
  command.read_into(e.call, "call", from_name<Call>);
  const auto known = twin.rules().find(way_of(e));
  demand(known != twin.rules().end() && known->second.holds(),
         "the twin has no rule for this way to read");
  const WarpRule& rule = known->second.hits->rule;
  const Banks& tags = *rule.banks(BankKind::tags);

  Placing lanes =
      warp::warps_in(warp::trace_of_tile(command, e.extent), rule.filtered_axes).front();
  const Window window = window_around(lanes, tags.unit);
  for (const json& move : request.at("moved")) {
    Coord& texel = lanes.at(move.at(0)).texel;
    for (std::size_t axis = 0; axis < window.from.size(); ++axis)
      texel[axis] = std::clamp(move.at(axis + 1).get<std::uint32_t>(), window.from[axis],
                               window.to[axis] - 1);
  }
  const auto bank_of = [&](const Banks& banks, const Coord& texel) {
    return banks.bank_of(is_linear(e.path) ? Coord{number_of_texel(texel, e.extent), 0, 0} : texel);
  };
  const std::vector<LaneGroup> groups =
      schedule_of(rule, warp::as_read_by(lanes, e.path, e.extent));
  json view{{"cycles", warp::prediction_for(known->second, e, lanes).cycles},
            {"least_cycles", rule.floor},
            {"why", warp::explanation_of(known->second, e, lanes)},
            {"command", command_of(command)},
            {"from", window.from},
            {"to", window.to},
            {"line", tags.unit},
            {"conflicting", lanes_in(warp::conflicting_lanes(groups))}};
  for (const Spot& spot : lanes) {
    json& lane = view["lanes"].emplace_back(json{{"x", spot.texel[0]}, {"y", spot.texel[1]}});
    for (const Banks& banks : rule.stages) lane[name_of(banks.kind)] = bank_of(banks, spot.texel);
  }
  for (std::uint32_t y = window.from[1]; y < window.to[1]; y += tags.unit[1])
    for (std::uint32_t x = window.from[0]; x < window.to[0]; x += tags.unit[0])
      view["lines"].push_back({{"x", x}, {"y", y}, {"bank", bank_of(tags, {x, y, 0})}});
  for (const LaneGroup& group : groups) {
    json& shown = view["groups"].emplace_back(json{{"lanes", lanes_in(group.lanes)}});
    for (const LaneSet served : group.cycles) shown["cycles"].push_back(lanes_in(served));
  }
  return view;
}

}  // namespace texprobe::page
