// Says and draws why one warp takes its time.

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// A map with more columns or rows would not fit a terminal, so it then shows only some lanes.
constexpr std::size_t most_map_side = 16;

/// "0, 2 and 4 to 7"
std::string lanes_text(LaneSet lanes) {
  std::vector<std::string> parts;
  while (lanes != 0) {
    const int first = std::countr_zero(lanes);
    const int run = std::countr_one(lanes >> first);
    const int count = run > 2 ? run : 1;
    parts.push_back(count == 1 ? std::to_string(first)
                               : fmt::format("{} to {}", first, first + count - 1));
    lanes &= static_cast<LaneSet>(UINT64_MAX << (first + count));
  }
  return joined_with_and(parts);
}

/// "3 lines from one tag bank"
std::string needs_of(const LaneGroup& group, const WarpRule& rule) {
  return joined(
      group.conflicts,
      [&](const Conflict& c) {
        return fmt::format(
            "{} {}s{}", c.units, unit_name(c.kind),
            rule.banks(c.kind)->count() == 1 ? "" : std::string{" from one "} + bank_name(c.kind));
      },
      ", and then ");
}

const LaneGroup& slowest_of(const std::vector<LaneGroup>& groups) {
  return *std::ranges::max_element(groups, {}, [](const LaneGroup& g) { return g.cycles.size(); });
}

std::string banks_explanation(const std::vector<LaneGroup>& groups, const WarpRule& rule) {
  const LaneGroup& slowest = slowest_of(groups);
  const auto others =
      std::ranges::count_if(groups, [](const LaneGroup& g) { return g.cycles.size() > 1; }) - 1;
  std::string text =
      fmt::format("Lanes {} need {}, so they take {} cycles, not 1.", lanes_text(slowest.lanes),
                  needs_of(slowest, rule), slowest.cycles.size());
  if (others > 0 && others + 1 == std::ssize(groups))
    return text + " Conflicts also slow all the other groups.";
  if (others > 0)
    text +=
        fmt::format(" Conflicts also slow {} of the other {} groups.", others, groups.size() - 1);
  return text;
}

bool fits_a_map(const Placing& warp, LaneSet shown) {
  std::set<std::uint32_t> columns;
  std::set<std::pair<std::uint32_t, std::uint32_t>> rows;
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
    if ((shown >> lane & 1U) == 0) continue;
    columns.insert(warp[lane].texel[0]);
    rows.emplace(warp[lane].texel[1], warp[lane].texel[2]);
  }
  return std::max(columns.size(), rows.size()) <= most_map_side;
}

/// The lanes of `shown` on the columns and rows that they read. A star marks those of `marked`.
std::string map_of(const Placing& warp, LaneSet shown, LaneSet marked) {
  std::set<std::uint32_t> columns;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::map<std::uint32_t, LaneSet>> rows;
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
    const auto& [x, y, z] = warp[lane].texel;
    if ((shown >> lane & 1U) == 0) continue;
    columns.insert(x);
    rows[{z, y}][x] |= 1U << lane;
  }
  const bool deep = rows.rbegin()->first.first > 0;
  const auto row_name = [&](const auto& at) {
    return deep ? fmt::format("z {}, y {}", at.first, at.second) : fmt::format("y {}", at.second);
  };
  std::size_t margin = 0;
  for (const auto& [at, cells] : rows) margin = std::max(margin, row_name(at).size());
  const std::uint32_t left = *columns.begin();
  const std::size_t width =
      std::max<std::size_t>(4, std::to_string(*columns.rbegin() - left).size() + 2);
  std::string text = fmt::format("  {:{}}", "", margin);
  for (const std::uint32_t x : columns)
    text += fmt::format("{:>{}} ", "+" + std::to_string(x - left), width - 1);
  text = fmt::format(
      "\n  {} on the rows and columns that they read, from x = {}.\n  A star marks a conflict, and "
      "a plus a texel that more "
      "lanes read.\n{}",
      shown == every_lane ? "The lanes" : "Lanes " + lanes_text(shown), left, text);
  for (const auto& [at, cells] : rows) {
    text.erase(text.find_last_not_of(' ') + 1);
    text += fmt::format("\n  {:{}}", row_name(at), margin);
    for (const std::uint32_t x : columns) {
      const LaneSet lanes = cells.contains(x) ? cells.at(x) : 0;
      const char* const plain = std::popcount(lanes) > 1 ? "+" : " ";
      text += fmt::format("{:>{}}{}", lanes == 0 ? "." : std::to_string(std::countr_zero(lanes)),
                          width - 1, (lanes & marked) != 0 ? "*" : plain);
    }
  }
  return text.erase(text.find_last_not_of(' ') + 1) + "\n";
}

}  // namespace

LaneSet conflicting_lanes(const std::vector<LaneGroup>& groups) {
  LaneSet lanes = 0;
  for (const LaneGroup& group : groups)
    for (const Conflict& conflict : group.conflicts) lanes |= conflict.lanes;
  return lanes;
}

std::string explanation_of(const FoundRule& found, const Placings& e, const Placing& warp) {
  const WarpRule& rule = found.hits->rule;
  const auto [cycles, limit, demand] = prediction_for(found, e, warp);
  switch (limit) {
    case Limit::banks:
      return banks_explanation(schedule_of(rule, as_read_by(warp, e.path, e.extent)), rule);
    case Limit::lines:
      return fmt::format("It misses {} lines, and L2 delivers one every {:.1f} cycles.",
                         demand.lines, found.misses->costs.line_cycles);
    case Limit::sectors:
      return fmt::format("It misses {} sectors, and L2 delivers one every {:.2f} cycles.",
                         demand.sectors, found.misses->costs.sector_cycles);
    case Limit::refills:
      return fmt::format(
          "One tag bank needs {} cycles, since each line that misses there takes a second turn.",
          demand.tag_turns);
    case Limit::floor: break;
  }
  return e.level == Level::l1 ? "No warp that reads in this way is faster."
                              : "No warp that reads from L2 in this way is faster.";
}

Sheet drawing_of(const FoundRule& found, const Placings& e, const Placing& warp) {
  const WarpRule& rule = found.hits->rule;
  const std::vector<LaneGroup> groups = schedule_of(rule, as_read_by(warp, e.path, e.extent));
  Sheet sheet;
  if (groups.empty()) return sheet;
  const LaneSet conflicting = conflicting_lanes(groups);
  if (conflicting != 0 && groups.size() > 1) {
    sheet.table = {{"lanes", "need", "cycles in L1"}};
    for (const LaneGroup& group : groups) {
      sheet.table.push_back(
          {lanes_text(group.lanes), needs_of(group, rule), std::to_string(group.cycles.size())});
      sheet.bars.push_back({static_cast<double>(group.cycles.size())});
    }
  }
  LaneSet shown = fits_a_map(warp, every_lane) ? every_lane : slowest_of(groups).lanes;
  if (!fits_a_map(warp, shown) && conflicting != 0) shown &= conflicting;
  while (!fits_a_map(warp, shown)) shown ^= std::bit_floor(shown);
  sheet.verbatim = map_of(warp, shown, conflicting);
  return sheet;
}

}  // namespace texprobe::warp
