#include "host/report/comparison_text.hpp"

#include <algorithm>
#include <map>

#include "analysis/quantities.hpp"

namespace texprobe::report {
namespace {

/// With more recordings, a table shows the first that has a value and those that differ.
constexpr std::size_t most_columns = 4;

std::string cell_text(const Comparison::Cell& cell) {
  if (!cell.estimate) return "-";
  const std::string interval = interval_text(*cell.estimate);
  return (cell.differs ? "* " : "") + value_with_unit(*cell.estimate) +
         (interval.empty() ? "" : " (" + interval + ")");
}

void add_fleet_cells(std::vector<std::string>& cells, const Comparison::Row& row) {
  std::string first;
  std::string others;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const Comparison::Cell& cell = row.cells[i];
    if (!cell.estimate || cell.estimate->value == Value{}) continue;
    if (first.empty()) first = fmt::format("{}: {}", i + 1, cell_text(cell));
    if (cell.differs)
      others += fmt::format("{}{}: * {}", others.empty() ? "" : "; ", i + 1, brief(*cell.estimate));
  }
  cells.insert(cells.end(), {first.empty() ? "no value" : first, others});
}

/// The position of the first curve, if it is set beside something that is no curve.
std::optional<std::size_t> first_curve(const Comparison& comparison) {
  const auto is_curve = [](const Compared& c) { return c.source.kind == SourceKind::imported; };
  const auto curve = std::ranges::find_if(comparison.recordings, is_curve);
  if (curve == comparison.recordings.end() || std::ranges::all_of(comparison.recordings, is_curve))
    return std::nullopt;
  return curve - comparison.recordings.begin();
}

}  // namespace

std::string banner_of(const Source& source) {
  if (source.kind == SourceKind::imported) return "IMPORTED from another tool: " + source.device;
  if (source.kind == SourceKind::simulated)
    return (source.replayed ? "REPLAYED, and SIMULATED by " : "SIMULATED by ") + source.device;
  return source.replayed ? "REPLAYED from a recording of " + source.device : "";
}

std::string banner_of(const Comparison& comparison) {
  std::vector<std::string> kinds;
  for (const Compared& recording : comparison.recordings) {
    const Source& source = recording.source;
    if (source.kind != SourceKind::measured)
      find_or_add(kinds, source.kind == SourceKind::simulated ? "SIMULATED" : "IMPORTED");
    if (source.replayed) find_or_add(kinds, "REPLAYED");
  }
  return kinds.empty() ? "" : "Includes " + joined(kinds, {}, " and ") + " data";
}

std::string short_name(const Comparison& comparison, std::size_t recording) {
  const auto device_of = [](const Compared& c) { return c.source.device; };
  const Compared& one = comparison.recordings[recording];
  const bool unique = one.source.kind == SourceKind::measured &&
                      std::ranges::count(comparison.recordings, one.source.device, device_of) == 1;
  return printable(unique ? one.source.device : one.name);
}

std::string scope_text(const Comparison& comparison) {
  const auto& [margin, only, path] = comparison.options;
  const auto measured = std::ranges::count(comparison.recordings, SourceKind::measured,
                                           [](const Compared& c) { return c.source.kind; });
  const std::string text = only.empty()
                               ? ""
                               : "Only those whose names start with " +
                                     printable(joined(only, {}, " or ")) + " were compared. ";
  if (margin)
    return text +
           fmt::format("Intervals must be more than {:g}% apart, as --margin says.", 100 * *margin);
  if (measured + (measured > 0 && first_curve(comparison) ? 1 : 0) < 2)
    return text + "Any gap between two intervals counts.";
  return text + fmt::format(
                    "Measured intervals must be more than {:g}% apart, or {} B for a size of L1, "
                    "since repeats move by that much.",
                    100 * ComparisonOptions::repeat_share, ComparisonOptions::repeat_bytes);
}

std::string verdict_word(Likeness likeness) {
  if (likeness == Likeness::differing) return "differs";
  return likeness == Likeness::coarse ? "cannot tell" : "agrees";
}

Table legend_of(const Comparison& comparison) {
  Table table{{"", "recording", "data", "device", "driver", "note"}};
  for (const Compared& recording : comparison.recordings) {
    table.push_back(
        {std::to_string(table.size()), printable(recording.name),
         name_of(recording.source.kind) + (recording.source.replayed ? ", replayed" : ""),
         printable(recording.source.device), printable(recording.source.driver),
         printable(recording.note)});
  }
  return table;
}

