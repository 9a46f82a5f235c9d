#include "probes/advise/usual_patterns.hpp"

#include "probes/advise/advise.hpp"
#include "probes/advise/launch/ranking.hpp"
#include "probes/advise/variants_found.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::advise {
namespace {

/// An `advise.best`, and the other estimates of its search.
using Advice = std::span<const Estimate>;

/// The terminal lists this many of the fastest, and then the fastest of each other path and filter,
/// and of each other format.
constexpr std::size_t most_leaders = 3;

std::string detail_of(const Estimate& estimate, std::string_view name) {
  return value_text(label(estimate.details, name));
}

std::vector<Advice> advice_in(const Findings& findings) {
  const Estimates& all = findings.estimates;
  const Picked verdicts = pick(findings, advise_best);
  std::vector<Advice> advice;
  advice.reserve(verdicts.size());
  // Those of real kernels come last.
  for (std::size_t i = 0; i < verdicts.size() && !launches::is_of_launch(*verdicts[i]); ++i)
    advice.emplace_back(verdicts[i],
                        i + 1 < verdicts.size() ? verdicts[i + 1] : all.data() + all.size());
  return advice;
}

/// The time of the variant that ranks first.
const Estimate& first_time(Advice advice) {
  return *std::ranges::find(advice, advise_time.name, &Estimate::name);
}

/// The variant behind `estimate`, which may also cite the copy into its array.
const Variant& variant_of(const Results& results, const Estimate& estimate) {
  const std::vector<Run>& runs = results.recording.runs;
  return runs[*std::ranges::find_if(
                  estimate.evidence,
                  [&](std::size_t i) { return runs[i].experiment.is<Variant>(); })]
      .experiment.as<Variant>();
}

std::string subject_text(const Estimate& best) {
  return launches::is_of_launch(best) || pattern_key.of(best) == Pattern::user_kernel
             ? "the kernel"
             : given_text(best, pattern_key);
}

bool was_only_planned(Advice advice, const Source& source) {
  return source.kind == SourceKind::simulated && first_time(advice).status != Status::ok;
}

std::string advice_answer_text(const Findings& findings) {
  const auto answer = [&](Advice advice) -> std::string {
    const Estimate& best = advice.front();
    const bool own = pattern_key.of(best) == Pattern::user_kernel;
    if (was_only_planned(advice, findings.source))
      return std::string{own ? "The kernel compiles for every variant. " : ""} +
             "Timing the variants needs a GPU, since that is not modelled. ";
    const std::string subject = own ? "" : " for " + given_text(best, pattern_key);
    if (best.status != Status::ok)
      return "The fastest variant" + subject + " is " + stated(best) + ". ";
    const std::string limits = detail_of(best, "limits");
    return fmt::format(
        "Use {}{}: a pass takes {}. {}{} ", detail_of(best, "variant"), subject,
        stated(first_time(advice)),
        joined(std::array{detail_of(best, "why"), detail_of(best, "tried")}, {}, " "),
        limits.empty() ? "" : "\n\n" + limits);
  };
  return joined(
      std::array{joined(advice_in(findings), answer, "\n"), launches::answer_in(findings)}, {},
      "\n");
}

std::string error_text(const Estimate& time) {
  const std::string accuracy = detail_of(time, "accuracy");
  return accuracy == name_of(Accuracy::inexact)
             ? percent_text(number_in(label(time.details, "error")))
             : accuracy;
}

/// "array2d* lod0"
std::string reading_text(const Estimate& time) {
  const Filter filter = key::filter.of(time);
  return name_of(key::path.of(time)) + (filter == Filter::manual ? "*" : "") +
         (filter == Filter::gather ? " gather" : "") +
         (key::call.of(time) == Call::lod0 ? " lod0" : "");
}

/// The variants of `advice`: `all`, or else the leaders.
Sheet variants_sheet(Advice advice, bool all) {
  Sheet sheet{"",
              "",
              {{"rank", "variant", "format", "pad", "block", "order", "macros", "us",
                "of that, refill", "us on noise", "result error", "MiB"}}};
  std::vector<std::string> kinds;
  std::size_t count = 0;
  for (const Estimate& time : advice) {
    if (matches(time, advise_list))
      sheet.reasons.push_back(
          "A pass that reads the coordinates and fetches nothing: " + stated(time) + ".");
    if (!matches(time, advise_time)) continue;
    const std::size_t known = kinds.size();
    find_or_add(kinds, variant_name(time));
    find_or_add(kinds, given_text(time, key::call));
    find_or_add(kinds, given_text(time, key::format));
    find_or_add(kinds, detail_of(time, "accuracy"));
    if (time.status != Status::ok) find_or_add(sheet.reasons, "Not timed: " + time.reason);
    if (++count > most_leaders && kinds.size() == known && !all) continue;
    const Value bytes = label(time.details, "memory_bytes");
    const double refill = number_in(time.value) - number_in(label(time.details, "pass_us"));
    sheet.table.push_back(
        {label(time.details, "admitted") == Value{0.0} ? "-" : detail_of(time, "rank"),
         reading_text(time), given_text(time, key::format),
         padding_key.of(time) == 0 ? "" : given_text(time, padding_key),
         short_shape(block_key.of(time)),
         order_key.of(time) == ThreadOrder::rows ? "" : given_text(time, order_key),
         defines_key.of(time), time.status == Status::ok ? brief(time) : "-",
         time.status == Status::ok && refill > 0 ? fmt::format("{:.1f}", refill) : "",
         detail_of(time, "noise_pass_us"), error_text(time),
         bytes == Value{} ? "" : fmt::format("{:.0f}", std::ceil(number_in(bytes) / mib))});
  }
  const std::size_t shown = sheet.table.size() - 1;
  const auto any_row = [&](auto holds) { return std::ranges::any_of(sheet.table, holds); };
  const Estimate& best = advice.front();
  sheet.title = fmt::format("The variants of {}, over {} texels.", subject_text(best),
                            short_shape(size_key.of(best)));
  if (const double reads = number_in(label(best.workload, "number of reads")); reads > 1)
    sheet.title += fmt::format(" In a pass, each thread reads {} times.", reads);
  if (shown < count)
    sheet.title += fmt::format(" These are {} of {}; --all lists all.", shown, count);
  if (any_row([](const auto& row) { return row[1].find('*') != std::string::npos; }))
    sheet.title += " * interpolates by hand.";
  if (any_row([](const auto& row) { return row[0] == "-"; }))
    sheet.title += " Those without a rank may change the results.";
  return sheet;
}

/// The arrays that are worth their copy, and after how many passes.
Sheet copies_sheet(Advice advice) {
  Sheet sheet{"",
              "An array must first be filled from device memory",
              {{"variant", "copy, us", "passes to repay", "95% interval", "against"}}};
  for (const Estimate& e : advice) {
    if (!matches(e, advise_repay) || !std::holds_alternative<double>(e.value)) continue;
    const auto copy = std::ranges::find_if(
        advice, [&](const Estimate& other) { return matches(other, advise_copy, subject_in(e)); });
    sheet.table.push_back(
        {variant_name(e), brief(*copy), brief(e), interval_text(e), detail_of(e, "against")});
  }
  return sheet;
}

Sheet localities_sheet(Advice advice) {
  Sheet sheet{"",
              "What one sample of a whole warp touches, beside the locality windows (texels)",
              {{"path", "sectors", "span", "L1 window", "L2 window"}}};
  std::vector<Path> paths;
  for (const Estimate& e : advice) {
    if (!matches(e, advise_throughput) || detail_of(e, "span").empty() ||
        find_or_add(paths, key::path.of(e)) + 1 < sheet.table.size())
      continue;
    const auto window = [&](const std::string& level) {
      return joined(std::array{detail_of(e, level + "_window"), detail_of(e, level)}, {}, " ");
    };
    sheet.table.push_back({given_text(e, key::path), detail_of(e, "sectors"), detail_of(e, "span"),
                           window("l1"), window("l2")});
  }
  return sheet;
}

/// For each search: first those of the patterns, and then those of real kernels.
std::vector<limits::Explanations> explain_all(const IndexedRecording& recording,
                                              const Subject& /*subject*/) {
  std::vector<limits::Explanations> all = explanations_in(recording);
  for (const auto& ranking : launches::rankings_in(recording))
    all.push_back(launches::explanations_in(recording, ranking));
  return all;
}

std::vector<Sheet> advice_sheets(const Results& results) {
  const bool alone = results.recording.study == "advise";
  std::vector<Sheet> sheets;
  const auto add = [&](const Sheet& sheet) {
    if (sheet.table.size() > 1) sheets.push_back(sheet);
  };
  const auto say = [&](const std::string& text) {
    if (!text.empty()) sheets.push_back({"", text, {}});
  };
  const std::vector<limits::Explanations>& explained = results.indexed->once<explain_all>({});
  auto explanations = explained.begin();
  for (const Advice advice : advice_in(results.findings)) {
    const bool timed = !was_only_planned(advice, results.findings.source);
    if (timed) add(variants_sheet(advice, results.in_full));
    if (const auto& own = *explanations++; !own.empty()) add(limits::needs_sheet(own));
    add(copies_sheet(advice));
    if (!timed || results.in_full) add(localities_sheet(advice));
    say(detail_of(advice.front(), "locality"));
    if (alone && !results.emits && advice.front().status == Status::ok)
      say("With --emit FILE.cuh, advise writes the winner as CUDA.");
  }
  append(sheets, launches::sheets_in(results, {explanations, explained.end()}));
  if (alone) say(trace::conflicts_sentence(results.findings));
  return sheets;
}

std::string advice_topic(const Results& results) {
  std::vector<std::string> subjects;
  for (const Request& request : results.recording.requests)
    if (const auto kernel = request.text("kernel")) find_or_add(subjects, "the kernel " + *kernel);
  for (const Advice advice : advice_in(results.findings))
    find_or_add(subjects, pattern_key.of(advice.front()) == Pattern::user_kernel
                              ? "your own pattern"
                              : "the pattern " + subject_text(advice.front()));
  return "Speeding up " + (subjects.empty() ? "a kernel" : joined_with_and(subjects));
}

Highlight advice_highlight(const Findings& findings) {
  const Picked winners = pick(findings, advise_best);
  return {joined(
      winners,
      [&](const Estimate* best) {
        return (winners.size() > 1 ? subject_text(*best) + ": " : "") +
               (best->status == Status::ok ? detail_of(*best, "variant") : brief(*best));
      },
      "; ")};
}

Chart advice_chart(const Results& results) {
  Chart chart{"advice", {"variant", "rank", "gsamples_per_s", "low", "high"}};
  for (const Estimate* const speed : pick_ok(results.findings, advise_throughput)) {
    const Variant& w = variant_of(results, *speed);
    if (!is_pattern(w.kind)) continue;
    std::string words = w.kind == Pattern::trace ? "--trace FILE" : name_of(w.kind);
    for (const PatternOption& option : pattern_options())
      if (std::ranges::count(option.patterns, w.kind) > 0)
        words += fmt::format(" --{} {}", option.name, w.*option.field);
    words += " --size " + short_shape(w.extent);
    if (w.layers > 0) words += fmt::format(" --layers {}", w.layers);
    if (w.address != Address::clamp) words += " --address " + name_of(w.address);
    if (w.format != Format::f32) words += " --format " + name_of(w.format);
    Panel& panel = chart.panel(words, {});
    panel.command = "texprobe advise " + words;
    const bool exact = detail_of(*speed, "accuracy") == name_of(Accuracy::exact);
    add_interval(panel, variant_name(*speed) + (exact ? "" : ", off by " + error_text(*speed)),
                 label(speed->details, "rank"), *speed);
  }
  return chart;
}

/// A chart of limits/, for the patterns and the real kernels alike.
template <auto Draw>
Chart limits_chart(const Results& results) {
  limits::Explanations all;
  for (const limits::Explanations& some : results.indexed->once<explain_all>({})) append(all, some);
  return Draw(results, all);
}

/// Each variant's time against its error.
Chart variants_chart(const Results& results) {
  Chart chart = launches::variants_chart(results);
  for (const Advice advice : advice_in(results.findings)) {
    for (const Estimate& time : advice) {
      const std::string accuracy = detail_of(time, "accuracy");
      const bool exact = accuracy == name_of(Accuracy::exact);
      if (matches(time, advise_time) && (exact || accuracy == name_of(Accuracy::inexact)))
        panel_of(chart, subject_text(advice.front()), results)
            .data.push_back({full_variant_name(time), exact ? "same" : "off", time.value,
                             100 * number_in(label(time.details, "error"))});
    }
  }
  return chart;
}

}  // namespace

Panel& panel_of(Chart& chart, const std::string& label, const Results& results) {
  Panel& panel = chart.panel(label, {});
  for (const Request& request : results.recording.requests)
    if (request.probe == "advise") panel.command = command_of(request);
  return panel;
}

View view() {
  return {.section = "Ranking",
          .answer = advice_answer_text,
          .sheets = advice_sheets,
          .charts = {advice_chart, limits_chart<limits::needs_chart>,
                     limits_chart<limits::fetch_chart>, variants_chart},
          .highlight = advice_highlight,
          .stands_alone = true,
          .topic = advice_topic};
}

}  // namespace texprobe::advise
