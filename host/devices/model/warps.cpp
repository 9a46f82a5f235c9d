// The model's rule for a whole warp, and the cost of placings under any rule.

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/devices/model/simulation.hpp"

namespace texprobe::model {

namespace {

/// L2 fills this many bytes in a cycle, and DRAM half as many.
constexpr double l2_bytes_per_cycle = 64;

/// A cost is the mean of some thousand fetches, so it has this part of one's noise.
constexpr double noise_in_a_cost = 0.01;

std::uint32_t bits_in(std::uint32_t count) {
  return static_cast<std::uint32_t>(std::countr_zero(count));
}

WarpRule rule_of(const ModelParameters& p, const warp::Way& way, const Coord& line) {
  Random random{p.rule};
  const auto by_chance = [&](std::uint64_t one_in) {
    return p.rule != 0 && random.below(one_in) == 0;
  };
  WarpRule rule{.floor = p.floor_cycles,
                .overlapped = by_chance(3),
                .order = p.rule == 0
                             ? QuadOrder::rows
                             : all_of<QuadOrder>()[random.below(all_of<QuadOrder>().size())],
                .filtered_axes = filtered_axes(way),
                .reads_weightless = by_chance(2),
                .in_pairs = by_chance(2) && filtered_axes(way) == 3};
  const bool has_ports = by_chance(3) && !rule.overlapped && p.group > 2;
  const auto add = [&](BankKind kind, std::uint32_t lanes, const Coord& unit, std::uint32_t count) {
    rule.stages.push_back(
        {kind, lanes, unit,
         draw_hash(bits_in(count), unit, way.subject, p.rule == 0 ? nullptr : &random)});
  };
  add(BankKind::tags, p.group, line, p.tag_banks);
  if (p.data_banks == 0) return rule;
  const Coord word{std::clamp(p.word_bytes / way.subject.texel_bytes, 1U, line[0]), 1, 1};
  if (has_ports) add(BankKind::ports, 2, word, 4);
  add(BankKind::data, p.group, word, p.data_banks);
  return rule;
}

/// Whether the lanes of `placing` differ in a bit of a coordinate that lies beyond `extent`.
bool leaves(const Coord& extent, const Placing& placing) {
  return std::ranges::any_of(placing, [&](const Spot& spot) {
    for (std::size_t axis = 0; axis < extent.size(); ++axis)
      if ((spot.texel[axis] ^ placing.front().texel[axis]) >= extent[axis]) return true;
    return false;
  });
}

}  // namespace

WarpHardware warp_hardware_of(const ModelParameters& p, const warp::Way& way) {
  const auto [line, sector] = shapes_of(p, way.subject);
  return {.rule = rule_of(p, way, line),
          .misses = {.sector_cycles = p.sector_bytes / l2_bytes_per_cycle},
          .sector = sector,
          .dram_sectors = 2,
          .noise_cycles = noise_in_a_cost * p.noise_cycles,
          .interrupts = p.interrupts};
}

Measurement simulate(const WarpHardware& hardware, const warp::Placings& experiment,
                     std::uint64_t seed) {
  const auto level = static_cast<std::size_t>(experiment.level);
  Measurement m;
  m.unanswered = hardware.lacks.at(level);
  if (!m.unanswered.empty()) return m;

  if (hardware.errors.at(level) > 0) m.readings[warp::error_reading] = hardware.errors.at(level);
  Random random{seed};
  if (random.uniform() < hardware.interrupts) m.stall_cycles = interrupt_cycles;
  for (const Placing& placing : placings_in(experiment)) {
    const double cycles =
        experiment.level == Level::l1
            ? hit_cost(hardware.rule, placing)
            : miss_cost(hardware.misses, demand_of(hardware.rule, hardware.sector, placing));
    m.costs.push_back(static_cast<std::uint32_t>(
        std::lround(100 * std::max(1.0, cycles + (hardware.noise_cycles * random.bell())))));
    if (leaves(hardware.known_extent, placing))
      m.assumed = "that the banks take no bits of a coordinate beyond those that were tried";
  }
  return m;
}

}  // namespace texprobe::model
