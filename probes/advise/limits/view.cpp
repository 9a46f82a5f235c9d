// The words, the table and the charts that say why a variant takes its time.

#include <fmt/format.h>

#include <map>
#include <set>

#include "probes/advise/limits/limits.hpp"

namespace texprobe::advise::limits {
namespace {

struct Wording {
  const char* name;
  /// What would relieve it.
  const char* remedy;
};

Wording wording_of(Resource resource) {
  constexpr std::array<Wording, 6> all{
      {{"issuing instructions",
        "Only fewer or cheaper instructions make it faster, such as __expf for expf."},
       {"the texture unit",
        "Fewer fetches relieve that, as may narrower texels if yours are wide."},
       {"L1's banks", "Neighbouring lanes that read closer together relieve that."},
       {"L2",
        "Warps and blocks that read closer together, and so hit L1 more often, relieve that."},
       {"DRAM", "Narrower texels, or more work on each texel while it is in L2, relieve that."},
       {"waiting", "More threads, or more reads that do not depend on each other, relieve that."}}};
  return all[static_cast<std::size_t>(resource)];
}

std::optional<Resource> limit_of(const Explanation& one) {
  if (one.limit.status != Status::ok) return std::nullopt;
  return from_name<Resource>(value_text(one.limit.value));
}

/// The texel that each lane reads, counted from the least along each axis. Idle lanes have none.
using LaneTexels = std::map<std::uint32_t, Coord>;

/// Cuts the `axis` of `texels` into pieces of `side`, which it lays along the next axis. A
/// recording has only the distances between lanes, so the cut goes through the widest gap that they
/// leave.
void fold(LaneTexels& texels, std::size_t axis, std::uint64_t side) {
  std::set<std::uint64_t> places;
  for (const auto& [lane, texel] : texels) places.insert(texel[axis] % side);
  std::uint64_t shift = 0;
  std::uint64_t widest = side - *places.rbegin();
  for (std::uint64_t last = 0; const std::uint64_t place : places) {
    if (place - last > widest) std::tie(widest, shift) = std::pair{place - last, side - place};
    last = place;
  }
  for (auto& [lane, texel] : texels) {
    texel[axis + 1] = static_cast<std::uint32_t>((texel[axis] + shift) / side);
    texel[axis] = static_cast<std::uint32_t>((texel[axis] + shift) % side);
  }
}

LaneTexels lane_texels_of(const FetchCost& fetch, const Explained& variant) {
  const std::vector<std::uint32_t>& all = fetch.measurement->lane_texels;
  LaneTexels texels;
  for (std::uint32_t lane = 0; lane < std::min<std::size_t>(warp_lanes, all.size() / 3); ++lane)
    if (const std::size_t x = std::size_t{3} * lane; all[x] > 0)
      texels[lane] = {all[x] - 1, all[x + 1] - 1, all[x + 2] - 1};
  for (std::size_t axis = 0; axis < variant.flat_sides.size() && !texels.empty(); ++axis)
    fold(texels, axis, std::max<std::uint64_t>(1, variant.flat_sides[axis]));
  return texels;
}

/// The box around four neighbouring lanes: along each axis, the median of the warp's.
Coord usual_box(const LaneTexels& texels) {
  Coord box{};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    std::vector<double> sides;
    for (std::uint32_t first = 0; first < warp_lanes; first += quad_lanes) {
      std::vector<std::uint32_t> places;
      for (std::uint32_t lane = first; lane < first + quad_lanes; ++lane)
        if (texels.contains(lane)) places.push_back(texels.at(lane)[axis]);
      if (!places.empty())
        sides.push_back(1.0 + std::ranges::max(places) - std::ranges::min(places));
    }
    box[axis] = sides.empty() ? 1 : static_cast<std::uint32_t>(std::ceil(median(sides)));
  }
  return box;
}

std::string fetch_name(const FetchCost& fetch) {
  const auto part = [&](const char* words, const auto& key) {
    const std::string number = value_text(label(fetch.cycles.given, key.name));
    return number.empty() ? "" : words + number;
  };
  return "fetch" + part(" from argument ", argument_key) + part(" at line ", line_key);
}

std::string cycles_text(double cycles) { return fmt::format("{:.0f}", cycles); }

/// What a `fetch` of `variant` costs, and what the `winner` makes of it.
std::string fetch_text(const Explained& variant, const FetchCost& fetch, bool conflicts,
                       const Explanation* winner) {
  const std::string cycles = cycles_text(number_in(fetch.cycles.value));
  std::string text = fmt::format("The {} takes {} cycles a warp", fetch_name(fetch), cycles);
  text += !conflicts ? "."
                     : fmt::format(
                           ", where {} is the least, because four neighbouring lanes read across "
                           "about {} texels.",
                           cycles_text(fetch.least_cycles),
                           short_shape(usual_box(lane_texels_of(fetch, variant))));
  if (winner == nullptr) return text;
  const auto same = std::ranges::find(winner->fetches, fetch_name(fetch), fetch_name);
  if (same == winner->fetches.end()) return text + " The winner reads those texels in another way.";
  return same->cycles.high < fetch.cycles.value
             ? text + " The winner brings that to " + cycles_text(number_in(same->cycles.value)) +
                   "."
             : text;
}

/// The fetch that loses most to conflicts, if those are the `limit`, and the one that takes
/// longest.
std::string fetches_text(const Explanation& one, Resource limit, const Explanation* winner) {
  if (one.fetches.empty() || (limit != Resource::texture && limit != Resource::l1)) return "";
  double fetching_us = 0;
  for (const FetchCost& f : one.fetches) fetching_us += f.total_us;
  if (2 * fetching_us < number_in(one.need(limit).value))
    return "Its plain loads and shared memory take most of that.";
  const FetchCost& dearest = *std::ranges::max_element(one.fetches, {}, &FetchCost::total_us);
  if (limit == Resource::texture) return fetch_text(one, dearest, false, winner);
  const FetchCost& worst = *std::ranges::max_element(
      one.fetches, {}, [](const FetchCost& f) { return f.total_us - f.least_us; });
  return fetch_text(one, worst, true, winner) +
         (&worst == &dearest ? "" : " " + fetch_text(one, dearest, false, winner));
}

std::string limit_text(const Explanation& one, const Explanation* winner) {
  const std::optional<Resource> limit = limit_of(one);
  std::string subject = one.role;
  subject.front() = static_cast<char>(std::toupper(subject.front()));
  if (!limit) return fmt::format("What limits {} is {}.", one.role, stated(one.limit));
  const double percent = 100 * number_in(label(one.limit.details, "share"));
  const std::string opening = limit == Resource::latency
                                  ? fmt::format(
                                        "{} is limited by waiting, which explains {:.0f}% of its "
                                        "time: an SM has only {} warps of it at once, on average.",
                                        subject, percent, significant(one.warps, 2))
                                  : fmt::format("{} is limited by {}, at {:.0f}% of the full rate.",
                                                subject, wording_of(*limit).name, percent);
  return joined(std::array<std::string, 3>{opening, fetches_text(one, *limit, winner),
                                           winner == nullptr ? wording_of(*limit).remedy : ""},
                {}, " ");
}

/// To two digits, and upwards for an upper bound.
std::string roughly(double us, bool upwards = false) {
  const double unit = std::pow(10, std::floor(std::log10(us)) - 1);
  return number_text(
      significant((upwards ? std::ceil(us / unit) : std::round(us / unit)) * unit, 2));
}

std::string floor_text(std::span<const Explanation> explanations) {
  const Estimate floor = floor_of(explanations);
  if (floor.status != Status::ok || number_in(floor.low) <= 0) return "";
  const double gain = number_in(explanations.back().time.value) / number_in(floor.value);
  const bool streams = label(floor.details, "resource") == Value{name_of(Resource::dram)};
  std::string cause = streams ? "The bytes from DRAM" : "The instructions";
  for (const Explanation& one : explanations.first(explanations.size() - 1))
    if (!streams && !one.needs.empty() && one.need(Resource::issue).evidence == floor.evidence)
      cause = "In " + one.role + ", the instructions";
  const char* const texels = streams ? " the same texels" : "";
  if (gain < 1.1)
    return fmt::format(
        "{} alone take nearly all that time, so another way of reading{} can gain little.", cause,
        texels);
  return fmt::format(
      "{} alone take about {} us ({} to {}), so another way of reading{} can gain a further factor "
      "of about {} at best.",
      cause, roughly(number_in(floor.value)), roughly(number_in(floor.low)),
      roughly(number_in(floor.high), true), texels, in_tenths(gain));
}

std::string need_text(const Estimate& need) {
  if (number_in(need.high) == 0) return "0";
  return number_in(need.low) == 0 ? "up to " + roughly(number_in(need.high), true) : brief(need);
}

}  // namespace

