#include <algorithm>

#include "analysis/compare/likeness.hpp"
#include "host/cli/command_line.hpp"
#include "host/cli/options.hpp"
#include "host/cli/outputs.hpp"
#include "host/report/document/document.hpp"
#include "host/report/terminal/results_text.hpp"
#include "texprobe/detail/parallel.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

/// About 1 MB of findings each.
constexpr std::size_t most_recordings = 1000;

double parse_margin(std::string_view text) {
  const auto percent =
      detail::read_number<double>(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
  if (!percent || !(*percent >= 0) || *percent >= 100)
    throw InputError("'" + std::string{text} + "' is not a percentage from 0 to below 100");
  return *percent / 100;
}

Comparison compare_files(const CommandLine& line) {
  ComparisonOptions options;
  line.read_into(options.margin, "margin", parse_margin);
  line.read_into(options.only, "only", split_list);
  line.read_into(options.path, "path", from_name<Path>);
  // Windows are comparable only at one tolerance.
  Recording first = load_input(line, line.operands().front());
  const AnalysisOptions analysis = read_analysis_options(line, first.options);
  std::vector<Findings> findings(line.operands().size());
  std::vector<std::string> notes(findings.size());
  in_parallel(findings.size(), [&](std::size_t i) {
    const Recording recording = i == 0 ? std::move(first) : load_input(line, line.operands()[i]);
    findings[i] = analyze(recording, analysis);
    for (Estimate& estimate : findings[i].estimates) estimate.evidence = std::vector<std::size_t>{};
    notes[i] = recording.note;
  });
  if (std::ranges::none_of(
          findings, [](const Findings& f) { return f.source.kind == SourceKind::imported; })) {
    refuse_curve_options(line);
    demand(!options.path, "--path is for another tool's curve, and not for a recording");
  }
  Comparison comparison = compare(std::move(findings), options);
  for (std::size_t i = 0; i < notes.size(); ++i) {
    comparison.recordings[i].name = line.operands()[i];
    comparison.recordings[i].note = notes[i];
  }
  // A check that compares nothing must not pass.
  for (const std::string& start : options.only)
    if (std::ranges::none_of(comparison.rows, [&](const Comparison::Row& row) {
          return row.name.starts_with(start);
        }))
      throw InputError("--only: no two recordings share an estimate whose name starts with '" +
                       start + "'");
  const auto curve = std::ranges::find(comparison.recordings, SourceKind::imported,
                                       [](const Compared& c) { return c.source.kind; });
  if (std::ranges::none_of(comparison.rows, &Comparison::Row::decided))
    throw InputError("no two of these recordings have a value for the same estimate; " +
                     (curve == comparison.recordings.end()
                          ? "run the same probe on each"
                          : "a curve needs the size, latency or hierarchy probe, and levels that "
                            "`texprobe analyze` names. " +
                                curve->method));
  for (std::size_t i = 0; line.has("fail-on-change") && i < notes.size(); ++i) {
    const auto takes_part = [&](const Comparison::Row& row) {
      return row.decided() && row.cells[i].estimate && row.cells[i].estimate->value != Value{} &&
             likeness_of(comparison, row) != Likeness::coarse;
    };
    if (std::ranges::none_of(comparison.rows, takes_part))
      throw InputError(
          line.operands()[i] +
          " has no value to compare with the others, or only coarse ones, so it cannot pass");
  }
  return comparison;
}

}  // namespace

void run_compare(const Invocation& invocation) {
  CommandLine line{"compare FILE FILE... [OPTIONS]",
                   "Sets recordings, or a recording and another tool's curve, side by side, and "
                   "marks the estimates whose intervals do not meet.",
                   "compare old-driver new-driver --fail-on-change -o changes.html"};
  line.add_flag("fail-on-change", "exit with status 1 if an estimate differs");
  line.add("only", "LIST",
           "compare the estimates whose names start so, such as l1.capacity,bandwidth");
  line.add("margin", "PERCENT",
           "how far apart intervals must be (default: what repeats on a GPU move by)");
  line.add(analysis_options());
  line.add(curve_options);
  line.add("path", "PATH", "the path that a curve was read through, such as global or tex1d");
  Outputs::add_report_option(line);
  line.add("json", "FILE", "write the comparison; - is standard output");
  line.add_flag("all", "also list the estimates that agree");
  Outputs::add_force_option(line);
  if (!line.parse(invocation, 2, most_recordings - 2)) return;

  const Outputs outputs{line, Content::comparison};
  const Comparison comparison = compare_files(line);
  report::Terminal terminal{invocation.columns};
  report::show_comparison(terminal, comparison, line.has("all"));
  outputs.write(
      [&](Outputs::Content content) {
        if (content == Content::comparison) return formats::comparison_to_json(comparison);
        const report::Document document = report::describe(comparison);
        return content == Outputs::Content::page ? report::html_of(document)
                                                 : report::markdown_of(document);
      },
      *invocation.out, terminal.text());
  if (line.has("fail-on-change") && comparison.differences() > 0)
    throw RunError(report::verdict_text(comparison));
}

}  // namespace texprobe::cli
