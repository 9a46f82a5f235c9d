#include <algorithm>

#include "probes/hierarchy/hierarchy.hpp"
#include "probes/line/line.hpp"
#include "probes/size/size.hpp"
#include "probes/size/study_laps.hpp"

namespace texprobe::size {
namespace {

using Counts = std::vector<std::uint64_t>;

/// Rounds of refinement. Five suffice on a clean curve; the limit ends the search on a noisy one.
constexpr int most_rounds = 20;

/// The half-miss point and the sparse capacity are refined to within this share.
constexpr double fine_enough = 0.02;

/// Once the onset is known to this share, the points that show the strays can be placed below it.
constexpr double roughly_known = 0.05;

/// While the capacity's interval is wider than this many places, its neighbourhood is timed again.
constexpr std::uint64_t narrow_places = 2;

Counts scaled(std::uint64_t count, std::initializer_list<double> factors) {
  Counts counts;
  for (const double factor : factors)
    counts.push_back(static_cast<std::uint64_t>(factor * static_cast<double>(count)));
  return counts;
}

Counts below_onset(std::uint64_t onset) { return scaled(onset, {0.8, 0.85, 0.9}); }

Counts around(std::uint64_t count, std::uint64_t before, std::uint64_t after) {
  Counts counts;
  for (std::uint64_t near = count - std::min(count, before); near <= count + after; ++near)
    counts.push_back(near);
  return counts;
}

/// The points that narrow down a crossing that follows `count`; none if it is narrow enough.
Counts narrowing(const LapSweep& sweep, std::uint64_t count) {
  const std::uint64_t next = sweep.tried_after(count);
  if (count == 0 || static_cast<double>(next) <= (1 + fine_enough) * static_cast<double>(count))
    return {};
  return quarter_points(count, next);
}

/// The points that narrow down an onset that lies from `onset` to before `next`.
Counts closing_in(std::uint64_t onset, std::uint64_t next) {
  return next == onset + 1 ? around(onset, 1, 3) : quarter_points(onset, next);
}

bool is_roughly_known(std::uint64_t onset, std::uint64_t next) {
  return static_cast<double>(next - 1) <= (1 + roughly_known) * static_cast<double>(onset);
}

Counts surroundings_of(std::uint64_t onset) {
  Counts counts = below_onset(onset);
  append(counts, scaled(onset, {1.02, 1.05}));
  return counts;
}

/// All that the round after `counts` may ask for, whatever they show.
Counts after(const Counts& counts, std::uint64_t onset, const LapSweep& sweep, std::uint64_t half,
             bool surroundings_measured) {
  std::set<std::uint64_t> ends{counts.begin(), counts.end()};
  ends.insert({onset, sweep.tried_after(onset), half, sweep.tried_after(half)});
  ends.erase(0);
  Counts likely;
  for (auto end = ends.lower_bound(onset); std::next(end) != ends.end(); ++end) {
    const auto [from, to] = std::pair{*end, *std::next(end)};
    append(likely, closing_in(from, to));
    if (!surroundings_measured && from < sweep.tried_after(onset) && is_roughly_known(from, to))
      append(likely, surroundings_of(from));
  }
  return likely;
}

/// Narrows the onset down to one place, and the half-miss point with it.
void refine(LapSweep& sweep) {
  bool surroundings_measured = false;
  for (int round = 0; round < most_rounds; ++round) {
    const Ramp ramp = sweep.ramp();
    const std::uint64_t onset = count_in(find_onset({}, ramp).value);
    const std::uint64_t next = sweep.tried_after(onset);
    if (onset == 0 || next == 0) return;
    Counts counts = closing_in(onset, next);
    if (!surroundings_measured && is_roughly_known(onset, next)) {
      append(counts, surroundings_of(onset));
      surroundings_measured = true;
    }
    const std::uint64_t half = count_in(find_last_within({}, ramp, 0.5).value);
    append(counts, narrowing(sweep, half));
    if (!sweep.measure(counts, 1, after(counts, onset, sweep, half, surroundings_measured))) return;
  }
}

void search_onset(Campaign& campaign, const Chase& base) {
  if (!campaign.may_search()) return;
  LapSweep sweep{campaign, size_sweep, base};
  if (!sweep.ramp().empty()) return;
  Counts coarse;
  for (const std::uint64_t bytes : {kib / 2, 2 * kib, 8 * kib, 32 * kib, 128 * kib, 256 * kib})
    coarse.push_back(std::max<std::uint64_t>(1, bytes / place_bytes(base)));
  sweep.climb(coarse, 0.5);
  refine(sweep);
  // Strays hide the first few misses of the ramp, and only more laps tell the two apart.
  for (const std::uint64_t laps : {4U, 16U, 17U, 18U, 19U}) {
    const Estimate onset = find_onset({}, sweep.ramp());
    if (onset.status != Status::ok || count_in(onset.high) - count_in(onset.low) <= narrow_places)
      return;
    Counts counts = around(count_in(onset.value), 3, 2);
    append(counts, below_onset(count_in(onset.value)));
    sweep.measure(counts, laps);
    refine(sweep);
  }
}

/// Some blocks of texels map onto only part of the sets, so with three axes a slice is tried too.
void search_capacity(Campaign& campaign, Chase base) {
  search_onset(campaign, base);
  base.flat = true;
  if (axes_of(base.path) == 3) search_onset(campaign, base);
}

/// The footprints that the user named, each rounded down to whole places.
void measure_footprints(Campaign& campaign, Sweep sweep, const Chase& base,
                        const Counts& footprints) {
  std::vector<Chase> batch;
  for (const std::uint64_t footprint : footprints) {
    batch.push_back(lap_over(base, std::max<std::uint64_t>(1, footprint / place_bytes(base))));
    // Too small a footprint is left as it was given, for the device to refuse by name.
    batch.back().footprint_bytes = std::min(footprint, batch.back().footprint_bytes);
    if (sweep == size_sweep && axes_of(base.path) == 3) {
      batch.push_back(batch.back());
      batch.back().flat = true;
    }
  }
  campaign.measure(sweep, batch);
}

void measure_size(Campaign& campaign, const Chase& base, bool dense, const Counts& footprints) {
  if (!footprints.empty())
    measure_footprints(campaign, dense ? size_sweep : line::sparse_sweep, base, footprints);
  else if (dense)
    search_capacity(campaign, base);
  else
    measure_sparse_capacity(campaign, base);
}

/// Where a search would give the capacity away, the sweep is the first one of lab 2.
Counts usual_footprints(const Campaign& campaign) {
  Counts footprints;
  for (std::uint64_t bytes = 16 * kib; bytes <= 512 * kib && !campaign.may_search();
       bytes += 16 * kib)
    footprints.push_back(bytes);
  return footprints;
}

void study_size(Campaign& campaign, const Axes& axes) {
  for (const Subject& subject : subjects_of(axes, {Path::tex1d})) {
    const Coord line = line::measure(campaign, subject);
    Chase base = campaign.on(subject);
    for (const std::uint32_t stride : strides_of(axes, subject.texel_bytes, {line[0]})) {
      base.stride = {stride, line[1], line[2]};
      for (const Walk walk : axes.of(setting::walk, {Walk::sequential})) {
        base.walk = walk;
        for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
          base.carveout_bytes = carveout;
          measure_size(campaign, base, base.stride[0] <= line[0],
                       axes.of(setting::footprint, usual_footprints(campaign)));
        }
      }
    }
    if (has_own_caches(subject.path) && !axes.has(setting::footprint))
      hierarchy::measure(campaign, subject, {});
  }
}

}  // namespace

