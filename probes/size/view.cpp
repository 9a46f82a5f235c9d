#include <map>

#include "probes/line/line.hpp"
#include "probes/size/size.hpp"

namespace texprobe::size {
namespace {

/// More would be narrower than a few pixels on a phone.
constexpr std::size_t most_density_columns = 80;
constexpr std::uint32_t density_rows = 40;

std::string capacity_answer(const Findings& findings) {
  const Picked capacities = pick(findings, quantity::l1_capacity);
  if (capacities.empty())
    return sentence(pick(findings, line::l1_sparse_capacity), "What L1 holds",
                    "At this stride L1 keeps {}");
  const Estimate& shown = *typical(capacities);
  const bool texture = key::path.is_in(shown) && is_texture(key::path.of(shown));
  return sentence(capacities, "The size of L1",
                  texture ? "The texture cache holds {}" : "L1 holds {}") +
         (shown.value == Value{} ? "" : latency_sentence(findings, &shown));
}

Sheet capacity_summary(const Findings& findings) {
  Table table{{"path", "L1 capacity", "half miss", "sector", "line", "L1", "L2", "DRAM"}};
  for (const Path path : all_of<Path>()) {
    const Labels on{key::path(path), key::texel_bytes(4)};
    using namespace quantity;
    add_summary_row(table, {name_of(path)}, findings,
                    {{l1_capacity, on},
                     {l1_half_miss, on},
                     {l1_sector, on},
                     {l1_line, on},
                     {l1_latency, on},
                     {l2_latency, on},
                     {dram_latency, on}});
  }
  return {"", "Sizes, shapes in texels, and latencies in cycles (4-byte texels)", table};
}

/// The quiet runs of the whole ramp that `capacity` was read from. Its evidence is only the foot.
std::vector<std::size_t> ramp_runs(const Results& results, const Estimate& capacity) {
  const Recording& recording = results.recording;
  const auto ramp_of = [&](std::size_t i) {
    const Run& run = recording.runs[i];
    const Chase& e = run.chase();
    return std::tuple{e.path,   e.texel_bytes, run.measurement.carveout_bytes,
                      e.stride, e.walk,        e.flat};
  };
  const auto cited = std::ranges::find(capacity.evidence, size_sweep,
                                       [&](std::size_t i) { return recording.runs[i].sweep; });
  std::vector<std::size_t> runs;
  for (std::size_t i = 0; cited != capacity.evidence.end() && i < recording.runs.size(); ++i)
    if (recording.runs[i].sweep == size_sweep && ramp_of(i) == ramp_of(*cited) &&
        !results.points[i].disturbed)
      runs.push_back(i);
  return runs;
}

/// The fetches at each footprint that `capacity` rests on, with the timer's cost removed.
std::map<std::uint64_t, Histogram> fetches_by_footprint(const Results& results,
                                                        const Estimate& capacity) {
  std::map<std::uint64_t, Histogram> columns;
  for (const CurvePoint& point : results.recording.curve) {
    if (point.cycles.size() < 2) return {};
    for (const double cycles : point.cycles)
      ++columns[point.footprint_bytes][static_cast<std::uint32_t>(cycles)];
  }
  if (!columns.empty()) return columns;
  for (const std::size_t i : ramp_runs(results, capacity)) {
    const Run& run = results.recording.runs[i];
    for (const auto& [cycles, count] : pooled(run.measurement)) {
      const double net = std::clamp<double>(cycles - run.measurement.timer_cycles, 0, cycles);
      columns[run.experiment->footprint_bytes][static_cast<std::uint32_t>(net)] += count;
    }
  }
  return columns;
}

Chart density_chart(const Results& results) {
  Chart chart{"density",
              {"footprint_kib", "from_cycles", "to_cycles", "percent"},
              {"footprint_kib", "label"},
              {},
              {key::path.name, key::texel_bytes.name, key::carveout.name, key::stride.name,
               key::walk.name}};
  for (const Estimate* const capacity : pick(results.findings, quantity::l1_capacity)) {
    const auto columns = fetches_by_footprint(results, *capacity);
    if (columns.size() < 2) continue;
    std::uint32_t slowest = 0;
    for (const auto& [footprint, fetches] : columns)
      slowest = std::max(slowest, quantile(fetches, 0.99));
    const std::uint32_t width = 1 + (slowest / density_rows);
    Panel& panel = chart.panel(
        capacity->given.empty() ? "the imported curve" : conditions_text(capacity->given),
        capacity->given);
    const std::size_t every = 1 + (columns.size() / most_density_columns);
    std::size_t turn = 0;
    for (const auto& [footprint, fetches] : columns) {
      const bool edge = capacity->value == Value{static_cast<double>(footprint)};
      if (turn++ % every != 0 && !edge) continue;
      if (edge) panel.marks.push_back({in_kib(footprint), "capacity " + brief(*capacity)});
      Histogram bins;
      for (const auto& [cycles, count] : fetches) bins[std::min(cycles, slowest) / width] += count;
      for (const auto& [bin, count] : bins) {
        panel.data.push_back(
            {in_kib(footprint), 1.0 * bin * width, (bin + 1.0) * width,
             rounded(100 * static_cast<double>(count) / static_cast<double>(total(fetches)), 3)});
      }
    }
  }
  return chart;
}

Chart ramps_chart(const Results& results) {
  Chart chart{"ramps", {"series", "footprint_kib", "miss_percent"}, {"series", "footprint_kib"}};
  Chart by_carveout = chart;
  const auto add = [&](Panel& panel, const std::string& series, const Estimate& c) {
    for (const std::size_t i : ramp_runs(results, c)) {
      const Point& point = results.points[i];
      if (point.miss_share)
        panel.data.push_back(
            {series, in_kib(point.footprint_bytes), rounded(100 * *point.miss_share, 2)});
    }
    if (c.status == Status::ok) panel.marks.push_back({series, in_kib(number_in(c.value))});
  };
  for (const Estimate* const c : pick(results.findings, quantity::l1_capacity)) {
    if (!key::path.is_in(*c) || key::stride.is_in(*c) || key::walk.is_in(*c)) continue;
    const Picked carveouts = pick(results.findings, c->name, subject_in(*c));
    const std::string carveout = given_text(*c, key::carveout);
    if (carveout == given_text(*carveouts.front(), key::carveout))
      add(chart.panel(fmt::format("by path: {}-byte texels, carve-out {}", key::texel_bytes.of(*c),
                                  carveout),
                      c->given),
          given_text(*c, key::path), *c);
    if (carveouts.size() > 1)
      add(by_carveout.panel("by carve-out: " + conditions_text(subject_in(*c)), c->given), carveout,
          *c);
  }
  append(chart.panels, by_carveout.panels);
  return chart;
}

std::vector<Sheet> size_sheets(const Results& results) {
  return drawn(results, plots_of(results, size_sweep, walk_title), latency_plot);
}

/// In a volume, each walk is repeated within one slice. Those repeats get a table of their own.
std::vector<Sheet> measurements(const Results& results) {
  std::vector<Point> points = quiet_points(results, estimator().sweeps);
  const auto is_flat = [&](const Point& p) { return results.recording.runs[p.index].chase().flat; };
  std::vector<Point> in_one_slice;
  std::ranges::copy_if(points, std::back_inserter(in_one_slice), is_flat);
  std::erase_if(points, is_flat);
  if (points.size() == 1 && asks_for_one(results.recording, setting::footprint))
    return sheets_of_one(results, points.front());
  std::vector sheets{run_table(results, points)};
  if (!in_one_slice.empty())
    sheets.emplace_back(run_table(results, in_one_slice)).title =
        "The same walks, kept within one slice of the volume";
  return sheets;
}

Highlight size_highlight(const Findings& findings) {
  const Estimate* const l1 = typical(pick(findings, quantity::l1_capacity));
  // Another tool's curve may be of any kind of load, and so of another cache.
  if (l1 == nullptr || !key::path.is_in(*l1)) return {};
  Highlight highlight{brief(*l1)};
  if (l1->status != Status::ok) return highlight;
  highlight.remarks.push_back(
      fmt::format("That is {} through {}, beside {} of shared memory.", stated_with_interval(*l1),
                  conditions_text(subject_in(*l1)), given_text(*l1, key::carveout)));
  const Picked peers =
      pick_ok(findings, quantity::l1_capacity, {key::carveout(key::carveout.of(*l1))});
  if (const auto [least, most] = std::ranges::minmax(peers, {}, &Estimate::value); peers.size() > 1)
    highlight.remarks.push_back(
        fmt::format("Over {} combinations of path and texel size it is {}{}.", peers.size(),
                    brief(*least), least->value == most->value ? "" : " to " + brief(*most)));
  if (findings.source.kind == SourceKind::measured)
    highlight.remarks.emplace_back(
        "A data sheet gives more, since it counts all of the memory that L1 and shared memory "
        "divide between them, and not what a walk can keep.");
  return highlight;
}

std::string working_set(const Findings& findings) {
  const Estimate* const capacity = ok_estimate(findings, quantity::l1_capacity);
  if (capacity == nullptr) return "";
  const Labels subject = subject_in(*capacity);
  const Estimate* const hit = ok_estimate(findings, quantity::l1_latency, subject);
  const Estimate* const miss = ok_estimate(findings, quantity::l2_latency, subject);
  if (hit == nullptr || miss == nullptr) return "";
  const Estimate* const least = pick(findings, quantity::l1_capacity, subject).back();
  const bool shrinks =
      least->status == Status::ok && least->high < capacity->low &&
      label(least->given, key::carveout.name) > label(capacity->given, key::carveout.name);
  const std::string carveout = given_text(*capacity, key::carveout);
  std::string condition;
  if (shrinks)
    condition = ". Shared memory beyond " + carveout + " comes off that";
  else if (!carveout.empty())
    condition = " beside " + carveout + " of shared memory";
  return fmt::format(
      "Keep the data that an SM reuses under {}{}. A miss takes {:.1f} times as long as a hit.",
      brief(*capacity), condition, number_in(miss->value) / number_in(hit->value));
}

}  // namespace

View view() {
  return {.section = "Capacity",
          .answer = capacity_answer,
          .sheets = size_sheets,
          .charts = {density_chart, ramps_chart},
          .gist = capacity_answer,
          .summary = capacity_summary,
          .highlight = size_highlight,
          .recommendation = working_set,
          .measurements = measurements};
}

}  // namespace texprobe::size
