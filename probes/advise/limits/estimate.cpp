// From a variant's inquiries to the time that it needs of each resource, and to its limit.

#include <algorithm>

#include "probes/advise/limits/limits.hpp"

namespace texprobe::advise::limits {
namespace {

/// A launch with a rival repeats within this share, and each need is a difference of two.
constexpr double launch_margin = 0.01;

/// No kernel keeps a resource busy while it starts and ends, so this share of its time is enough to
/// explain that time.
constexpr double least_explaining_share = 0.7;

/// A resource that is needed for this share is the limit whatever the less exact ones show.
constexpr double certain_share = 0.85;

/// DRAM's rival pushes data out of L2, and has been seen to overstate a need by nearly this factor.
constexpr double dram_excess = 1.3;

/// One need must exceed another by this factor to be told from it.
constexpr double telling_factor = 1.15;

/// Where threads wait for each other, only other blocks can do the rival's work meanwhile.
constexpr double least_blocks_in_step = 3;

/// With fewer warps in an SM, too few loads are under way to keep L2 or DRAM busy.
constexpr double least_filling_warps = 8;

/// A part of a pass stands for the whole if it takes its share of the time within this factor.
constexpr double most_unlike_part = 1.3;

Estimate like(const Estimate& time, const Quantity& quantity, const Labels& more = {}) {
  Labels given = time.given;
  append(given, more);
  return new_estimate(quantity, given);
}

class Explainer {
 public:
  Explainer(const Explained& variant, const Source& source)
      : made{variant},
        sm_count_{std::max(1.0, 1.0 * source.sm_count)},
        l2_bytes_{source.l2_bytes} {}

  void add(const Answer& answer) {
    const auto& [e, data_bytes, runs] = answer;
    const Measurement& m = runs.any().measurement();
    in_step_ = e.in_step;
    // Each half of a large L2 may hold a copy of the data.
    stays_in_l2_ = data_bytes > 0 && 3 * data_bytes < l2_bytes_;
    hides_fetches_ |= e.hides_fetches || (e.fetch > 0 && m.costs.empty());
    if (e.fetch > 0) {
      fetches_.push_back(runs);
      return;
    }
    Estimate both = from_launches(like(made.time, advise_need), runs, microseconds_a_pass, 0);
    if (both.status == Status::ok) {
      const double us = microseconds_a_pass(*runs.any().run, std::ranges::min(m.launch_ns));
      const double excess = us - measured::alone_us.of(m);
      const double scale = measured::part_us.is_in(m) ? pass_us() / measured::part_us.of(m) : 1;
      const double unlikeness = measured::part_us.is_in(m) ? scale * measured::part_share.of(m) : 1;
      both =
          std::max(unlikeness, 1 / unlikeness) > most_unlike_part
              ? undetermined(both,
                             "a pass is too long to be explained whole, and a part of its blocks "
                             "does not take its share of the time; make a pass take under 8 ms")
              : in_microseconds(both, scale * excess, scale * 2 * launch_margin * us);
      sized_ = &m;
      start_us_ = std::max(start_us_, measured::start_us.of(m));
    }
    excesses_.emplace(e.against, both);
  }

  /// Returns false if an inquiry is missing.
  bool conclude() {
    if (excesses_.size() < spellings<Rival>.values.size()) return false;
    made.limit = like(made.time, advise_limit);
    for (const auto& [rival, excess] : excesses_) {
      cite(made.limit, excess.evidence);
      if (excess.status == Status::ok) continue;
      made.limit = inherit_failure(made.limit, excess);
      return true;
    }
    add_fetches();
    add_needs();
    name_limit();
    return true;
  }

  Explanation made;

 private:
  [[nodiscard]] double pass_us() const { return number_in(made.time.value); }

  /// No resource is busy for less than no time, or for longer than the pass.
  [[nodiscard]] Estimate in_microseconds(const Estimate& blank, double us, double margin) const {
    const auto within = [&](double value) {
      return significant(std::clamp(value, 0.0, pass_us()), 3);
    };
    return found(blank, within(us), {within(us - margin), within(us + margin)});
  }

  [[nodiscard]] Estimate most_of(std::initializer_list<Rival> rivals) const {
    return excesses_.at(std::ranges::max(
        rivals, {}, [&](Rival rival) { return number_in(excesses_.at(rival).value); }));
  }

  /// `need`, with `us` in place of its value.
  [[nodiscard]] Estimate moved_to(const Estimate& need, double us) const {
    const double margin = std::max(number_in(need.high) - number_in(need.value),
                                   number_in(need.value) - number_in(need.low));
    return in_microseconds(need, us,
                           margin * std::min(1.0, us / std::max(1e-9, number_in(need.value))));
  }

