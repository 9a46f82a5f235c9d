#include "texprobe/comparison.hpp"

#include <map>
#include <set>
#include <utility>

#include "analysis/quantities.hpp"

#include "analysis/compare/counterparts.hpp"
#include "analysis/compare/curve_formats.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe {
namespace {

/// What makes an estimate the same one on another device, whose L2 and shared memory may differ.
Labels conditions_of(const Estimate& estimate, const Source& source, bool keep_footprint) {
  Labels given = estimate.given;
  if (!keep_footprint)
    std::erase_if(given, [](const auto& one) { return one.first == key::footprint.name; });
  // The SM that a user chose is one more thing to compare across, as a driver or a card is.
  if (!matches(estimate, quantity::l2_sm_latency))
    std::erase_if(given, [](const auto& one) { return one.first == key::sm.name; });
  if (key::path.is_in(estimate) && is_uncached(key::path.of(estimate)))
    std::erase_if(given, [](const auto& one) { return one.first == key::carveout.name; });
  for (auto& [key, value] : given)
    if (key == key::carveout.name && !source.carveouts.empty() &&
        value == Value{1.0 * source.carveouts.front()})
      value = "smallest";
  return given;
}

/// An estimate that has a value, and the recording that it is from.
struct Side {
  const Estimate& estimate;
  const Compared& recording;
};

/// Whether all of `a`'s interval lies below `b`'s, by more than the margin, and than what the timer
/// of `b` may add beyond that of `a`.
bool below(const Side& a, const Side& b, std::optional<double> margin) {
  const double* const high = std::get_if<double>(&a.estimate.high);
  const double* const own_low = std::get_if<double>(&b.estimate.low);
  if (high == nullptr || own_low == nullptr) return false;
  const bool other_timer = b.recording.timer_cycles > 0 && b.estimate.unit == "cycles" &&
                           a.recording.source.device != b.recording.source.device;
  const double low = *own_low - (other_timer ? b.recording.timer_cycles : 0);
  if (margin) return low - *high > *margin * low;
  if (matches(a.estimate, quantity::l1_capacity) ||
      matches(a.estimate, quantity::l1_shape_capacity))
    return low - *high > ComparisonOptions::repeat_bytes;
  return low - *high > ComparisonOptions::repeat_share * (a.estimate.unit == "share" ? 1 : low);
}

bool apart(const Side& a, const Side& b, std::optional<double> margin) {
  const Value& ours = a.estimate.value;
  const Value& theirs = b.estimate.value;
  if (ours.index() != theirs.index()) return true;
  if (std::holds_alternative<double>(ours)) return below(a, b, margin) || below(b, a, margin);
  if (ours == theirs) return false;
  // Two lists of winners agree if they share one.
  if (label(a.estimate.details, "tied") == Value{}) return true;
  const std::vector<std::string> winners = split(value_text(ours), ", ");
  return std::ranges::find_first_of(winners, split(value_text(theirs), ", ")) == winners.end();
}

void mark(Comparison::Row& row, std::span<const Compared> sides, std::optional<double> margin) {
  std::vector<std::size_t> agreeing;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    Comparison::Cell& cell = row.cells[i];
    if (!cell.estimate || cell.estimate->value == Value{}) continue;
    cell.differs = std::ranges::any_of(agreeing, [&](std::size_t earlier) {
      const auto [least, most] = std::minmax(sides[i].source.kind, sides[earlier].source.kind);
      const bool on_gpus = least == SourceKind::measured && most != SourceKind::simulated;
      return apart({*row.cells[earlier].estimate, sides[earlier]}, {*cell.estimate, sides[i]},
                   on_gpus ? margin : margin.value_or(0));
    });
    if (!cell.differs) agreeing.push_back(i);
  }
}

bool is_wanted(const Estimate& estimate, const ComparisonOptions& options) {
  return options.only.empty() || std::ranges::any_of(options.only, [&](const std::string& start) {
           return estimate.name.starts_with(start);
         });
}

/// The names of the estimates that some recording has at several footprints.
std::set<std::string> swept_by_footprint(std::span<const Findings> all) {
  std::set<std::string> names;
  for (const Findings& findings : all) {
    std::map<std::pair<std::string, Labels>, Labels> seen;
    for (const Estimate& e : findings.estimates)
      if (key::footprint.is_in(e) &&
          seen.try_emplace({e.name, conditions_of(e, findings.source, false)}, e.given)
                  .first->second != e.given)
        names.insert(e.name);
  }
  return names;
}

