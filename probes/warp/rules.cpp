// Runs the search for a rule, on a device or again on its recording.

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "probes/core/experiment/listing.hpp"
#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"
#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

/// A hash is found only for the bits of these many texels, or of these many bytes.
constexpr std::uint64_t most_canvas_texels = std::uint64_t{1} << 24U;
constexpr std::uint64_t most_canvas_bytes = 64 * mib;

/// The larger the step, the fewer places a placing has in L2, and the more of them L1 keeps.
constexpr std::uint64_t most_lines_in_a_step = 8;

/// From L2, placings move about in this much memory, or in what a smaller L2 has room for. L1 then
/// serves its share of the fetches, so the memory must be this many times as large.
constexpr std::uint64_t most_l2_footprint_bytes = 8 * mib;
constexpr double least_times_l1 = 16;

std::uint64_t l2_footprint(const Source& source) {
  return std::min(most_l2_footprint_bytes, std::bit_floor(source.l2_bytes * 2 / 3));
}

/// Ends a search that lacks a run.
struct Unmeasured : std::exception {
  explicit Unmeasured(Estimate cause) : failure{std::move(cause)} {}
  Estimate failure;
};

Coord step_for(const FoundRule& found, const Subject& subject) {
  const Banks* const tags = found.hits ? found.hits->rule.banks(BankKind::tags) : nullptr;
  // Lines are then unknown, but none is longer than this.
  if (tags == nullptr) return {128 / subject.texel_bytes, is_linear(subject.path) ? 1U : 4U, 1};
  Coord step = tags->unit;
  for (std::size_t axis = 0; axis < step.size(); ++axis) {
    std::uint32_t bits = 0;
    for (const Coord& sum : tags->sums) bits |= sum[axis];
    Coord longer = step;
    longer[axis] = std::max(step[axis], 2 * std::bit_floor(bits));
    if (volume(longer) <= most_lines_in_a_step * volume(tags->unit)) step = longer;
  }
  return step;
}

/// The ways whose banks `way` may share. Each is simpler, so that none leads back to it.
std::vector<Way> relatives_of(const Way& way) {
  const Way plain{way.subject, Filter::point, Call::plain};
  const Way lod0{way.subject, Filter::point, Call::lod0};
  const Way usual_size{{way.subject.path, link_bytes}, Filter::point, way.call};
  if (way.filter != Filter::point) return {plain, lod0};
  std::vector ways{lod0, usual_size};
  std::erase(ways, way);
  if (!is_image_texture(way.subject.path)) std::erase(ways, lod0);
  return ways;
}

/// Follows the searches through a recording. A study lets it `measure` each run that it needs.
class RuleFinder {
 public:
  explicit RuleFinder(const Recording& recording, std::function<void(const Placings&)> measure = {})
      : recording_{&recording}, measure_{std::move(measure)} {}

  FoundRule& hits_of(const Way& way) {
    const auto [entry, is_new] = found_.try_emplace(way);
    FoundRule& found = entry->second;
    if (!is_new) return found;
    std::vector<Relative> relatives;
    for (const Way& other : relatives_of(way)) {
      relatives.emplace_back([this, other, &way]() -> std::optional<WarpRule> {
        const FoundRule& known = hits_of(other);
        if (!known.holds()) return std::nullopt;
        return for_texel_size(known.hits->rule, other.subject.texel_bytes, way.subject.texel_bytes);
      });
    }
    seek(found, placings_on(way, *recording_), [&](const TrialTimer& timer, const Canvas& canvas) {
      found.extent = canvas.extent;
      found.hits = fit_rule(timer, canvas, way.subject.texel_bytes, relatives, simulations_);
      const RuleScore& score = found.hits->score;
      if (found.holds()) return std::string{};
      return score.exact < score.placings
                 ? fmt::format("the best rule that was found predicts {} of {} fresh placings",
                               score.exact, score.placings)
                 : "the best rule that was found predicts the fresh placings, but not all of those "
                   "with which it was sought";
    });
    return found;
  }

  void add_misses(const Way& way, const std::optional<Estimate>& sector) {
    FoundRule& found = hits_of(way);
    if (!found.holds()) return;
    if (!shape_in(sector)) {
      found.failure = sector;
      return;
    }
    seek(found, placings_on(way, *recording_, Level::l2, found),
         [&](const TrialTimer& timer, const Canvas& canvas) {
           found.misses = fit_misses(timer, canvas, found.hits->rule, *shape_in(sector));
           return found.holds(Level::l2) ? ""
                                         : fmt::format(
                                               "the best costs of lines and sectors from L2 are "
                                               "off by {:.0f}% on fresh placings",
                                               100 * found.misses->score.mean_error);
         });
  }

 private:
  /// `search` returns why its result does not hold, or nothing.
  void seek(FoundRule& found, const Placings& base,
            const std::function<std::string(const TrialTimer&, const Canvas&)>& search) {
    const TrialTimer timer = [&](const Trial& trial) {
      Placings e = base;
      e.lane_bit = trial.lane_bit;
      e.first = trial.first;
      e.count = trial.count;
      e.listed = list_text(trial.texels);
      return costs_of(e, trial.count + trial.texels.size(), found.evidence);
    };
    try {
      const std::string fault =
          search(timer, {base.extent, filtered_axes(way_of(base)), base.seed});
      if (!fault.empty()) found.failure = undetermined({}, fault);
    } catch (const Unmeasured& lack) {
      found.failure = lack.failure;
    }
  }

