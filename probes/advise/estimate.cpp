// Ranks the variants of each search, and gives the estimates of `advise`.

#include <algorithm>
#include <cmath>

#include "probes/advise/advise.hpp"
#include "probes/advise/launch/ranking.hpp"
#include "probes/advise/variants_found.hpp"

namespace texprobe::advise {
namespace {

bool is_admitted(const Trial& v, double max_error) {
  if (!v.is_timed()) return false;
  return v.accuracy == Accuracy::exact || (v.accuracy == Accuracy::inexact && v.error <= max_error);
}

/// Puts those that may win first, and the fastest first among them and among the others. A variant
/// shares the rank of the fastest whose interval its own meets. No error is worth a tie, so the
/// most accurate of the first rank wins.
void rank(std::vector<Trial>& variants) {
  std::ranges::stable_sort(variants, {}, [](const Trial& v) {
    return std::tuple{!v.is_timed(), !v.admitted, v.microseconds()};
  });
  std::size_t leader = 0;
  for (std::size_t i = 0; i < variants.size() && variants[i].is_timed(); ++i) {
    if (variants[i].time.low > variants[leader].time.high ||
        variants[i].admitted != variants[leader].admitted)
      leader = i;
    variants[i].rank = leader + 1;
  }
  const auto behind = std::ranges::find_if(variants, [](const Trial& v) { return v.rank != 1; });
  std::ranges::stable_sort(variants.begin(), behind, {}, &Trial::cost_in_error);
}

/// Ranks `variants`. Of those that tie and are all but as fast as the first, the one that asks for
/// the fewest changes to a kernel leads.
void put_winner_first(std::vector<Trial>& variants, double max_error) {
  for (Trial& v : variants) v.admitted = is_admitted(v, max_error);
  rank(variants);
  const Trial& first = variants.front();
  const auto behind = std::ranges::find_if(variants, [&](const Trial& v) {
    return v.rank != 1 || v.cost_in_error() != first.cost_in_error() ||
           v.microseconds() > least_gain_for_trouble * first.microseconds();
  });
  std::ranges::stable_sort(variants.begin(), behind, {}, [](const Trial& v) {
    const Variant& w = v.experiment;
    return std::tuple{w.padding > 0, w.order != ThreadOrder::rows, w.call != Call::plain};
  });
}

/// The time of the run that reads the coordinates of `w` and nothing else, if there is one.
std::optional<Estimate> list_time(const IndexedRecording& recording, const Variant& w) {
  for (const auto& [e, runs] : launches_in<Variant>(recording, advise_sweep)) {
    if (e.kind == Pattern::coordinates && e.list_digest == w.list_digest &&
        e.list_threads == w.list_threads)
      return from_launches(
          new_estimate(advise_list, {pattern_key(w.kind), size_key(with_layers(w))}), runs,
          microseconds_a_pass);
  }
  return std::nullopt;
}

/// `advise.best`: the first rank of `ranked`, unless its times do not tell.
Estimate winner_of(const std::vector<Trial>& ranked, const std::optional<Estimate>& list,
                   const Recording& recording) {
  const Trial& first = ranked.front();
  const Variant& w = first.experiment;
  Estimate estimate = new_estimate(advise_best, {pattern_key(w.kind), size_key(with_layers(w))});
  for (const Trial& v : ranked) cite(estimate, v.time.evidence);
  if (list) cite(estimate, list->evidence);
  if (recording.unfinished)
    return undetermined(estimate, "the search stopped before it had timed every variant");
  for (const Trial& v : ranked)
    if (v.time.status == Status::disturbed) return inherit_failure(estimate, v.time);
  if (!first.is_timed()) return inherit_failure(estimate, first.time);
  if (!first.admitted) return undetermined(estimate, "no variant in full precision could be timed");
  if (number_in(first.pass_us.value) < shortest_useful_pass_us)
    return undetermined(estimate,
                        "a pass takes under 10 us, which times the launches as much as the reads; "
                        "make --size or --grid larger");
  if (list && list->status != Status::ok) return inherit_failure(estimate, *list);
  // Where the two fastest paths both spend most of their time reading coordinates, their order says
  // little of the image.
  const auto second = std::ranges::find_if(ranked, [&](const Trial& v) {
    return v.admitted && variant_name(v.time) != variant_name(first.time);
  });
  if (list &&
      2 * number_in(list->value) > (second == ranked.end() ? first : *second).microseconds())
    return undetermined(estimate,
                        "reading the coordinates alone takes " + in_tenths(number_in(list->value)) +
                            " us, and the fastest variant " + in_tenths(first.microseconds()) +
                            " us; work the coordinates out in a kernel, and give that to --source");

  // Of a pattern, people ask only for the path.
  std::vector<std::string> tied;
  const auto name = is_pattern(w.kind) ? variant_name : full_variant_name;
  for (const Trial& v : ranked)
    if (v.rank == 1) find_or_add(tied, name(v.time));
  estimate.status = Status::ok;
  estimate.value = is_pattern(w.kind) ? joined(tied) : tied.front();
  estimate.details = {{"tied", static_cast<double>(tied.size())},
                      {"variant", full_variant_name(first.time)},
                      {"time_us", first.time.value},
                      {"error", first.error}};
  return estimate;
}

/// Adds what every estimate of one variant says of it. It has a rank only if there is a winner.
Estimate described(Estimate estimate, const Trial& v, bool ranks) {
  if (!v.is_timed()) return estimate;
  append(estimate.details,
         {{"pass_us", v.pass_us.value}, {"error", v.error}, {"accuracy", name_of(v.accuracy)}});
  if (ranks)
    append(estimate.details,
           {{"rank", static_cast<double>(v.rank)}, {"admitted", v.admitted ? 1.0 : 0.0}});
  return estimate;
}

Estimate time_of(const Trial& v, bool ranks) {
  Estimate time = described(v.time, v, ranks);
  if (!v.is_timed()) return time;
  const Measurement& m = v.runs.any().measurement();
  const Variant& e = v.experiment;
  append(time.details, {{"samples", std::round(static_cast<double>(m.operations) / m.passes)},
                        {"sample_error", significant(reading::sample_error.of(m), 2)},
                        {"memory_bytes", static_cast<double>(stored_texels(e) * e.texel_bytes)}});
  if (reading::noise_pass_us.of(m) > 0)
    time.details.emplace_back("noise_pass_us", significant(reading::noise_pass_us.of(m), 3));
  return time;
}

/// The best of `ranked` for each path and filter, in the widest format, and ranked anew.
std::vector<Trial> best_of_each_path(const std::vector<Trial>& ranked) {
  std::vector<std::string> names;
  std::vector<Trial> best;
  for (const Trial& v : ranked) {
    const Variant& w = v.experiment;
    if (w.format == w.baseline_format && v.accuracy != Accuracy::different &&
        find_or_add(names, variant_name(v.time)) == best.size())
      best.push_back(v);
  }
  rank(best);
  return best;
}

Estimate of_path(const Quantity& quantity, const Trial& v) {
  const Variant& w = v.experiment;
  return renamed(
      new_estimate(advise_throughput, subject_of(v.experiment), w.kind, with_layers(w), w.filter),
      quantity);
}

/// The passes after which `v`, on an array, has made up for its `copy`. It is set against the
/// fastest of `paths` that needs no copy, and uses the hardware's filter only if `v` does.
std::optional<Estimate> repayment(const Trial& v, const Estimate& copy,
                                  const std::vector<Trial>& paths) {
  const auto filters = [](const Trial& x) { return key::filter.of(x.time) == Filter::linear; };
  const Trial* rival = nullptr;
  for (const Trial& other : paths) {
    if (!is_array(other.experiment.path) && other.is_timed() && (filters(v) || !filters(other)) &&
        (rival == nullptr || other.microseconds() < rival->microseconds()))
      rival = &other;
  }
  if (rival == nullptr) return std::nullopt;
  Estimate passes = of_path(advise_repay, v);
  passes.details = {{"against", variant_name(rival->time)}};
  const Estimate& ours = v.pass_us;
  const Estimate& theirs = rival->pass_us;
  for (const Estimate* premise : {&ours, &theirs, &copy}) {
    cite(passes, premise->evidence);
    if (premise->status != Status::ok) return inherit_failure(passes, *premise);
  }
  if (ours.low > theirs.high) {
    passes.status = Status::ok;
    passes.value = "never";
    return passes;
  }
  if (ours.high >= theirs.low)
    return undetermined(passes, "it ties with " + variant_name(rival->time));
  const auto needed = [](const Value& cost, const Value& slow, const Value& fast) {
    return std::ceil(number_in(cost) / (number_in(slow) - number_in(fast)));
  };
  return found(passes, needed(copy.value, theirs.value, ours.value),
               {needed(copy.low, theirs.high, ours.low), needed(copy.high, theirs.low, ours.high)});
}

/// The throughput of each of `paths`. The question is texture or global, so `best` gets the first
/// one's locality, set against that of the best of the other kind.
Estimates throughputs_of(const std::vector<Trial>& paths, const Estimates& known, Estimate& best) {
  Estimates speeds;
  for (const Trial& v : paths) {
    Estimate speed =
        from_launches(of_path(advise_throughput, v), v.runs, [](const Run& run, double ns) {
          return static_cast<double>(run.measurement.operations) / ns;
        });
    speed.details = locality_of(v.experiment, known);
    speeds.push_back(described(speed, v, best.status == Status::ok));
  }
  const auto other = std::ranges::find_if(paths, [&](const Trial& v) {
    return v.admitted && v.rank > 1 &&
           is_plain_load(v.experiment.path) != is_plain_load(paths.front().experiment.path);
  });
  if (best.status == Status::ok && other != paths.end() && other->experiment.warp_sectors > 0 &&
      other->experiment.refill_every == 0)
    best.details.emplace_back("locality",
                              explain(speeds.front(), *(speeds.begin() + (other - paths.begin()))));
  return speeds;
}

/// `explained_trials`, of variants that are `ranked` and have a winner.
std::vector<Trial> to_explain(const std::vector<Trial>& ranked) {
  const Variant& winner = ranked.front().experiment;
  const auto is_other = [&](const Trial& v) {
    const Variant& w = v.experiment;
    if (samples_in_one_fetch(winner)) return v.admitted && is_plain_load(w.path);
    return v.is_timed() && v.accuracy != Accuracy::different && samples_in_one_fetch(w) &&
           w.format == winner.format;
  };
  const Trial& other = *std::ranges::min_element(
      ranked, {}, [&](const Trial& v) { return std::pair{!is_other(v), v.microseconds()}; });
  if (!is_other(other)) return {ranked.front()};
  return {other, ranked.front()};
}

const char* role_of_other(const Variant& w) {
  if (w.filter == Filter::linear) return "the hardware's filter";
  return is_texture(w.path) ? "the best texture" : "the best plain load";
}

limits::Explanations explanations_of(const IndexedRecording& recording,
                                     const std::vector<Trial>& ranked) {
  limits::Explanations all;
  const std::vector<Trial> trials = to_explain(ranked);
  for (const Trial& v : trials) {
    const Variant& w = v.experiment;
    limits::Explained variant{v.pass_us, "the winner", samples_in_one_fetch(w), {}};
    if (&v != &trials.back()) variant.role = role_of_other(w);
    if (w.kind == Pattern::user_kernel) variant.fetch_keys = {limits::line_key};
    if (w.path == Path::tex1d) {
      variant.flat_sides = {pitch_texels(w), slice_rows(w)};
      variant.flat_sides.resize(axes_in(with_layers(w)) - 1);
    }
    limits::explain<Variant>(all, variant, recording, [&](Variant e) {
      e.footprint_bytes = w.footprint_bytes;
      return e == w;
    });
  }
  // Under another --max-error, the winner may be one that nobody asked about.
  if (!all.empty() && all.back().role != "the winner") all.clear();
  return all;
}

/// The variants of a search, from the winner on; none if it has no winner.
std::vector<Trial> with_winner(std::vector<Trial> variants, const IndexedRecording& recording) {
  put_winner_first(variants, recording.options.max_error);
  const std::optional<Estimate> list = list_time(recording, variants.front().experiment);
  if (winner_of(variants, list, recording.whole).status != Status::ok) variants.clear();
  return variants;
}

/// What makes two searches time the same work, on any GPU and with any seed.
Labels workload_of(const Variant& w) {
  return {{"pattern", name_of(w.kind)},
          {"kernel", 1.0 * w.source_digest},
          {"trace", w.kind == Pattern::trace ? 1.0 * w.list_digest : 0},
          {"image", 1.0 * w.data_digest},
          {"size", with_layers(w)},
          {"number of reads", 1.0 * w.reads},
          {"reach", 1.0 * w.reach},
          {"address mode", name_of(w.address)},
          {"rate of refills", 1.0 * w.refill_every}};
}

Estimates advice_on(std::vector<Trial> variants, const IndexedRecording& recording,
                    const Estimates& known) {
  put_winner_first(variants, recording.options.max_error);
  const Variant& w = variants.front().experiment;
  const std::optional<Estimate> list = list_time(recording, w);
  Estimate best = winner_of(variants, list, recording.whole);
  if (best.status == Status::ok) {
    const auto untimed = std::ranges::find_if_not(variants, &Trial::is_timed);
    best.details.emplace_back("why", verdict_on({variants.begin(), untimed}));
    best.details.emplace_back("tried", what_was_tried({variants.begin(), untimed}));
  }
  const std::vector<Trial> paths = best_of_each_path(variants);
  const Estimates speeds = throughputs_of(paths, known, best);

  const Estimates reasons = best.status == Status::ok
                                ? limits::estimates_of(explanations_of(recording, variants), best)
                                : Estimates{};

  Estimates estimates{best};
  if (list) estimates.push_back(*list);
  for (const Trial& v : variants) estimates.push_back(time_of(v, best.status == Status::ok));
  append(estimates, speeds);
  for (const Trial& v : paths) {
    if (!v.copy) continue;
    find_or_add(estimates, *v.copy);
    if (w.refill_every > 0 || (list && best.status != Status::ok)) continue;
    if (const auto passes = repayment(v, *v.copy, paths)) estimates.push_back(*passes);
  }
  append(estimates, reasons);
  for (Estimate& estimate : estimates)
    if (!matches(estimate, advise_copy)) estimate.workload = workload_of(w);
  return estimates;
}

Estimates estimate_advice(const IndexedRecording& recording, const Estimates& known) {
  Estimates estimates;
  for (std::vector<Trial>& variants : searches_in(recording))
    append(estimates, advice_on(std::move(variants), recording, known));
  append(estimates, launches::estimates_in(recording));
  return estimates;
}

std::vector<std::string> warnings_about_advice(const Recording& recording,
                                               const Estimates& /*estimates*/) {
  std::vector<std::string> warnings = launches::warnings_in(recording);
  const std::uint64_t room =
      std::uint64_t{recording.source.sm_count} * recording.source.max_warps * warp_lanes;
  for (const std::vector<Trial>& variants : searches_in(recording)) {
    if (const std::string why = why_incomparable(variants); !why.empty()) warnings.push_back(why);
    for (const Trial& v : variants) {
      const Variant& w = v.experiment;
      if (v.is_timed() && is_pattern(w.kind) && 2 * volume(w.grid) < room)
        find_or_add(warnings, "the pattern's " + std::to_string(volume(w.grid)) +
                                  " threads fill under half of this GPU, so the ranking reflects "
                                  "latency and not throughput");
    }
  }
  return warnings;
}

}  // namespace

std::optional<Trial> winning_trial(const IndexedRecording& recording) {
  const std::vector<Trial> ranked = with_winner(searches_in(recording).front(), recording);
  return ranked.empty() ? std::nullopt : std::optional{ranked.front()};
}

std::vector<Trial> explained_trials(const IndexedRecording& recording) {
  const std::vector<Trial> ranked = with_winner(searches_in(recording).front(), recording);
  return ranked.empty() ? ranked : to_explain(ranked);
}

std::vector<limits::Explanations> explanations_in(const IndexedRecording& recording) {
  std::vector<limits::Explanations> all;
  for (const std::vector<Trial>& variants : searches_in(recording)) {
    const std::vector<Trial> ranked = with_winner(variants, recording);
    all.push_back(ranked.empty() ? limits::Explanations{} : explanations_of(recording, ranked));
  }
  return all;
}

Estimator estimator() {
  return {.sweeps = {advise_sweep},
          .answers = {advise_best, advise_throughput, advise_copy, advise_repay, advise_list,
                      advise_time, limits::advise_limit, limits::advise_need, limits::advise_fetch,
                      limits::advise_floor},
          .from_known = estimate_advice,
          .other_sweeps = {limits::inquiry_sweep},
          .warnings = warnings_about_advice};
}

}  // namespace texprobe::advise
