#include "analysis/warp/rule.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cstdlib>
#include <map>
#include <span>
#include <utility>

#include "analysis/random.hpp"

namespace texprobe {
namespace {

/// A filter reads up to eight texels for each lane.
constexpr std::uint32_t most_reads = 8 * warp_lanes;

/// A number for each read. These are filled for every simulated fetch, so none is cleared first.
using PerRead = std::array<std::uint32_t, most_reads>;

/// The texels that a warp reads, in the order in which banks take them. A filter's texel that is
/// not read repeats one that is, so that all lanes have equally many.
struct Reads {  // NOLINT(*-member-init)
  std::size_t count;
  /// So many in a row are those of one group of lanes.
  std::size_t in_group;
  std::array<PerRead, 3> texel;
  PerRead lane;
  /// The same for the reads of a group that no stage has parted so far, and lower for earlier ones.
  PerRead pass;
  /// The same for reads that share a bank of the latest stage.
  PerRead queue;
  /// The reads' positions, with those of each pass together.
  PerRead by_pass;

  /// A number for the block of `shape` that holds a texel. No image is longer than 2^16 along y or
  /// z.
  [[nodiscard]] std::uint64_t block_of(std::size_t read, const Coord& shape) const {
    const auto along = [&](std::size_t axis) {
      return std::uint64_t{texel[axis][read] & ~(shape[axis] - 1)};
    };
    return along(0) ^ (along(1) << 32U) ^ (along(2) << 48U);
  }
};

/// A set of up to `most_reads` blocks, which allocates nothing.
class Blocks {  // NOLINT(*-member-init)
 public:
  /// Returns whether `block` was new.
  bool add(std::uint64_t block) {
    std::size_t slot = (block * golden_multiplier >> 54U) % slots;
    for (; used_[slot]; slot = (slot + 1) % slots)
      if (blocks_[slot] == block) return false;
    used_[slot] = true;
    blocks_[slot] = block;
    return true;
  }

  void clear() { used_.reset(); }
  [[nodiscard]] double size() const { return static_cast<double>(used_.count()); }

