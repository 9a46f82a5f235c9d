#include "probes/advise/stages.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace texprobe::advise {
namespace {

constexpr double any_factor = std::numeric_limits<double>::infinity();

/// A way this close to the best of its family may become its best.
constexpr double near_best_of_family = 1.1;

/// Once a search has taken this long, only the leaders enter a stage.
constexpr double most_search_seconds = 10;

/// What a variant costs: compiling it, if it has code of its own; loading it; its passes; and
/// filling its image twice.
constexpr double seconds_to_compile = 0.05;
constexpr double seconds_to_load = 0.01;
constexpr double passes_to_time = 7;
constexpr double filled_bytes_per_second = 1e11;

constexpr std::uint32_t padded_sector_bytes = 32;
constexpr std::uint32_t padded_line_bytes = 128;

std::vector<Variant> with_lod0(Variant e) {
  if (!can_name_level(e) || e.call == Call::lod0) return {};
  e.call = Call::lod0;
  return {e};
}

std::vector<Variant> in_layouts(Variant e, const std::vector<ThreadLayout>& layouts) {
  std::vector<Variant> variants;
  for (const auto& [block, order] : layouts) {
    e.block = block;
    e.order = order;
    variants.push_back(e);
  }
  return variants;
}

std::vector<Variant> in_blocks(const Variant& e, const std::vector<Coord>& blocks) {
  std::vector<ThreadLayout> layouts(blocks.size());
  std::ranges::transform(blocks, layouts.begin(), [](const Coord& b) { return ThreadLayout{b}; });
  return in_layouts(e, layouts);
}

/// Rows that lie a multiple of 128 bytes apart meet in the same banks. Rows of an odd number of
/// sectors do so less, and stay aligned, and those of an odd number of words do so least. That
/// helps warps that span several rows, which may have lost so far, so each block is tried again.
std::vector<Variant> with_padding(Variant e, const std::vector<Coord>& blocks) {
  if (!can_pad(e)) return {};
  e.padding = 0;
  const auto row_bytes = pitch_texels(e) * e.texel_bytes;
  const bool pitched = is_texture(e.path);
  std::vector<Variant> variants;
  for (const std::uint32_t unit :
       pitched ? std::vector{padded_line_bytes}
               : std::vector{padded_sector_bytes, std::max(link_bytes, e.texel_bytes)}) {
    const std::uint64_t units = ((row_bytes + unit - 1) / unit) | 1U;
    e.padding = static_cast<std::uint32_t>(((units * unit) - row_bytes) / e.texel_bytes);
    if (e.padding > 0) append(variants, in_blocks(e, pitched ? std::vector{e.block} : blocks));
  }
  return variants;
}

/// Each warp that another order gives, in the block of `e` if that can give it.
std::vector<Variant> in_other_orders(const Variant& e, std::vector<Coord> blocks) {
  std::ranges::stable_partition(blocks, [&](const Coord& block) { return block == e.block; });
  std::vector<ThreadLayout> layouts = layouts_of(blocks);
  std::ranges::stable_partition(
      layouts, [](const ThreadLayout& layout) { return layout.order == ThreadOrder::rows; });
  std::vector<std::vector<Coord>> warps;
  std::vector<ThreadLayout> others;
  for (const ThreadLayout& layout : layouts) {
    std::vector<Coord> warp(std::min<std::uint64_t>(warp_lanes, volume(layout.block)));
    for (std::uint32_t lane = 0; lane < warp.size(); ++lane) warp[lane] = position_of(layout, lane);
    const std::size_t known = warps.size();
    if (find_or_add(warps, warp) == known && layout.order != ThreadOrder::rows)
      others.push_back(layout);
  }
  return in_layouts(e, others);
}

auto family_of(const Variant& e) {
  return std::tuple{is_plain_load(e.path), has_own_caches(e.path), is_uncached(e.path), e.call,
                    e.filter == Filter::gather};
}

/// The fastest variant of each way that does the baseline's job, or any if none was timed.
std::vector<const Trial*> best_of_each_way(std::span<const Trial> found) {
  std::vector<std::tuple<Path, Filter, Call, Format, std::string>> ways;
  std::vector<const Trial*> best;
  for (const Trial& v : found) {
    const Variant& w = v.experiment;
    if (v.accuracy == Accuracy::different) continue;
    const std::size_t way = find_or_add(ways, {w.path, w.filter, w.call, w.format, w.defines});
    if (way == best.size()) best.push_back(&v);
    if (v.is_timed() && (!best[way]->is_timed() || v.microseconds() < best[way]->microseconds()))
      best[way] = &v;
  }
  return best;
}

/// How many times as long `v` takes as the fastest of the `ways` that `counts`.
double lag_of(const Trial& v, const std::vector<const Trial*>& ways, auto counts) {
  double fastest = v.microseconds();
  for (const Trial* const other : ways)
    if (other->is_timed() && counts(*other)) fastest = std::min(fastest, other->microseconds());
  return v.microseconds() / fastest;
}

/// For `count` variants that are about as fast as `v`.
double seconds_for(const Trial& v, double count, bool compiled) {
  const double pass_us =
      number_in(v.pass_us.value) + reading::noise_pass_us.of(v.runs.any().measurement());
  return count *
         ((compiled ? seconds_to_compile : 0) + seconds_to_load + (passes_to_time * pass_us / 1e6) +
          (static_cast<double>(v.experiment.footprint_bytes) / filled_bytes_per_second));
}

double seconds_left(const Stage& stage, std::span<const Trial> found) {
  double left = most_search_seconds;
  for (const Trial& v : found)
    if (v.is_timed()) left -= seconds_for(v, 1, false);
  return std::min(left, stage.seconds);
}

/// A way that may enter a stage.
struct Entrant {
  const Trial* trial;
  /// Behind the fastest that is as accurate.
  double lag;
  /// It is the best exact way of its family, or the best of all, or the best in the widest format.
  bool leads;
};

std::vector<Entrant> entrants_of(const Stage& stage, std::span<const Trial> found) {
  const std::vector<const Trial*> ways = best_of_each_way(found);
  std::vector<const Trial*> changed = ways;
  std::erase_if(changed, [&](const Trial* v) { return stage.changes(v->experiment).empty(); });
  std::vector<Entrant> entrants;
  for (const Trial* const v : changed) {
    const Variant& w = v->experiment;
    if (!v->is_timed()) continue;
    const auto as_accurate = [&](const Trial& t) {
      return t.cost_in_error() <= v->cost_in_error();
    };
    const auto is_widest = [](const Trial& t) {
      return t.experiment.format == t.experiment.baseline_format;
    };
    const double lag = lag_of(*v, ways, as_accurate);
    const double family_lag = lag_of(*v, changed, [&](const Trial& t) {
      return as_accurate(t) && family_of(t.experiment) == family_of(w);
    });
    const bool leads = (v->accuracy == Accuracy::exact && family_lag == 1) ||
                       lag_of(*v, changed, [](const Trial&) { return true; }) == 1 ||
                       (is_widest(*v) && lag_of(*v, changed, is_widest) == 1);
    if (lag <= stage.reach || (family_lag <= near_best_of_family && lag <= stage.family_reach))
      entrants.push_back({v, lag, leads});
  }
  return entrants;
}

}  // namespace

