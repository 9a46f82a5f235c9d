#pragma once

#include <map>
#include <optional>

#include "analysis/warp/fit.hpp"
#include "probes/core/probe.hpp"
#include "probes/warp/kernel.hpp"

/// The rule for what a warp-wide fetch costs, and the costs of a user's warps.
namespace texprobe::warp {

/// The placings that find and test a rule, and those of a user's trace.
inline constexpr Sweep rule_sweep{"warp"};
inline constexpr Sweep traced_sweep{"warp_trace"};

inline constexpr Key<BankKind> banks_key{"banks"};
inline constexpr Key<std::uint32_t> warp_key{"warp"};

inline constexpr KeyedQuantity warp_group{"warp.group", "lanes", key::call, key::filter};
inline constexpr auto warp_floor = warp_group.renamed("warp.floor", "cycles");
inline constexpr auto warp_accuracy = warp_group.renamed("warp.accuracy", "share");
inline constexpr auto warp_l2_error = warp_group.renamed("warp.l2_error", "share");
inline constexpr KeyedQuantity warp_banks{"warp.banks", "banks", key::call, key::filter, banks_key};
inline constexpr auto warp_bank_hash = warp_banks.renamed("warp.bank_hash", "");

inline constexpr KeyedQuantity warp_cost{"warp.cost", "cycles",   key::call,
                                         key::filter, key::level, warp_key};
inline constexpr KeyedQuantity warp_mean_cost{"warp.mean_cost", "cycles", key::call, key::filter,
                                              key::level};
inline constexpr auto warp_reordered_cost = warp_mean_cost.renamed("warp.reordered_cost", "cycles");
inline constexpr auto warp_padded_cost = warp_mean_cost.renamed("warp.padded_cost", "cycles");

/// A change must save this share of the cycles to be worth naming. Costs repeat well within it.
inline constexpr double notable_saving = 0.04;

/// What a recording shows of one way to read.
struct FoundRule {
  /// They are there once their tests have run, whether or not they passed.
  std::optional<FittedRule> hits;
  std::optional<FittedMisses> misses;
  /// Why the first of them that was sought does not hold, to be passed to `inherit_failure`.
  std::optional<Estimate> failure;
  /// The image in which they were found.
  Coord extent{};
  std::vector<std::size_t> evidence;

  /// Whether they predict the fetches that `level` serves.
  [[nodiscard]] bool holds(Level level = Level::l1) const {
    return hits && hits->passes() && (level == Level::l1 || (misses && misses->passes()));
  }
};

using FoundRules = std::map<Way, FoundRule>;

/// For each way that `recording` has sought a rule for.
FoundRules found_rules(const IndexedRecording& recording);

/// Why `level` may not have served the placings that were meant for it, if it may not.
std::optional<Estimate> fault_of_level(const IndexedRecording& recording, const Subject& subject,
                                       Level level);

/// Seeks the rules of `ways` for each level out to `furthest`.
FoundRules measure_rules(Campaign& campaign, const std::vector<Way>& ways, Level furthest);

/// The start of every run on `way` that `level` serves. From L2, placings move in steps that keep
/// their lines and banks as `found` has them.
Placings placings_on(const Way& way, const Recording& recording, Level level = Level::l1,
                     const FoundRule& found = {});

/// Those that `axes` ask for and that exist. Throws InputError if none does.
std::vector<Way> ways_of(Campaign& campaign, const Axes& axes, Path usual_path,
                         Filter usual_filter);

/// A filter reads around each coordinate along its axes. Otherwise a lane reads the nearest texel.
std::vector<Placing> warps_in(const Trace& trace, std::size_t axes_filtered);

/// Reads the trace or the tile that `request` names, and returns what times it.
Plan plan_for_trace(const Request& request, const Axes& axes, const Inputs& inputs);

/// The runs of one trace on one way and level, in one order of its lanes and with one pitch.
struct TimedTrace {
  /// What its runs have in common.
  Placings experiment;
  std::vector<Placing> warps;
  /// The `warp.cost` of each.
  Estimates costs;

  [[nodiscard]] bool is_as_given() const {
    return experiment.bit_order == 0 && experiment.sorting == Sorting::none &&
           experiment.padding == 0;
  }
};

std::vector<TimedTrace> timed_traces(const IndexedRecording& recording, const FoundRules& rules);

/// The estimates of every trace.
Estimates trace_estimates(const IndexedRecording& recording, const FoundRules& rules);

/// What `found`, which holds for the level of `e`, predicts for a warp of the user's image.
struct Prediction {
  double cycles = 0;
  Limit limit = Limit::floor;
  Demand demand;
};

Prediction prediction_for(const FoundRule& found, const Placings& e, const Placing& warp);

/// "array2d (filter linear)": the path of `e`, and what is unusual about its way to read.
std::string way_text(const Estimate& e);

/// What one bank of that kind serves in a cycle, and what such a bank is called.
constexpr const char* unit_name(BankKind kind) { return kind == BankKind::tags ? "line" : "word"; }
constexpr const char* bank_name(BankKind kind) {
  return std::array{"tag bank", "port", "data bank"}[static_cast<std::size_t>(kind)];
}

/// The lanes in the worst conflicts of each of `groups`.
LaneSet conflicting_lanes(const std::vector<LaneGroup>& groups);

/// Why `warp`, a placing in the image of `e`, takes the time that it does under `found`.
std::string explanation_of(const FoundRule& found, const Placings& e, const Placing& warp);

/// The groups of `warp` with their cycles, and a map of its lanes on the texels.
Sheet drawing_of(const FoundRule& found, const Placings& e, const Placing& warp);

std::string trace_answer(const Findings& findings);
std::vector<Sheet> trace_sheets(const Results& results);
Chart lanes_chart(const Results& results);

}  // namespace texprobe::warp
