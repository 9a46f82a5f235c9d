// Which variants of a real kernel keep its results, and which of those wins.

#include "probes/advise/launch/ranking.hpp"

#include <algorithm>
#include <map>

#include "probes/advise/variants_found.hpp"

namespace texprobe::advise::launches {
namespace {

/// A few runs do not show the largest difference that there can be, whether it comes from the order
/// of atomics or from rounded weights.
constexpr double unseen_factor = 4;

/// Where the baseline's own results vary by more than this, a fault could hide behind that.
constexpr double most_telling_variation = 0.01;

/// Where the weights' last bits change results by more than this, as they can the choice of a
/// label, the user must decide whether that is still the same job.
constexpr double most_finer_error = 0.1;

Accuracy accuracy_in(const KernelVariant& e, const Measurement& m) {
  if (e.untouched) return Accuracy::exact;
  const double variation = measured::variation.of(m);
  const double rounding = std::max(reordered_sum, unseen_factor * variation);
  // A kernel that always gives the same bits must give them here too.
  const double tolerance = e.has_atomics || variation > 0 ? rounding : 0;
  const double error = measured::error.of(m);
  if (variation > most_telling_variation && (e.by_hand || e.regrouped)) return Accuracy::unchecked;
  if (error <= tolerance) return Accuracy::exact;
  // It must give what the plainest interpolation by hand gives, and the texture unit's rounded
  // weights must be all that sets the baseline apart from that.
  if (e.by_hand && measured::reference_error.of(m) <= rounding && error <= most_finer_error &&
      error <= rounding + (unseen_factor * measured::weights_error.of(m)))
    return Accuracy::finer;
  return e.regrouped || error >= no_comparison ? Accuracy::different : Accuracy::inexact;
}

/// From the one that may win most readily.
int severity_of(Accuracy accuracy) {
  using enum Accuracy;
  constexpr std::array order{exact, finer, inexact, unchecked, different};
  return static_cast<int>(std::ranges::find(order, accuracy) - order.begin());
}

void add_launch(Contender& c, const KernelVariant& e, const Runs& runs) {
  const Measurement& m = runs.any().measurement();
  const double refill_us = e.refill_every == 0 ? 0 : measured::copy_us.of(m) / e.refill_every;
  const Estimate blank =
      new_estimate(variant_time, subject_of(e), e.untouched ? "untouched" : "variant", e.reading,
                   e.block, e.order, e.launch);
  c.passes.push_back(from_launches(blank, runs, microseconds_a_pass));
  c.times.push_back(from_launches(blank, runs, [&](const Run& run, double ns) {
    return microseconds_a_pass(run, ns) + refill_us;
  }));
  c.accuracy = std::ranges::max(c.accuracy, accuracy_in(e, m), {}, severity_of);
  c.error = std::max(c.error, rounded_up(measured::error.of(m)));
  c.variation = std::max(c.variation, rounded_up(measured::variation.of(m)));
  c.copy_us = std::max(c.copy_us, measured::copy_us.of(m));
  c.changes_nothing |= measured::outputs.is_in(m) && measured::outputs.of(m) == 0;
}

void find_slowdowns(std::vector<Contender>& all, double max_error) {
  std::size_t launches = 0;
  for (const Contender& c : all) launches = std::max(launches, c.times.size());
  const auto is_whole = [&](const Contender& c) {
    return std::cmp_equal(std::ranges::count(c.times, Status::ok, &Estimate::status), launches);
  };
  std::vector<double> least(launches, INFINITY);
  for (Contender& c : all) {
    c.admitted = is_whole(c) && (c.accuracy == Accuracy::exact || c.accuracy == Accuracy::finer ||
                                 (c.accuracy == Accuracy::inexact && c.error <= max_error));
    for (std::size_t i = 0; c.admitted && i < launches; ++i)
      least[i] = std::min(least[i], c.microseconds(i));
  }
  for (Contender& c : all) {
    if (!is_whole(c)) continue;
    c.slowdown = 0;
    for (std::size_t i = 0; i < launches; ++i)
      c.slowdown = std::max(c.slowdown, c.microseconds(i) / least[i]);
  }
}

bool is_clearly_faster(const Contender& c, const Contender& than) {
  for (std::size_t i = 0; i < c.times.size(); ++i)
    if (c.times[i].high < than.times[i].low) return true;
  return false;
}

void rank(std::vector<Contender>& all) {
  std::ranges::stable_sort(all, {},
                           [](const Contender& c) { return std::pair{!c.admitted, c.slowdown}; });
  const Contender& fastest = all.front();
  if (!fastest.admitted) return;
  const auto change = [&](const Contender& c) {
    const KernelVariant& e = c.experiment;
    const bool ties = c.admitted && (c.slowdown <= least_gain_for_trouble * fastest.slowdown ||
                                     (e.untouched && !is_clearly_faster(fastest, c)));
    return std::tuple{!ties, !e.untouched, severity_of(c.accuracy), c.copy_us > 0,
                      e.reading.size()};
  };
  const auto winner = std::ranges::min_element(all, {}, change);
  std::rotate(all.begin(), winner, winner + 1);
}

}  // namespace

std::vector<std::vector<Contender>> rankings_in(const IndexedRecording& recording) {
  std::map<std::array<std::uint32_t, 3>, std::vector<Contender>> searches;
  for (const auto& [e, runs] : launches_in<KernelVariant>(recording, advise_sweep)) {
    std::vector<Contender>& all = searches[{e.source_digest, e.launch_digest, e.refill_every}];
    const auto known = std::ranges::find_if(
        all, [&, &own = e](const Contender& c) { return is_same_variant(c.experiment, own); });
    add_launch(known == all.end() ? all.emplace_back(Contender{e}) : *known, e, runs);
  }
  std::vector<std::vector<Contender>> rankings;
  for (auto& [search, all] : searches) {
    find_slowdowns(all, recording.options.max_error);
    rank(all);
    rankings.push_back(std::move(all));
  }
  return rankings;
}

std::string variant_text(const KernelVariant& e) {
  if (e.untouched) return "the kernel as it is";
  return joined(std::array{layout_text({e.block, e.order}), e.reading}, {}, ", reading ");
}

}  // namespace texprobe::advise::launches
