#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/cache/span.hpp"

/// What one warp-wide fetch costs an SM that is kept busy.
namespace texprobe {

/// A filter's weights have eight bits.
inline constexpr std::uint32_t weight_steps = 256;

/// Where one lane reads.
struct Spot {
  Coord texel{};
  /// For a filter: how far it lies past the centre of `texel`, in `weight_steps` of a texel.
  Coord beyond{};

  bool operator==(const Spot&) const = default;
};

using Placing = std::array<Spot, warp_lanes>;

/// A set of lanes, with lane 0 as its lowest bit.
using LaneSet = std::uint32_t;
inline constexpr LaneSet every_lane = UINT32_MAX;

/// `tags` look up lines, and `data` banks read words. A few lanes of a group may also share `ports`
/// of their own, through which their words come back.
enum class BankKind : std::uint8_t { tags, ports, data };
constexpr auto names_of(BankKind /*tag*/) { return named("kind of bank", "tags", "ports", "data"); }

/// The search for a stage's banks gives up beyond this many.
inline constexpr std::uint32_t most_banks = 64;

/// One stage of L1. In a cycle each of its banks serves one unit, to all the lanes that want it.
struct Banks {
  BankKind kind = BankKind::tags;
  /// The neighbouring lanes that share these banks.
  std::uint32_t lanes = warp_lanes;
  /// A line or a word, in texels. Its sides are powers of two.
  Coord unit{1, 1, 1};
  /// The hash from a texel to its bank.
  std::vector<Coord> sums{};

  [[nodiscard]] std::uint32_t count() const { return 1U << sums.size(); }
  [[nodiscard]] std::uint32_t bank_of(const Coord& texel) const { return hash_of(sums, texel); }

  bool operator==(const Banks&) const = default;
};

/// The order in which a bank serves each four lanes, which are a square of 2x2 pixels in graphics:
/// 0 1 2 3, or 0 2 1 3, or with lane 0 followed by whichever of 1 and 2 is nearer to it along y.
enum class QuadOrder : std::uint8_t { rows, columns, nearer };
constexpr auto names_of(QuadOrder /*tag*/) { return named("order", "rows", "columns", "nearer"); }

struct WarpRule {
  /// No fetch takes fewer cycles.
  double floor = 1;
  /// A group of lanes passes through them in this order. Each stage cuts every pass of the one
  /// before it into as many as its busiest bank needs.
  std::vector<Banks> stages{};
  /// Instead, the stages work at the same time, each on its own groups, and the slowest counts.
  bool overlapped = false;
  QuadOrder order = QuadOrder::rows;
  /// A filter reads the next texel too along this many axes.
  std::size_t filtered_axes = 0;
  /// It does so even where that texel has no weight.
  bool reads_weightless = false;
  /// Each four lanes are served as two pairs. Lane 0 goes with whichever of lanes 1 and 2 is in its
  /// slice, or else nearer along y.
  bool in_pairs = false;

  /// The lanes that are served together, if there are any stages.
  [[nodiscard]] std::uint32_t group() const;
  /// Null if it has no such stage.
  [[nodiscard]] const Banks* banks(BankKind kind) const;

  bool operator==(const WarpRule&) const = default;
};

/// The cycles for `placing` if every lane hits L1.
double hit_cost(const WarpRule& rule, const Placing& placing);

/// `rule`, which is for texels of `from_bytes`, for the same bytes cut into texels of `to_bytes`.
WarpRule for_texel_size(WarpRule rule, std::uint32_t from_bytes, std::uint32_t to_bytes);

/// The most units that some lanes of a group need from one bank.
struct Conflict {
  BankKind kind = BankKind::tags;
  std::uint32_t units = 1;
  LaneSet lanes = 0;
};

/// Lanes that are served together.
struct LaneGroup {
  LaneSet lanes = 0;
  /// The lanes that get a texel in each of its cycles.
  std::vector<LaneSet> cycles{};
  /// One for each stage that holds it up.
  std::vector<Conflict> conflicts{};
};

/// The groups whose cycles add up to the cost of `placing`, unless the floor is higher.
std::vector<LaneGroup> schedule_of(const WarpRule& rule, const Placing& placing);

/// What a fetch asks of L1 and of the level behind it.
struct Demand {
  double hit_cycles = 0;
  /// Those that miss.
  double lines = 0;
  double sectors = 0;
  /// The turns of the busiest tag bank, if each line that misses takes a second one.
  double tag_turns = 0;
};

/// That of `placing`, whose `missing` lanes find none of their sectors in L1.
Demand demand_of(const WarpRule& rule, const Coord& sector, const Placing& placing,
                 LaneSet missing = every_lane);

/// What misses cost. They overlap with each other and with the work of a hit.
struct MissCosts {
  double floor = 0;
  double line_cycles = 0;
  double sector_cycles = 0;
  /// Whether `Demand::tag_turns` holds.
  bool second_turn = false;

  bool operator==(const MissCosts&) const = default;
};

/// What sets the cost of a fetch: one of the parts of its Demand, or the floor.
enum class Limit : std::uint8_t { floor, banks, lines, sectors, refills };
constexpr auto names_of(Limit /*tag*/) {
  return named("limit", "floor", "banks", "lines", "sectors", "refills");
}

/// The cycles that each Limit allows. The cost is the largest.
std::array<double, 5> limits_of(const MissCosts& costs, const Demand& demand);

double miss_cost(const MissCosts& costs, const Demand& demand);

}  // namespace texprobe