 private:
  static constexpr std::size_t slots = std::size_t{4} * most_reads;
  std::bitset<slots> used_;
  std::array<std::uint64_t, slots> blocks_;
};

/// Whether lane 2 of `quad` is nearer to lane 0 along y than lane 1 is. A step upwards wins a tie.
/// With `by_slices`, a lane in the same slice is always nearer than one in another.
bool is_nearer_by_columns(std::span<const Spot> quad, bool by_slices) {
  const auto position = [&](std::size_t lane, std::size_t axis) {
    return (std::int64_t{quad[lane].texel[axis]} * weight_steps) + quad[lane].beyond[axis];
  };
  const auto slice = [&](std::size_t lane) {
    return (position(lane, 2) + (weight_steps / 2)) / weight_steps;
  };
  const auto distance = [&](std::size_t lane) {
    const std::int64_t rows = position(lane, 1) - position(0, 1);
    return std::pair{by_slices && slice(lane) != slice(0),
                     (2 * std::abs(rows)) - (rows < 0 ? 1 : 0)};
  };
  const auto [across, down] = std::pair{distance(1), distance(2)};
  return down < across || (down == across && down.second % 2 != 0);
}

std::uint32_t widest(std::span<const Banks> stages) {
  return std::ranges::max_element(stages, {}, &Banks::lanes)->lanes;
}

/// Each group of `lanes` starts as one pass.
Reads reads_of(const WarpRule& rule, std::uint32_t lanes, const Placing& placing) {
  const bool pairs = rule.in_pairs && lanes == 4;
  const auto by_columns = [&](std::uint32_t quad) {
    if (lanes < 4 || (!pairs && rule.order != QuadOrder::nearer))
      return lanes >= 4 && rule.order == QuadOrder::columns;
    return is_nearer_by_columns(std::span{placing}.subspan(quad, 4), pairs);
  };
  const std::uint32_t group_lanes = pairs ? 2 : lanes;
  const std::uint32_t corners = 1U << rule.filtered_axes;
  Reads reads;
  reads.count = std::size_t{warp_lanes} * corners;
  reads.in_group = std::size_t{group_lanes} * corners;
  bool swapped = false;
  for (std::uint32_t turn = 0; turn < warp_lanes; ++turn) {
    if (turn % 2 == 1) swapped = turn % 4 == 1 && by_columns(turn - 1);
    const std::uint32_t lane = swapped ? turn ^ 3U : turn;
    const Spot& spot = placing[lane];
    std::uint32_t weighty = rule.reads_weightless ? corners - 1 : 0;
    for (std::size_t axis = 0; axis < spot.beyond.size(); ++axis)
      weighty |= (spot.beyond[axis] != 0 ? 1U : 0U) << axis;
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
      const std::uint32_t read = (turn * corners) + corner;
      const std::uint32_t steps = corner & weighty;
      reads.texel[0][read] = spot.texel[0] + (steps & 1U);
      reads.texel[1][read] = spot.texel[1] + (steps >> 1U & 1U);
      reads.texel[2][read] = spot.texel[2] + (steps >> 2U);
      reads.lane[read] = lane;
      reads.pass[read] = turn & ~(group_lanes - 1);
      reads.by_pass[read] = read;
    }
  }
  return reads;
}

/// Sets each read's queue, whose low bits are its bank. This is `Banks::bank_of` for one bit of all
/// the texels at a time, which the compiler can vectorize.
void join_queues(const Banks& banks, Reads& reads) {
  const std::size_t count = reads.count;
  const int lane_bits = std::countr_zero(banks.lanes);
  for (std::size_t read = 0; read < count; ++read)
    reads.queue[read] = reads.lane[read] >> lane_bits << banks.sums.size();
  for (std::size_t place = 0; place < banks.sums.size(); ++place) {
    for (std::size_t axis = 0; axis < reads.texel.size(); ++axis) {
      for (std::uint32_t terms = banks.sums[place][axis]; terms != 0; terms &= terms - 1) {
        const int bit = std::countr_zero(terms);
        for (std::size_t read = 0; read < count; ++read)
          reads.queue[read] ^= (reads.texel[axis][read] >> bit & 1U) << place;
      }
    }
  }
}

/// Cuts each pass of `reads` into as many as `banks` need, and returns how many there now are. In
/// each round, each bank serves the first unit that waits for it in each pass. Whether a read is
/// served is as good as random, so the loop has no branch.
std::uint32_t pass_through(const Banks& banks, Reads& reads) {
  join_queues(banks, reads);
  std::array<std::uint64_t, most_reads> units;  // NOLINT(*-member-init)
  PerRead waiting;
  for (std::size_t read = 0; read < reads.count; ++read) {
    units[read] = reads.block_of(read, banks.unit);
    waiting[read] = reads.by_pass[read];
    reads.pass[read] *= most_reads;
  }
  // The highest claim on each queue is that of the first read of the latest pass.
  std::array<std::uint32_t, std::size_t{warp_lanes} * most_banks> claims;  // NOLINT(*-member-init)
  std::fill_n(claims.begin(), warp_lanes / banks.lanes * banks.count(), 0);
  std::uint32_t passes = 0;
  std::uint32_t last_pass = UINT32_MAX;
  std::size_t served = 0;
  for (std::size_t left = reads.count; left > 0;) {
    for (const std::uint32_t read : std::span{waiting}.first(std::exchange(left, 0))) {
      const std::uint32_t pass = reads.pass[read];
      passes += pass != std::exchange(last_pass, pass) ? 1 : 0;
      std::uint32_t& claim = claims[reads.queue[read]];
      claim = std::max(claim, (passes * most_reads) + (most_reads - 1 - read));
      const std::uint32_t first = most_reads - 1 - (claim % most_reads);
      const std::uint32_t waits = units[first] != units[read] ? 1 : 0;
      reads.pass[read] = pass + waits;
      reads.by_pass[served] = read;
      waiting[left] = read;
      served += 1 - waits;
      left += waits;
    }
  }
  return passes;
}

/// The worst conflict of the group that starts at `first`, in the stage that `reads` last passed.
Conflict worst_conflict(BankKind kind, const Reads& reads, std::size_t first) {
  const auto round_of = [&](std::size_t read) { return reads.pass[read] % most_reads; };
  const auto queue_of = [&](std::size_t read) {
    return std::pair{reads.pass[read] / most_reads, reads.queue[read]};
  };
  std::size_t last = first;
  for (std::size_t read = first; read < first + reads.in_group; ++read)
    if (round_of(read) > round_of(last)) last = read;
  Conflict worst{kind, round_of(last) + 1};
  for (std::size_t read = first; read < first + reads.in_group; ++read)
    if (queue_of(read) == queue_of(last)) worst.lanes |= 1U << reads.lane[read];
  return worst;
}

std::uint32_t cycles_in(std::span<const Banks> stages, const WarpRule& rule,
                        const Placing& placing) {
  Reads reads = reads_of(rule, widest(stages), placing);
  std::uint32_t passes = 0;
  for (const Banks& banks : stages) passes = pass_through(banks, reads);
  return passes;
}

/// The stages that set the pace for `placing`, and their cycles.
std::pair<std::span<const Banks>, std::uint32_t> slowest_stages(const WarpRule& rule,
                                                                const Placing& placing) {
  std::pair<std::span<const Banks>, std::uint32_t> slowest;
  const std::size_t length = rule.overlapped ? 1 : rule.stages.size();
  for (std::size_t first = 0; first < rule.stages.size(); first += length) {
    const auto stages = std::span{rule.stages}.subspan(first, length);
    if (const std::uint32_t cycles = cycles_in(stages, rule, placing); cycles > slowest.second)
      slowest = {stages, cycles};
  }
  return slowest;
}

}  // namespace