std::vector<Stage> stages_of(const Search& search) {
  const std::vector<Coord>& blocks = search.blocks;
  std::vector<Stage> stages;
  // The factors are about the most that each change has been seen to gain.
  if (search.varies(Aspect::lod0)) stages.push_back({with_lod0, 2.5, any_factor, 1, any_factor});
  stages.push_back({[=](const Variant& e) { return in_blocks(e, blocks); }, 2, any_factor, 3.5,
                    any_factor, true});
  if (search.varies(Aspect::padding))
    stages.push_back({[=](const Variant& e) { return with_padding(e, blocks); }, 1.1, 4, 1, 2});
  if (search.varies(Aspect::order))
    stages.push_back(
        {[=](const Variant& e) { return in_other_orders(e, blocks); }, 1.25, 2.5, 3, 1.5});
  return stages;
}

std::vector<Variant> variants_in(const Stage& stage, std::span<const Trial> found) {
  std::vector<Entrant> entrants = entrants_of(stage, found);
  // Without --max-error only an exact variant wins, so those come first.
  std::ranges::stable_sort(entrants, {}, [](const Entrant& e) {
    return std::tuple{!e.leads, e.trial->accuracy != Accuracy::exact, e.lag};
  });
  // In the order of `found`, ways that share an image follow each other.
  std::map<const Trial*, std::vector<Variant>> chosen;
  double left = seconds_left(stage, found);
  for (const auto& [trial, lag, leads] : entrants) {
    const std::vector<Variant> changes = stage.changes(trial->experiment);
    const bool compiled =
        changes.back().order != ThreadOrder::rows || changes.back().call != trial->experiment.call;
    left -= seconds_for(*trial, static_cast<double>(changes.size()), compiled);
    if (left >= 0 || (leads && lag <= stage.late_reach)) chosen[trial] = changes;
  }
  for (const Trial* const v : best_of_each_way(found))
    if (stage.retries && !v->is_timed()) chosen[v] = stage.changes(v->experiment);
  std::vector<Variant> variants;
  for (const auto& [trial, changes] : chosen) append(variants, changes);
  return variants;
}

}  // namespace texprobe::advise