Table side_by_side(const Comparison& comparison, Likeness likeness) {
  const bool fleet = comparison.recordings.size() > most_columns;
  Table table{{"estimate", "given"}};
  if (fleet) table.front().insert(table.front().end(), {"first value", "those that differ"});
  for (std::size_t i = 0; !fleet && i < comparison.recordings.size(); ++i)
    table.front().push_back(fmt::format("{}: {}", i + 1, short_name(comparison, i)));
  for (const Comparison::Row* const row : rows_of(comparison, likeness)) {
    std::vector<std::string>& cells = table.emplace_back();
    cells = {row->name, conditions_text(row->given)};
    if (fleet)
      add_fleet_cells(cells, *row);
    else
      std::ranges::transform(row->cells, std::back_inserter(cells), cell_text);
  }
  return table;
}

std::vector<std::string> warnings_of(const Comparison& comparison) {
  std::vector<std::string> texts;
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < comparison.recordings.size(); ++i) {
    for (const std::string& warning : comparison.recordings[i].warnings) {
      const std::size_t place = find_or_add(texts, warning);
      numbers.resize(texts.size());
      numbers[place] += fmt::format("{}{}", numbers[place].empty() ? "" : ", ", i + 1);
    }
  }
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = "in " + numbers[i] + ", " + texts[i];
  return texts;
}

std::optional<CurveVerdict> curve_verdict(const Comparison& comparison) {
  const std::optional<std::size_t> curve = first_curve(comparison);
  if (!curve || comparison.recordings.size() != 2) return std::nullopt;
  std::map<Likeness, std::vector<std::string>> names;
  const std::string card = short_name(comparison, 1 - *curve);
  std::string blurred = "The curve";
  for (const Comparison::Row& row : comparison.rows) {
    const Likeness likeness = likeness_of(comparison, row);
    names[likeness].push_back(row.name);
    if (likeness == Likeness::coarse && !is_coarse(row.cells[*curve]))
      blurred = "The curve or the recording";
  }
  for (auto& [likeness, list] : names) std::ranges::sort(list);
  const std::string unlike = joined(names[Likeness::differing]);
  const std::string like = joined(names[Likeness::agreeing]);
  const std::string coarse = joined(names[Likeness::coarse]);
  const std::string doubt =
      coarse.empty() ? "" : fmt::format(" {} is too coarse to tell for {}.", blurred, coarse);
  if (!unlike.empty())
    return CurveVerdict{like.empty() ? "No" : "In part",
                        card + " is unlike the curve in " + unlike +
                            (like.empty() ? "" : ", and like it in " + like) + "." + doubt};
  if (like.empty())
    return CurveVerdict{"Undetermined",
                        "Nothing shows whether " + card + " is like the curve." + doubt};
  if (!coarse.empty())
    return CurveVerdict{"Partly undetermined",
                        card + " is like the curve in " + like + "." + doubt};
  return CurveVerdict{"Yes", card + " is like the curve in all that both show: " + like + "."};
}

std::vector<std::string> methods_of(const Comparison& comparison) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < comparison.recordings.size(); ++i) {
    const std::string& method = comparison.recordings[i].method;
    if (!method.empty())
      texts.push_back(comparison.recordings.size() == 2 && first_curve(comparison)
                          ? method
                          : short_name(comparison, i) + ": " + method);
  }
  return texts;
}

std::string largest_difference_text(const Comparison& comparison) {
  const std::vector<const Comparison::Row*> rows = rows_of(comparison, Likeness::differing);
  if (rows.empty()) return "";
  const Comparison::Row& row = *rows.front();
  const auto text = [&](const Comparison::Cell& cell) {
    return stated(cell.estimate.value_or(Estimate{})) + " in " +
           short_name(comparison, static_cast<std::size_t>(&cell - row.cells.data()));
  };
  return fmt::format("The largest difference is in {}{}: {}, against {}, which is the reference.",
                     row.name, row.given.empty() ? "" : " (" + conditions_text(row.given) + ")",
                     text(furthest_of(row)), text(*reference_of(row)));
}

std::string verdict_text(const Comparison& comparison) {
  const auto decided =
      static_cast<std::size_t>(std::ranges::count_if(comparison.rows, &Comparison::Row::decided));
  const std::size_t coarse = rows_of(comparison, Likeness::coarse).size();
  const std::size_t left = comparison.rows.size() - decided + comparison.unmatched;
  return fmt::format("{} of {} estimates differ beyond their intervals.", comparison.differences(),
                     decided - coarse) +
         (coarse == 0 ? ""
                      : fmt::format(" For {} more, the intervals are too wide to tell.", coarse)) +
         (left == 0 ? "" : fmt::format(" Another {} have a value in one recording at most.", left));
}

}  // namespace texprobe::report