std::string limits_text(std::span<const Explanation> explanations) {
  std::vector<std::string> parts;
  for (const Explanation& one : explanations)
    parts.push_back(limit_text(one, &one == &explanations.back() ? nullptr : &explanations.back()));
  parts.push_back(floor_text(explanations));
  return joined(parts, {}, " ");
}

Sheet needs_sheet(std::span<const Explanation> explanations) {
  Sheet sheet{"",
              "The microseconds for which a pass needs each resource. They work at the same time, "
              "and L1's time includes the texture unit's.",
              {{"resource"}}};
  for (const Resource resource : all_of<Resource>())
    sheet.table.push_back({wording_of(resource).name});
  sheet.table.push_back({"the whole pass"});
  for (const Explanation& one : explanations) {
    sheet.table.front().emplace_back(one.role);
    for (std::size_t i = 0; i < spellings<Resource>.values.size(); ++i) {
      const bool known = i < one.needs.size() && one.needs[i].status == Status::ok;
      sheet.table[i + 1].push_back(known ? need_text(one.needs[i]) : "-");
      if (i < one.needs.size() && !known)
        find_or_add(sheet.reasons, "Not known: " + one.needs[i].reason);
    }
    sheet.table.back().push_back(brief(one.time));
  }
  return sheet;
}

