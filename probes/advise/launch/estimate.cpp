// The estimates of `advise` for a real kernel, and the sentences that go with its winner.

#include <fmt/format.h>

#include <set>

#include "probes/advise/launch/ranking.hpp"
#include "probes/advise/variants_found.hpp"

namespace texprobe::advise::launches {
namespace {

using Ranking = std::span<const Contender>;

/// A choice that gains less than this is not worth a word.
constexpr double least_telling_gain = 1.03;

/// Nobody would trade a larger error for speed.
constexpr double most_suggested_error = 0.05;

const Contender* first_where(Ranking ranking, const auto& holds) {
  const auto found = std::ranges::find_if(ranking, holds);
  return found == ranking.end() ? nullptr : &*found;
}

std::string us_text(double microseconds) {
  return number_text(significant(microseconds, 3)) + " us";
}

/// "486 us", or with several launches "486 us and 212 us".
std::string times_text(const Contender& c) {
  return joined(c.times, [](const Estimate& t) { return us_text(number_in(t.value)); }, " and ");
}

std::string gain_text(const Contender& winner, const Contender& baseline) {
  std::vector<std::string> gains;
  for (std::size_t i = 0; i < winner.times.size(); ++i) {
    const double gain = baseline.microseconds(i) / winner.microseconds(i);
    const std::string lead =
        gain >= 1 ? lead_text(gain) : fmt::format("{:.0f}% slower than", 100 * ((1 / gain) - 1));
    gains.push_back(
        fmt::format("{} pass takes {}, which is {} your kernel's {}.",
                    winner.times.size() == 1 ? "A" : fmt::format("In launch {}, a", i + 1),
                    us_text(winner.microseconds(i)), lead, us_text(baseline.microseconds(i))));
  }
  if (winner.times.size() > 1)
    gains.push_back(fmt::format("In no launch is it over {:.0f}% behind the best for that launch.",
                                std::ceil(100 * (winner.slowdown - 1))));
  return joined(gains, {}, " ");
}

std::string results_text(Ranking ranking) {
  const Contender& winner = ranking.front();
  if (winner.error == 0) return "Its results are the same, bit for bit.";
  const std::string error = percent_text(winner.error);
  if (winner.accuracy == Accuracy::inexact)
    return "Its results are off by up to " + error + ", which --max-error admits.";
  if (winner.accuracy == Accuracy::exact)
    return winner.variation > 0
               ? "Its results differ by up to " + error + ", as your kernel's own runs do by " +
                     percent_text(winner.variation) + "."
               : "Its results are the same, up to rounding.";
  const Contender* const same = first_where(
      ranking, [](const Contender& c) { return c.admitted && c.accuracy == Accuracy::exact; });
  return "The winner interpolates with full floats, where the texture unit has weights of 8 bits. "
         "So its results are more precise, and differ from yours by up to " +
         error + ". With --keep-filter they stay the same, and a pass takes " + times_text(*same) +
         ".";
}

std::string copy_text(Ranking ranking) {
  const Contender& winner = ranking.front();
  if (winner.copy_us == 0) return "";
  const std::string copying =
      "The winner reads a copy of your texels, which takes " + us_text(winner.copy_us) + " to fill";
  if (winner.experiment.refill_every > 0) return copying + "; its time includes its share of that.";
  const Contender* const direct =
      first_where(ranking, [](const Contender& c) { return c.admitted && c.copy_us == 0; });
  const double passes =
      std::ceil(winner.copy_us / (direct->microseconds(0) - winner.microseconds(0)));
  if (passes == 1) return copying + ", and one pass repays that.";
  if (passes < 1 || !std::isfinite(passes)) return copying + ".";
  return fmt::format(
      "{}. The best variant without one takes {}, so the copy pays only after {} "
      "passes; if your textures change sooner, run again with --refill-every.",
      copying, times_text(*direct), number_text(passes));
}

/// What the winner's two kinds of change are worth alone.
std::string parts_text(Ranking ranking, const Contender& baseline) {
  const Contender& winner = ranking.front();
  const KernelVariant& own = baseline.experiment;
  const Contender* const reads = first_where(ranking, [&](const Contender& c) {
    return c.admitted && c.experiment.block == own.block && c.experiment.order == own.order;
  });
  const Contender* const threads = first_where(
      ranking, [](const Contender& c) { return c.admitted && c.experiment.reading.empty(); });
  std::vector<std::string> parts;
  if (reads != nullptr && !winner.experiment.reading.empty() &&
      reads->slowdown > least_telling_gain * winner.slowdown)
    parts.push_back(times_text(*reads) + " if your block and order stay as they are");
  if (threads != nullptr && threads->slowdown > least_telling_gain * winner.slowdown)
    parts.push_back(times_text(*threads) + " if your reads stay as they are");
  return parts.empty() ? "" : "The best variant takes " + joined(parts, {}, ", and ") + ".";
}

std::string faster_with_error_text(Ranking ranking) {
  const Contender* const other = first_where(ranking, [&](const Contender& c) {
    return !c.admitted && c.accuracy == Accuracy::inexact && c.error <= most_suggested_error &&
           least_telling_gain * c.slowdown < ranking.front().slowdown;
  });
  if (other == nullptr) return "";
  return fmt::format("With --max-error {}, {} would take {}.", decimal_text(other->error),
                     variant_text(other->experiment), times_text(*other));
}

std::string tried_text(Ranking ranking) {
  std::set<std::string> readings;
  std::vector<ThreadLayout> layouts;
  for (const Contender& c : ranking) {
    readings.insert(c.experiment.reading);
    find_or_add(layouts, {c.experiment.block, c.experiment.order});
  }
  return fmt::format("The search tried {}, from {} to read the textures and {} of the threads.",
                     count_of(ranking.size() - 1, "variant"), count_of(readings.size(), "way"),
                     count_of(layouts.size(), "arrangement"));
}

Estimate best_of(Ranking ranking, const Recording& recording) {
  const Contender& winner = ranking.front();
  const KernelVariant& e = winner.experiment;
  Estimate best = new_estimate(best_variant, {subject_key(launch_pattern), size_key(e.image_size)});
  for (const Contender& c : ranking)
    for (const Estimate& time : c.times) cite(best, time.evidence);
  if (recording.unfinished)
    return undetermined(best, "the search stopped before it had timed every variant");
  const Contender* const baseline =
      first_where(ranking, [](const Contender& c) { return c.experiment.untouched; });
  for (const Contender& c : ranking)
    for (const Estimate& time : c.times)
      if (time.status == Status::disturbed || (&c == baseline && time.status != Status::ok))
        return inherit_failure(best, time);
  if (baseline == nullptr || !baseline->admitted)
    return undetermined(best, "the kernel as it is was not timed with every launch");
  for (std::size_t i = 0; i < baseline->times.size(); ++i)
    if (baseline->microseconds(i) < shortest_useful_pass_us)
      return undetermined(
          best,
          "a pass takes under 10 us, which times the launches as much as the reads; "
          "capture a larger launch");
  const std::string why =
      e.untouched ? "No variant that keeps its results is clearly faster than its " +
                        times_text(winner) + "."
                  : joined(std::array{gain_text(winner, *baseline), copy_text(ranking),
                                      results_text(ranking), parts_text(ranking, *baseline)},
                           {}, " ");
  best.status = Status::ok;
  best.value = variant_text(e);
  best.details = {
      {"variant", best.value},
      {"time_us", winner.times.front().value},
      {"baseline_us", baseline->times.front().value},
      {"error", winner.error},
      {"why",
       joined(std::array{why, faster_with_error_text(ranking), tried_text(ranking)}, {}, " ")}};
  return best;
}

Estimates limits_of(const IndexedRecording& recording, Ranking ranking, Estimate& best) {
  const limits::Explanations explanations = explanations_in(recording, ranking);
  const bool names_launch = !explanations.empty() && ranking.front().times.size() > 1;
  return limits::estimates_of(explanations, best,
                              names_launch ? fmt::format("Launch {} takes longest. ",
                                                         launch_key.of(explanations.front().time))
                                           : "");
}

}  // namespace

limits::Explanations explanations_in(const IndexedRecording& recording,
                                     std::span<const Contender> ranking) {
  limits::Explanations all;
  for (const Contender& c : ranking) {
    const bool own = c.experiment.untouched;
    if (!c.admitted || (!own && &c != ranking.data())) continue;
    for (std::size_t i = 0; i < c.passes.size(); ++i)
      limits::explain<KernelVariant>(all, {c.passes[i], own ? "your kernel" : "the winner"},
                                     recording, [&](const KernelVariant& e) {
                                       return e.launch == i + 1 && is_same_variant(e, c.experiment);
                                     });
  }
  std::ranges::reverse(all);
  return all;
}

Estimates estimates_in(const IndexedRecording& recording) {
  Estimates estimates;
  for (const std::vector<Contender>& ranking : rankings_in(recording)) {
    const std::size_t first = estimates.size();
    estimates.push_back(best_of(ranking, recording.whole));
    const bool ranks = estimates.back().status == Status::ok;
    for (const Contender& c : ranking) {
      for (Estimate time : c.times) {
        if (time.status == Status::ok)
          time.details = {{"error", c.error},
                          {"accuracy", name_of(c.accuracy)},
                          {"copy_us", significant(c.copy_us, 3)}};
        if (ranks && c.is_timed())
          append(time.details, {{"rank", static_cast<double>(&c - ranking.data() + 1)},
                                {"admitted", c.admitted ? 1.0 : 0.0},
                                {"slowdown", significant(c.slowdown, 3)}});
        estimates.push_back(time);
      }
    }
    if (ranks) append(estimates, limits_of(recording, ranking, estimates[first]));
    const KernelVariant& e = ranking.front().experiment;
    for (Estimate& estimate : std::span{estimates}.subspan(first))
      estimate.workload = {{"kernel", 1.0 * e.source_digest},
                           {"launch", 1.0 * e.launch_digest},
                           {"rate of refills", 1.0 * e.refill_every}};
  }
  return estimates;
}

std::vector<std::string> warnings_in(const IndexedRecording& recording) {
  std::vector<std::string> warnings;
  for (const std::vector<Contender>& ranking : rankings_in(recording)) {
    for (const Contender& c : ranking) {
      if (c.changes_nothing)
        find_or_add(warnings,
                    "the kernel left every array as it was; if they did not hold its results "
                    "already, check the launch's arguments");
      if (c.accuracy == Accuracy::unchecked)
        find_or_add(warnings, "the kernel's own results vary by " + percent_text(c.variation) +
                                  " from run to run, so variants that could change them cannot be "
                                  "checked; if an array of bytes holds floats, give it that type");
    }
  }
  return warnings;
}

}  // namespace texprobe::advise::launches
