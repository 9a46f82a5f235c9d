// L2's sector and line are found as L1's are, with pairs of texels that lie ever further apart.

#include <functional>

#include "probes/core/estimate/pairs.hpp"
#include "probes/l2/l2.hpp"
#include "probes/latency/latency.hpp"
#include "probes/sector/sector.hpp"

namespace texprobe::l2 {
namespace {

/// Twice as many scattered texels must be this much slower, which is far beyond a mean's scatter.
constexpr double least_l2_contrast = 1.1;

/// Concludes `estimate` with the least distance in bytes at which `judge` finds the pairs apart.
Estimate from_pairs(Estimate estimate, const Runs& runs,
                    const std::function<Pairing(const Runs&)>& judge) {
  cite(estimate, runs);
  if (!runs.lost.empty()) return disturbed(estimate, runs.lost);
  double bytes = 0;
  for (const auto& [distance, pairs] :
       group_by(runs, [](const Run& run) { return run.chase().partner[0]; })) {
    if (distance == 0) continue;
    bytes = 1.0 * distance * pairs.any().experiment()->texel_bytes;
    const Pairing pairing = judge(pairs);
    if (pairing == Pairing::apart) return found(estimate, bytes, {bytes, bytes});
    if (pairing == Pairing::unclear)
      return undetermined(estimate, "texels " + in_tenths(bytes) +
                                        " bytes apart belong together only some of the time");
  }
  if (bytes == 0)
    return undetermined(estimate, "no number of scattered texels overflowed L2, or none was tried");
  return at_least(estimate, 2 * bytes, 2 * bytes, {}, "every pair tried belongs together");
}

Estimates estimate_l2(const IndexedRecording& recording, const Subject& subject) {
  Estimates estimates;
  const Runs by_sm = select(recording, subject, l2_sm_sweep);
  if (by_sm.empty()) return {};
  if (is_linear(subject.path))
    estimates = {estimate_l2_sector(recording, subject), estimate_l2_fetch(recording, subject),
                 estimate_l2_line(recording, subject)};
  for (Estimate& shape : estimates)
    if (shape.status == Status::lower_bound)
      shape = undetermined(shape, "no pair tried lay apart, so something else hides the misses");
  for (const auto& [sm, runs] :
       group_by(by_sm, [](const Run& run) { return run.chase().sm.value_or(0); })) {
    estimates.push_back(latency::latency_of(new_estimate(quantity::l2_sm_latency, subject, sm),
                                            recording, runs, Level::l2));
  }
  return estimates;
}

/// What a miss in L2 brings in, with CUDA's limit on that `lowered` or as usual.
Estimate from_cold_pairs(const Estimate& estimate, const IndexedRecording& recording,
                         const Subject& subject, bool lowered) {
  if (const auto failure = sector::without_l1_sector(estimate, recording, subject)) return *failure;
  const Split split = split_after(recording, subject, Level::l2);
  if (!split.cycles) return inherit_failure(estimate, split.failure);
  const Runs runs = filter(select(recording, subject, l2_sector_sweep), [&](const Run& run) {
    return (run.chase().l2_fetch_bytes != 0) == lowered;
  });
  // A cold pair goes to DRAM once if it comes in together, and twice if not.
  return from_pairs(estimate, runs, [&](const Runs& pairs) {
    return pairing_at((2 * miss_share(pairs, *split.cycles)) - 1);
  });
}

}  // namespace

double scatter_cycles(const Histogram& fetches) { return trimmed_mean(fetches, 0.05); }

Estimate estimate_l2_sector(const IndexedRecording& recording, const Subject& subject) {
  return from_cold_pairs(new_estimate(l2_sector, subject), recording, subject, true);
}

Estimate estimate_l2_fetch(const IndexedRecording& recording, const Subject& subject) {
  return from_cold_pairs(new_estimate(l2_fetch, subject), recording, subject, false);
}

Estimate estimate_l2_line(const IndexedRecording& recording, const Subject& subject) {
  const Estimate line = new_estimate(l2_line, subject);
  if (const auto failure = sector::without_l1_sector(line, recording, subject)) return *failure;
  const Runs runs = select(recording, subject, l2_line_sweep);
  const auto singles = [&](std::uint32_t places) {
    return scatter_cycles(pooled(filter(runs, [&](const Run& run) {
      return run.chase().partner == Coord{} && run.chase().places == places;
    })));
  };
  // So many pairs are as slow as that many single texels if they share lines, and else as twice
  // that many.
  return from_pairs(line, runs, [&](const Runs& pairs) {
    const double once = singles(pairs.any().chase().places);
    const double twice = singles(2 * pairs.any().chase().places);
    if (once <= 0 || twice < least_l2_contrast * once) return Pairing::unclear;
    return pairing_at((scatter_cycles(pooled(pairs)) - once) / (twice - once));
  });
}

Estimator estimator() {
  return {.sweeps = {l2_sector_sweep, l2_line_sweep, l2_sm_sweep},
          .answers = {l2_sector, l2_fetch, l2_line, quantity::l2_sm_latency},
          .from_chases = estimate_l2,
          .premises = {quantity::l2_latency},
          .obstacle = beyond_a_twin};
}

}  // namespace texprobe::l2