  std::vector<double> costs_of(const Placings& e, std::size_t count,
                               std::vector<std::size_t>& evidence) {
    if (measure_) measure_(e);
    const std::vector<Run>& runs = recording_->runs;
    for (; runs_seen_ < runs.size(); ++runs_seen_)
      if (runs[runs_seen_].sweep == rule_sweep && runs[runs_seen_].experiment.is<Placings>())
        positions_[way_of(runs[runs_seen_].experiment.as<Placings>())].push_back(runs_seen_);
    std::vector<RunRef> lost;
    for (const std::size_t i : positions_[way_of(e)]) {
      if (runs[i].experiment.as<Placings>() != e) continue;
      const Measurement& m = runs[i].measurement;
      if (!m.unanswered.empty())
        throw Unmeasured{m.failed_check ? spoilt_by({}, m.unanswered)
                                        : undetermined({}, m.unanswered)};
      if (!is_quiet(runs[i])) lost.push_back({i, &runs[i]});
      if (!is_quiet(runs[i]) || m.costs.size() != count) continue;
      evidence.push_back(i);
      std::vector<double> cycles(count);
      std::ranges::transform(m.costs, cycles.begin(),
                             [](std::uint32_t cost) { return cost / 100.0; });
      return cycles;
    }
    throw Unmeasured{lost.empty() ? undetermined({}, "the recording lacks a part of the search")
                                  : disturbed({}, lost)};
  }

  const Recording* recording_;
  std::function<void(const Placings&)> measure_;
  std::size_t runs_seen_ = 0;
  std::map<Way, std::vector<std::size_t>> positions_;
  FoundRules found_;
  Simulations simulations_;
};

FoundRules search_again(const IndexedRecording& recording, const Subject& /*any*/) {
  std::map<Way, Level> sought;
  for (const Run& run : recording.runs) {
    if (run.sweep != rule_sweep || !run.experiment.is<Placings>()) continue;
    Level& furthest = sought[way_of(run.experiment.as<Placings>())];
    furthest = std::max(furthest, run.experiment->level);
  }
  // A search may build on those of its path, and on no others.
  FoundRules rules;
  std::vector<Path> paths;
  for (const auto& [way, furthest] : sought) {
    find_or_add(paths, way.subject.path);
    rules[way];
  }
  recording.for_each(paths.size(), [&](std::size_t i) {
    RuleFinder finder{recording.whole};
    for (const auto& [way, furthest] : sought) {
      if (way.subject.path != paths[i]) continue;
      if (furthest == Level::l2) finder.add_misses(way, sector::finding(recording, way.subject));
      FoundRule& found = rules.at(way) = finder.hits_of(way);
      if (const auto fault = fault_of_level(recording, way.subject, Level::l1)) {
        found = {{}, {}, fault, found.extent, found.evidence};
      } else if (const auto leak = fault_of_level(recording, way.subject, furthest);
                 leak && found.holds()) {
        found.misses.reset();
        found.failure = leak;
      }
    }
  });
  return rules;
}

}  // namespace

std::optional<Estimate> fault_of_level(const IndexedRecording& recording, const Subject& subject,
                                       Level level) {
  if (const Split split = split_after(recording, subject); !split.cycles) return split.failure;
  if (level == Level::l1 || recording.source.carveouts.empty()) return std::nullopt;
  const double share = size::most_l1_bytes(recording, subject, recording.source.carveouts.front()) /
                       static_cast<double>(l2_footprint(recording.source));
  if (share * least_times_l1 <= 1) return std::nullopt;
  return undetermined(
      {}, fmt::format("L1 may serve {:.0f}% of the fetches from any footprint that fits this L2",
                      100 * std::min(1.0, share)));
}

FoundRules found_rules(const IndexedRecording& recording) {
  return recording.once<search_again>({});
}

FoundRules measure_rules(Campaign& campaign, const std::vector<Way>& ways, Level furthest) {
  RuleFinder finder{campaign.recording(),
                    [&](const Placings& e) { campaign.measure(rule_sweep, std::vector{e}); }};
  FoundRules rules;
  for (const Way& way : ways) {
    measure_references(campaign, way.subject);
    if (furthest == Level::l2) {
      sector::measure(campaign, way.subject);
      if (fault_of_level(campaign.recording(), way.subject, furthest))
        size::capacity_if_known(campaign, way.subject);
      finder.add_misses(way, sector::finding(campaign.recording(), way.subject));
    }
    rules[way] = finder.hits_of(way);
  }
  return rules;
}

Placings placings_on(const Way& way, const Recording& recording, Level level,
                     const FoundRule& found) {
  const auto [path, texel_bytes] = way.subject;
  Placings e;
  e.path = path;
  e.texel_bytes = texel_bytes;
  e.seed = recording.seed;
  e.filter = way.filter;
  e.call = way.call;
  e.extent =
      even_extent(std::min(most_canvas_texels, most_canvas_bytes / texel_bytes), axes_of(path));
  e.level = level;
  if (level == Level::l1) return e;
  e.footprint_bytes = l2_footprint(recording.source);
  e.step = step_for(found, way.subject);
  return e;
}

}  // namespace texprobe::warp