std::uint32_t WarpRule::group() const {
  return in_pairs && widest(stages) == 4 ? 2 : widest(stages);
}

const Banks* WarpRule::banks(BankKind kind) const {
  const auto found = std::ranges::find(stages, kind, &Banks::kind);
  return found == stages.end() ? nullptr : &*found;
}

double hit_cost(const WarpRule& rule, const Placing& placing) {
  return std::max<double>(rule.floor, slowest_stages(rule, placing).second);
}

WarpRule for_texel_size(WarpRule rule, std::uint32_t from_bytes, std::uint32_t to_bytes) {
  const auto rescale = [&](std::uint32_t& x) {
    x = static_cast<std::uint32_t>(std::uint64_t{x} * from_bytes / to_bytes);
  };
  for (Banks& banks : rule.stages) {
    rescale(banks.unit[0]);
    banks.unit[0] = std::max(1U, banks.unit[0]);
    for (Coord& sum : banks.sums) rescale(sum[0]);
    std::erase(banks.sums, Coord{});
  }
  return rule;
}

std::vector<LaneGroup> schedule_of(const WarpRule& rule, const Placing& placing) {
  const std::span<const Banks> stages = slowest_stages(rule, placing).first;
  if (stages.empty()) return {};
  Reads reads = reads_of(rule, widest(stages), placing);
  std::vector<LaneGroup> groups(reads.count / reads.in_group);
  for (const Banks& banks : stages) {
    pass_through(banks, reads);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const Conflict worst = worst_conflict(banks.kind, reads, i * reads.in_group);
      if (worst.units > 1) groups[i].conflicts.push_back(worst);
    }
  }
  // By the group and the pass.
  std::map<std::pair<std::size_t, std::uint32_t>, LaneSet> passes;
  for (std::size_t read = 0; read < reads.count; ++read)
    passes[{read / reads.in_group, reads.pass[read]}] |= 1U << reads.lane[read];
  for (const auto& [place, lanes] : passes) {
    groups[place.first].cycles.push_back(lanes);
    groups[place.first].lanes |= lanes;
  }
  return groups;
}

Demand demand_of(const WarpRule& rule, const Coord& sector, const Placing& placing,
                 LaneSet missing) {
  const Banks by_sectors{.unit = sector};
  const Banks* const known = rule.banks(BankKind::tags);
  const Banks& tags = known == nullptr ? by_sectors : *known;
  Reads reads = reads_of(rule, tags.lanes, placing);
  join_queues(tags, reads);
  Blocks lines;
  Blocks sectors;
  Blocks looked_up;
  std::array<std::uint32_t, most_banks> turns{};
  for (std::size_t first = 0; first < reads.count; first += reads.in_group) {
    looked_up.clear();
    for (std::size_t read = first; read < first + reads.in_group; ++read) {
      const std::uint64_t line = reads.block_of(read, tags.unit);
      std::uint32_t& own_turns = turns[reads.queue[read] & (tags.count() - 1)];
      if (looked_up.add(line)) ++own_turns;
      if ((missing >> reads.lane[read] & 1U) != 0 && sectors.add(reads.block_of(read, sector)) &&
          lines.add(line))
        ++own_turns;
    }
  }
  return {hit_cost(rule, placing), lines.size(), sectors.size(),
          known == nullptr ? 0.0 : std::ranges::max(turns)};
}

std::array<double, 5> limits_of(const MissCosts& costs, const Demand& demand) {
  return {costs.floor, demand.hit_cycles, costs.line_cycles * demand.lines,
          costs.sector_cycles * demand.sectors, costs.second_turn ? demand.tag_turns : 0};
}

double miss_cost(const MissCosts& costs, const Demand& demand) {
  return std::ranges::max(limits_of(costs, demand));
}

}  // namespace texprobe