void measure_sparse_capacity(Campaign& campaign, const Chase& base) {
  if (!campaign.may_search()) return;
  LapSweep sweep{campaign, line::sparse_sweep, base};
  sweep.climb({1, 32, 256, 1024}, 0.5);
  for (int round = 0; round < most_rounds; ++round) {
    const Estimate resident = find_last_within({}, sweep.ramp(), line::resident_miss_share);
    if (!sweep.measure(narrowing(sweep, count_in(resident.value)))) return;
  }
}

std::optional<std::uint64_t> measure_capacity(Campaign& campaign, const Subject& subject) {
  Chase base = campaign.on(subject);
  base.stride = line::measure(campaign, subject);
  search_capacity(campaign, base);
  const Estimate capacity = dense_capacity(campaign.recording(), subject);
  if (capacity.status != Status::ok) return std::nullopt;
  return count_in(capacity.value);
}

std::optional<std::uint64_t> capacity_if_known(Campaign& campaign, const Subject& subject) {
  std::optional<std::uint64_t> capacity;
  Campaign::optionally([&] { capacity = measure_capacity(campaign, subject); });
  return capacity;
}

Study study() {
  return {"How big is the texture cache?",
          "--path array2d --footprint 16KiB:512KiB:4KiB",
          {setting::footprint, setting::stride, setting::walk, setting::carveout},
          study_size,
          all_of<Path>(),
          {1, 2, 4, 8, 16},
          {Path::constant}};
}

}  // namespace texprobe::size