  void add_fetches() {
    for (const Runs& runs : fetches_) {
      const Measurement& m = runs.any().measurement();
      if (m.costs.empty()) continue;
      Estimate cycles = like(made.time, advise_fetch);
      for (const auto& key : made.fetch_keys)
        cycles.given.emplace_back(
            key.name,
            (key.name == line_key.name ? measured::source_line : measured::argument).of(m));
      cite(cycles, runs);
      const double mean = measured::mean_cycles.of(m);
      const double least = std::min(mean, measured::least_cycles.of(m));
      // Of a sample of 32, whose costs lie between the least and about twice as far above it.
      const double margin = (steady_margin * mean) + (z95 * (mean - least) / std::sqrt(kept_warps));
      cycles = found(cycles, significant(mean, 3),
                     {significant(mean - margin, 3), significant(mean + margin, 3)});
      cycles.details = {{"least_cycles", significant(least, 3)}};
      const double us_a_cycle = measured::fetches_each_sm.of(m) / sized_->clock_mhz;
      made.fetches.push_back({cycles, least, mean * us_a_cycle, least * us_a_cycle, &m});
    }
  }

  void add_needs() {
    double fetching_us = 0;
    double least_us = 0;
    for (const FetchCost& fetch : made.fetches) {
      fetching_us += fetch.total_us;
      least_us += fetch.least_us;
    }
    // Each of these is too high in its own way. The count is, where the compiler has merged
    // fetches, and the rival's wait is, where it also waited for misses and for plain loads.
    const Estimate pipe = excesses_.at(Rival::fetches);
    const double banks_us =
        hides_fetches_ ? number_in(pipe.value) : std::min(fetching_us, number_in(pipe.value));
    const Estimate loads = excesses_.at(Rival::loads);

    const double blocks = measured::grid_blocks.of(*sized_) / sm_count_;
    const double resident = measured::resident_blocks.of(*sized_);
    made.warps = std::min(blocks, resident) *
                 std::ceil(static_cast<double>(volume(block_key.of(made.time))) / warp_lanes);
    // The rival's code may leave room for fewer blocks, which then take more turns.
    // The time of a part is that of the rival's code already.
    const auto waves = [&](double held) {
      return measured::part_us.is_in(*sized_) ? 1 : std::ceil(blocks / std::max(1.0, held));
    };
    const Estimate waiting = excesses_.at(Rival::sleep);

    made.needs = {
        most_of({Rival::issue, Rival::integers, Rival::functions}),
        hides_fetches_
            ? undetermined(like(made.time, advise_need), "some of its fetches cannot be watched")
            : moved_to(pipe, fetching_us == 0 ? 0 : banks_us * least_us / fetching_us),
        banks_us > number_in(loads.value) ? moved_to(pipe, banks_us) : loads,
        most_of({Rival::lines, Rival::sectors}),
        stays_in_l2_ ? moved_to(excesses_.at(Rival::dram), 0) : excesses_.at(Rival::dram),
        moved_to(waiting, number_in(waiting.value) * waves(resident) /
                              waves(measured::rival_blocks.of(*sized_)))};
    for (const Resource resource : all_of<Resource>())
      made.needs[static_cast<std::size_t>(resource)].given.push_back(resource_key(resource));
  }

  [[nodiscard]] double share_of(Resource resource) const {
    const Estimate& need = made.need(resource);
    return need.status == Status::ok ? number_in(need.value) / pass_us() : 0;
  }

  void withdraw_needs(std::optional<Resource> but, const std::string& why) {
    for (Estimate& need : made.needs)
      if (resource_key.of(need) != but) need = undetermined(need, why);
  }

