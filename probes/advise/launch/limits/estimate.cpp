// From a variant's inquiries to the time that it needs of each resource, and to its limit.

#include <algorithm>

#include "probes/advise/launch/limits/limits.hpp"

namespace texprobe::advise::launches {
namespace {

/// A launch with a rival repeats within this share, and each need is a difference of two.
constexpr double launch_margin = 0.01;

/// No kernel keeps a resource busy while it starts and ends, so this share of its time is enough to
/// explain that time.
constexpr double least_explaining_share = 0.7;

/// A resource that is needed for this share is the limit whatever the less exact ones show.
constexpr double certain_share = 0.85;

/// Fetches that take this much longer than the texture unit needs are held up by L1's banks.
constexpr double telling_conflicts = 1.15;

/// Where threads wait for each other, only other blocks can do the rival's work meanwhile.
constexpr double least_blocks_in_step = 3;

/// With fewer warps in an SM, too few loads are under way to keep L2 or DRAM busy.
constexpr double least_filling_warps = 8;

Estimate like(const Estimate& time, const Quantity& quantity, const Labels& more = {}) {
  Labels given = time.given;
  append(given, more);
  return new_estimate(quantity, given);
}

class Explainer {
 public:
  Explainer(const Estimate& time, const Source& source)
      : made{time}, sm_count_{std::max(1.0, 1.0 * source.sm_count)}, l2_bytes_{source.l2_bytes} {}

  void add(const Inquiry& e, const Runs& runs) {
    const Measurement& m = runs.any().measurement();
    in_step_ = e.in_step;
    // Each half of a large L2 may hold a copy of the data.
    stays_in_l2_ = e.footprint_bytes > 0 && 3 * e.footprint_bytes < l2_bytes_;
    hides_fetches_ |= e.hides_fetches || (e.fetch > 0 && m.costs.empty());
    if (e.fetch > 0) {
      fetches_.push_back(runs);
      return;
    }
    Estimate both = from_launches(like(made.time, advise_need), runs, microseconds_a_pass, 0);
    if (both.status == Status::ok) {
      const double us = microseconds_a_pass(*runs.any().run, std::ranges::min(m.launch_ns));
      const double excess = us - measured::alone_us.of(m);
      both = in_microseconds(both, excess, 2 * launch_margin * us);
      sized_ = &m;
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
      Estimate cycles = like(made.time, advise_fetch,
                             {{line_key.name, measured::source_line.of(m)},
                              {argument_key.name, measured::argument.of(m)}});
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
    const auto waves = [&](double held) { return std::ceil(blocks / std::max(1.0, held)); };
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
    // DRAM's rival also loads L2, and pushes some of the kernel's data out of it.
    const auto by_share = [&](Resource resource) { return share_of(resource); };
    Resource limit = std::ranges::max({l2, l1, issue}, {}, by_share);
    if (share_of(limit) < certain_share && share_of(dram) >= certain_share) limit = dram;
    if (share_of(latency) >= std::min(certain_share, share_of(limit))) limit = latency;
    const double share = share_of(limit);
    // Whatever holds up the SMs that have work, most have none, and so no rival is at its limit.
    const bool few_blocks = 2 * measured::grid_blocks.of(*sized_) < sm_count_;
    if (few_blocks || (made.warps < least_filling_warps && (limit == l2 || limit == dram))) {
      Estimate& waiting = made.needs[static_cast<std::size_t>(latency)];
      waiting = moved_to(waiting, share * pass_us());
      limit = latency;
    }
    if (limit == l1 && share < telling_conflicts * share_of(texture)) limit = texture;
    if (limit == latency)
      withdraw_needs(latency, "a kernel that mostly waits is slowed by any other work");
    // Their rivals make each miss take longer, so a kernel may lengthen them by far more than it
    // needs.
    for (Estimate& need : made.needs)
      if (const Resource own = resource_key.of(need);
          (own == l2 || own == dram) && own != limit && need.status == Status::ok)
        need.low = 0.0;
    if (share < least_explaining_share)
      made.limit = undetermined(made.limit, "no resource is surely busy for 70% of its time");
    else if (limit == l1 && hides_fetches_ &&
             number_in(excesses_.at(Rival::loads).value) < share * pass_us())
      made.limit = undetermined(made.limit,
                                "either the texture unit or L1's banks limit it, and some of its "
                                "fetches cannot be watched to tell which");
    else
      made.limit = named_as(made.limit, limit, share);
  }

  [[nodiscard]] Estimate named_as(Estimate limit, Resource resource, double share) const {
    limit.status = Status::ok;
    limit.value = name_of(resource);
    limit.details = {{"share", significant(share, 2)},
                     {"predicted_us", significant(share * pass_us(), 3)},
                     {"time_us", made.time.value}};
    return limit;
  }

  double sm_count_;
  std::uint64_t l2_bytes_;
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

std::vector<Explanation> explanations_in(const IndexedRecording& recording,
                                         std::span<const Contender> ranking) {
  const auto inquiries = launches_in<Inquiry>(recording, inquiry_sweep);
  std::vector<Explanation> all;
  for (const Contender& c : ranking) {
    std::optional<Explainer> explainer;
    for (const auto& [e, runs] : inquiries) {
      if (!is_same_variant(e, c.experiment) || !c.admitted || e.launch == 0 ||
          e.launch > c.passes.size())
        continue;
      if (!explainer) explainer.emplace(c.passes[e.launch - 1], recording.source);
      explainer->add(e, runs);
    }
    if (explainer && explainer->conclude())
      all.insert(c.experiment.untouched ? all.begin() : all.end(), explainer->made);
  }
  return all;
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
  if (!need) return undetermined(floor, "the time of the kernel's own instructions is not known");
  Estimate bound =
      found(floor, number_in(need->value), {number_in(need->low), number_in(need->high)});
  bound.evidence = need->evidence;
  bound.details = {{"resource", label(need->given, resource_key.name)}};
  return bound;
}

}  // namespace texprobe::advise::launches
