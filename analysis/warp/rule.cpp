#include "analysis/warp/rule.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <span>
#include <utility>

namespace texprobe {
namespace {

/// A filter reads up to eight texels for each lane.
constexpr std::size_t most_reads = std::size_t{8} * warp_lanes;

/// One texel for one lane. `pass` is the same for reads that no stage has parted so far.
struct Read {
  Coord texel;
  std::uint32_t lane;
  std::uint32_t pass;
};

/// It is filled for every simulated fetch, so it neither allocates nor clears its room.
template <class T>
class ShortList {  // NOLINT(*-member-init)
 public:
  void add(const T& item) { items_[size_++] = item; }
  void clear() { size_ = 0; }
  [[nodiscard]] std::span<T> items() { return {items_.data(), size_}; }

  /// Returns whether `item` was new.
  bool add_once(const T& item) {
    if (std::ranges::find(items(), item) != items().end()) return false;
    add(item);
    return true;
  }

 private:
  std::array<T, most_reads> items_;
  std::size_t size_ = 0;
};

/// A number for the block of `shape` that holds `texel`. No image is longer than 2^16 along y or z.
std::uint64_t block_of(const Coord& texel, const Coord& shape) {
  const auto along = [&](std::size_t axis) {
    return std::uint64_t{texel[axis] & ~(shape[axis] - 1)};
  };
  return along(0) ^ (along(1) << 32U) ^ (along(2) << 48U);
}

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

void add_reads(const WarpRule& rule, const Spot& spot, std::uint32_t lane, ShortList<Read>& reads) {
  for (std::uint32_t corner = 0; corner < 1U << rule.filtered_axes; ++corner) {
    Coord texel = spot.texel;
    bool needed = true;
    for (std::size_t axis = 0; axis < rule.filtered_axes; ++axis) {
      if ((corner >> axis & 1U) == 0) continue;
      ++texel[axis];
      needed = needed && (rule.reads_weightless || spot.beyond[axis] != 0);
    }
    if (needed) reads.add({texel, lane, 0});
  }
}

std::uint32_t widest(std::span<const Banks> stages) {
  return std::ranges::max(stages, {}, &Banks::lanes).lanes;
}

/// Calls `visit` with the reads of each group of `lanes`, in the order in which banks take them.
template <class Visit>
void for_each_group(const WarpRule& rule, std::uint32_t lanes, const Placing& placing,
                    Visit visit) {
  const bool pairs = rule.in_pairs && lanes == 4;
  const std::uint32_t size = pairs ? 2 : lanes;
  const auto by_columns = [&](std::uint32_t quad) {
    if (lanes < 4 || (!pairs && rule.order != QuadOrder::nearer))
      return lanes >= 4 && rule.order == QuadOrder::columns;
    return is_nearer_by_columns(std::span{placing}.subspan(quad, 4), pairs);
  };
  ShortList<Read> reads;
  for (std::uint32_t first = 0; first < warp_lanes; first += size) {
    reads.clear();
    for (std::uint32_t turn = first; turn < first + size; ++turn) {
      const bool middle = turn % 4 == 1 || turn % 4 == 2;
      const std::uint32_t lane = middle && by_columns(turn & ~3U) ? turn ^ 3U : turn;
      add_reads(rule, placing[lane], lane, reads);
    }
    visit(reads.items());
  }
}

/// Cuts each pass of `reads` into as many as `banks` need. Returns the passes that there now are,
/// and notes the worst conflict.
std::uint32_t pass_through(const Banks& banks, std::span<Read> reads, Conflict& worst) {
  /// A unit that waits for a bank. Those of one pass, bank and set of lanes have the same `queue`.
  struct Waiting {
    std::uint64_t queue;
    std::uint64_t unit;
    std::uint32_t next_pass;
    LaneSet lanes;
  };
  ShortList<Waiting> waiting;
  ShortList<std::uint32_t> passes;
  worst = {banks.kind};
  std::uint64_t worst_queue = UINT64_MAX;
  for (Read& read : reads) {
    const std::uint64_t queue =
        std::uint64_t{read.pass} << 32U |
        (((read.lane & ~(banks.lanes - 1)) * most_banks) + banks.bank_of(read.texel));
    const std::uint64_t unit = block_of(read.texel, banks.unit);
    std::uint32_t ahead = 0;
    auto same = waiting.items().begin();
    for (; same != waiting.items().end() && (same->queue != queue || same->unit != unit); ++same)
      ahead += same->queue == queue ? 1 : 0;
    if (same != waiting.items().end()) {
      same->lanes |= 1U << read.lane;
      read.pass = same->next_pass;
      continue;
    }
    read.pass = (read.pass * std::uint32_t{most_reads}) + ahead;
    waiting.add({queue, unit, read.pass, 1U << read.lane});
    passes.add_once(read.pass);
    if (ahead < worst.units) continue;
    worst.units = ahead + 1;
    worst_queue = queue;
  }
  for (const Waiting& one : waiting.items())
    if (one.queue == worst_queue) worst.lanes |= one.lanes;
  return static_cast<std::uint32_t>(passes.items().size());
}

std::uint32_t cycles_in(std::span<const Banks> stages, const WarpRule& rule,
                        const Placing& placing) {
  std::uint32_t cycles = 0;
  for_each_group(rule, widest(stages), placing, [&](std::span<Read> reads) {
    Conflict ignored;
    std::uint32_t passes = 0;
    for (const Banks& banks : stages) passes = pass_through(banks, reads, ignored);
    cycles += passes;
  });
  return cycles;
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
  std::vector<LaneGroup> groups;
  if (stages.empty()) return groups;
  for_each_group(rule, widest(stages), placing, [&](std::span<Read> reads) {
    LaneGroup& group = groups.emplace_back();
    for (const Banks& banks : stages) {
      Conflict worst;
      pass_through(banks, reads, worst);
      if (worst.units > 1) group.conflicts.push_back(worst);
    }
    std::map<std::uint32_t, LaneSet> passes;
    for (const Read& read : reads) passes[read.pass] |= 1U << read.lane;
    for (const auto& [pass, lanes] : passes) {
      group.cycles.push_back(lanes);
      group.lanes |= lanes;
    }
  });
  return groups;
}

Demand demand_of(const WarpRule& rule, const Coord& sector, const Placing& placing,
                 LaneSet missing) {
  const Banks by_sectors{.unit = sector};
  const Banks* const known = rule.banks(BankKind::tags);
  const Banks& tags = known == nullptr ? by_sectors : *known;
  ShortList<std::uint64_t> lines;
  ShortList<std::uint64_t> sectors;
  ShortList<std::uint64_t> looked_up;
  std::array<std::uint32_t, most_banks> turns{};
  for_each_group(rule, tags.lanes, placing, [&](std::span<Read> reads) {
    looked_up.clear();
    for (const Read& read : reads) {
      const std::uint64_t line = block_of(read.texel, tags.unit);
      if (looked_up.add_once(line)) ++turns[tags.bank_of(read.texel)];
      if ((missing >> read.lane & 1U) != 0 && sectors.add_once(block_of(read.texel, sector)) &&
          lines.add_once(line))
        ++turns[tags.bank_of(read.texel)];
    }
  });
  return {hit_cost(rule, placing), static_cast<double>(lines.items().size()),
          static_cast<double>(sectors.items().size()),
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