  void name_limit() {
    using enum Resource;
    const double held = measured::rival_blocks.of(*sized_);
    if (in_step_ && held < least_blocks_in_step &&
        measured::grid_blocks.of(*sized_) > held * sm_count_) {
      const std::string why =
          "its threads wait for each other, and an SM holds too few of its blocks for other work "
          "to run beside it";
      withdraw_needs({}, why);
      made.limit = undetermined(made.limit, why);
      return;
    }
    // A rival also uses the levels on the way to its own. Single sectors from L2 keep L1's pipe for
    // loads busy too, and DRAM's rival loads L2.
    const auto excess = [&](Rival rival) {
      return number_in(excesses_.at(rival).value) / pass_us();
    };
    const auto surely = [&](Resource resource) {
      if (resource != l2) return share_of(resource);
      return std::max(excess(Rival::lines), excess(Rival::sectors) - excess(Rival::loads));
    };
    std::array ranked{l2, l1, issue};
    std::ranges::stable_sort(ranked, std::greater{}, surely);
    Resource limit = ranked[0];
    if (share_of(dram) >= certain_share &&
        share_of(dram) >= dram_excess * std::max({share_of(l2), share_of(l1), share_of(issue)}))
      limit = dram;
    if (share_of(latency) >= std::min(certain_share, share_of(limit))) limit = latency;
    const double share = share_of(limit);
    // Whatever holds up the SMs that have work, most have none, and so no rival is at its limit.
    const bool few_blocks = 2 * measured::grid_blocks.of(*sized_) < sm_count_;
    if (few_blocks || (made.warps < least_filling_warps && (limit == l2 || limit == dram))) {
      Estimate& waiting = made.needs[static_cast<std::size_t>(latency)];
      waiting = moved_to(waiting, share * pass_us());
      limit = latency;
    }
    if (limit == l1 && share < telling_factor * share_of(texture)) limit = texture;
    const Resource likeliest = std::ranges::max({issue, l1, l2, dram, latency}, {},
                                                [&](Resource r) { return share_of(r); });
    const double most = share_of(likeliest);
    if (limit == latency && (few_blocks || share >= least_explaining_share))
      withdraw_needs(latency, "a kernel that mostly waits is slowed by any other work");
    const double sure = limit == l2 ? surely(l2) : share;
    if (sure < least_explaining_share)
      made.limit =
          undetermined(made.limit, fmt::format("no resource is surely busy for 70% of its time; "
                                               "the likeliest is {}, at up to {:.0f}%",
                                               name_of(likeliest), 100 * most));
    else if (limit != latency && sure < certain_share && sure < telling_factor * surely(ranked[1]))
      made.limit =
          undetermined(made.limit, "it needs " + name_of(ranked[0]) + " and " + name_of(ranked[1]) +
                                       " for about as long, and neither for all of its time");
    else if (limit == l1 && hides_fetches_ &&
             number_in(excesses_.at(Rival::loads).value) < share * pass_us())
      made.limit = undetermined(made.limit,
                                "either the texture unit or L1's banks limit it, and some of its "
                                "fetches cannot be watched to tell which");
    else
      made.limit = named_as(made.limit, limit, share);
    // Their rivals make each miss take longer, so a kernel may lengthen them by far more than it
    // needs.
    for (const Resource own : {l2, dram})
      if (Estimate& need = made.needs[static_cast<std::size_t>(own)];
          need.status == Status::ok && made.limit.value != Value{name_of(own)})
        need.low = 0.0;
  }

  [[nodiscard]] Estimate named_as(Estimate limit, Resource resource, double share) const {
    limit.status = Status::ok;
    limit.value = name_of(resource);
    limit.details = {{"share", significant(share, 2)},
                     {"predicted_us", significant((share * pass_us()) + start_us_, 3)},
                     {"time_us", made.time.value}};
    return limit;
  }

  double sm_count_;
  std::uint64_t l2_bytes_;
  double start_us_ = 0;
  bool stays_in_l2_ = false;
  bool in_step_ = false;
  bool hides_fetches_ = false;
  /// How much longer each rival takes with the variant beside it.
  std::map<Rival, Estimate> excesses_;
  std::vector<Runs> fetches_;
  /// Any of those runs, for the sizes of the launch and the clock's rate.
  const Measurement* sized_ = nullptr;
};

}  // namespace

void explain(Explanations& all, const Explained& variant, std::span<const Answer> answers,
             const Source& source) {
  Explainer explainer{variant, source};
  for (const Answer& answer : answers) explainer.add(answer);
  if (explainer.conclude()) all.push_back(explainer.made);
}

Estimates estimates_of(const Explanations& explanations, Estimate& best,
                       const std::string& opening) {
  if (explanations.empty()) return {};
  best.details.emplace_back("limits", opening + limits_text(explanations));
  Estimates estimates;
  for (const Explanation& one : explanations) {
    estimates.push_back(one.limit);
    append(estimates, one.needs);
    for (const FetchCost& fetch : one.fetches) estimates.push_back(fetch.cycles);
  }
  estimates.push_back(floor_of(explanations));
  return estimates;
}

Estimate floor_of(std::span<const Explanation> explanations) {
  const Explanation& last = explanations.back();
  const Estimate floor = like(last.time, advise_floor);
  const auto least_need = [&](Resource resource) -> std::optional<Estimate> {
    std::optional<Estimate> least;
    for (const Explanation& one : explanations) {
      if (one.needs.empty() || one.need(resource).status != Status::ok) continue;
      if (!least || one.need(resource).value < least->value) least = one.need(resource);
    }
    return least;
  };
  // A fetch takes the fewest instructions that a read can. Where DRAM is the limit even of the best
  // variant, none of the others has found a way to read fewer bytes.
  const bool streams = last.limit.value == Value{name_of(Resource::dram)};
  const std::optional<Estimate> need = least_need(streams ? Resource::dram : Resource::issue);
  const auto bounds = [](const Explanation& one) {
    return one.is_leanest && !one.needs.empty() && one.need(Resource::issue).status == Status::ok;
  };
  if (!need || !(streams || std::ranges::any_of(explanations, bounds)))
    return undetermined(floor, "the time of the kernel's own instructions is not known");
  Estimate bound =
      found(floor, number_in(need->value), {number_in(need->low), number_in(need->high)});
  bound.evidence = need->evidence;
  bound.details = {{"resource", label(need->given, resource_key.name)}};
  return bound;
}

}  // namespace texprobe::advise::limits