Chart needs_chart(const Results& results, const Explanations& explanations) {
  Chart chart{"needs", {"resource", "limit", "us", "low", "high"}, {"pass_us"}};
  for (const Explanation& one : explanations) {
    Panel& panel = panel_of(chart, one.role, results);
    for (const Estimate& need : one.needs) {
      const Resource resource = resource_key.of(need);
      if (need.status == Status::ok)
        add_interval(panel, wording_of(resource).name, limit_of(one) == resource ? "yes" : "no",
                     need);
    }
    panel.marks.push_back({one.time.value});
  }
  return chart;
}

Chart fetch_chart(const Results& results, const Explanations& explanations) {
  constexpr std::size_t most_fetches = 4;
  // Four lanes that take half as long again as the least need at least one more turn of a bank.
  constexpr double conflicting = 1.4;
  Chart chart{"fetch", {"lane", "x", "y", "z", "group", "cycles", "conflict"}};
  for (const Explanation& one : explanations) {
    for (const FetchCost& fetch :
         std::span{one.fetches}.first(std::min(most_fetches, one.fetches.size()))) {
      Panel& panel = panel_of(chart, one.role + ", the " + fetch_name(fetch), results);
      const std::vector<std::uint32_t>& costs = fetch.measurement->costs;
      for (const auto& [lane, texel] : lane_texels_of(fetch, one)) {
        const std::uint32_t quad = lane / quad_lanes;
        if (1 + quad >= costs.size()) break;
        const double cycles = costs[1 + quad] / 100.0;
        panel.data.push_back(
            {1.0 * lane, 1.0 * texel[0], 1.0 * texel[1], 1.0 * texel[2],
             fmt::format("{} to {}", quad * quad_lanes, ((quad + 1) * quad_lanes) - 1), cycles,
             cycles > conflicting * fetch.least_cycles ? "yes" : "no"});
      }
    }
  }
  return chart;
}

}  // namespace texprobe::advise::limits