/// Warns of each recording whose estimates stand beside an earlier one's for other work. They are
/// still compared, since a user may well ask what a change to a kernel has gained.
void warn_of_other_work(Comparison& comparison) {
  // By the positions of a recording and of the earlier one: what differs in their work.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::string>> changes;
  for (const Comparison::Row& row : comparison.rows) {
    const Labels* first_work = nullptr;
    for (std::size_t i = 0, first = 0; i < row.cells.size(); ++i) {
      const std::optional<Estimate>& estimate = row.cells[i].estimate;
      if (!estimate) continue;
      if (first_work == nullptr) {
        first_work = &estimate->workload;
        first = i;
      }
      for (const auto& [name, value] : *first_work)
        if (label(estimate->workload, name) != value) find_or_add(changes[{i, first}], name);
    }
  }
  for (const auto& [sides, names] : changes)
    comparison.recordings[sides.first].warnings.push_back(
        "the work that was timed is not that of recording " + std::to_string(sides.second + 1) +
        ", so a difference need not come from the GPU; it has another " +
        joined(names, {}, " and "));
}

/// Says in `curve` how it was timed.
void note_timer(Compared& curve) {
  const CurveTraits format = traits_of(curve.source.curve_format);
  curve.timer_cycles = format.timer_cycles;
  curve.method = "The timers differ: this curve " + std::string{format.timer} + ".";
  if (format.timer_cycles > 0)
    curve.method += " So its latencies may be up to " + number_text(format.timer_cycles) +
                    " cycles higher and still agree.";
}

}  // namespace

Comparison compare(std::span<const Findings> findings, const ComparisonOptions& options) {
  return compare(std::vector(findings.begin(), findings.end()), options);
}

Comparison compare(std::vector<Findings>&& findings, const ComparisonOptions& options) {
  Comparison comparison;
  comparison.options = options;
  const std::set<std::string> swept = swept_by_footprint(findings);
  std::map<std::pair<std::string, Labels>, std::size_t> row_of;
  const auto is_curve = [](const Findings& f) { return f.source.kind == SourceKind::imported; };
  std::optional<Findings> reference;
  if (const auto first = std::ranges::find_if_not(findings, is_curve); first != findings.end())
    reference = *first;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Source& source = findings[i].source;
    Compared& side =
        comparison.recordings.emplace_back(Compared{"", source, "", findings[i].warnings});
    Counterparts counterparts;
    if (is_curve(findings[i]) && std::ranges::any_of(findings, [&](const Findings& f) {
          return f.source.device != source.device;
        }))
      note_timer(side);
    if (is_curve(findings[i]) && reference) {
      counterparts = counterparts_of(findings[i], *reference, options.path);
      side.method +=
          " texprobe times each fetch and removes its timer's cost. " + counterparts.account;
    }
    for (Estimate& estimate : std::exchange(findings[i].estimates, {})) {
      if (!is_wanted(estimate, options)) continue;
      const bool keep_footprint = swept.contains(estimate.name);
      const auto counterpart = counterparts.by_name.find(estimate.name);
      const Labels given =
          counterpart == counterparts.by_name.end()
              ? conditions_of(estimate, source, keep_footprint)
              : conditions_of(*counterpart->second, reference->source, keep_footprint);
      const auto [row, is_new] = row_of.try_emplace({estimate.name, given}, comparison.rows.size());
      if (is_new)
        comparison.rows.push_back(
            {estimate.name, given, std::vector<Comparison::Cell>(findings.size())});
      comparison.rows[row->second].cells[i].estimate = std::move(estimate);
    }
  }
  comparison.unmatched = std::erase_if(comparison.rows, [](const Comparison::Row& row) {
    return std::ranges::count_if(row.cells, [](const Comparison::Cell& cell) {
             return cell.estimate.has_value();
           }) < 2;
  });
  for (Comparison::Row& row : comparison.rows) mark(row, comparison.recordings, options.margin);
  warn_of_other_work(comparison);
  return comparison;
}

}  // namespace texprobe
