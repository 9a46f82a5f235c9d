#include "probes/core/view/contrast.hpp"
#include "probes/handles/handles.hpp"

namespace texprobe::handles {
namespace {

std::string place_text(const Estimate& cost) {
  const Binding binding = binding_key.of(cost);
  if (binding == Binding::parameter) return "among the kernel's parameters";
  return binding == Binding::constant ? "in constant memory" : "behind a pointer";
}

/// Where handles are best, among the few objects with which no cliff interferes.
std::string bindings_text(const Findings& findings) {
  Picked all = pick(findings, handles_cost);
  std::erase_if(all, [](const Estimate* e) { return binding_key.of(*e) == Binding::lane; });
  const Picked costs = alike(all, {binding_key.name}, {key::path(Path::array2d)});
  if (costs.size() < 2) return "";
  const Contest contest{costs, Contest::Better::lower};
  if (!contest.has_loser()) return "It makes no difference where their handles are kept. ";
  return fmt::format(
      "Keep their handles {}. A warp's fetch then takes {}, against {} with handles {}. ",
      contest.winners(place_text), stated(contest.best()), brief(contest.worst()),
      place_text(contest.worst()));
}

std::string handles_answer(const Findings& findings) {
  const Picked cliffs = pick_ok(findings, handles_cliff, {cliff_key(1)});
  return (cliffs.empty() ? plainly(pick(findings, handles_cost),
                                   "The time that a warp's fetch takes of the SM")
                         : sentence(cliffs, "",
                                    "A kernel can rotate through {} before a fetch costs much more",
                                    {key::path(Path::array2d)})) +
         bindings_text(findings);
}

Chart handles_chart(const Results& results) {
  Chart chart{"handles",
              {"objects", "binding", "cost_cycles", "low", "high"},
              {"objects", "label"},
              {key::path(Path::array2d)}};
  const Picked costs = pick_ok(results.findings, handles_cost);
  const auto add = [](Panel& panel, const Estimate& cost, const std::string& series) {
    add_interval(panel, label(cost.given, objects_key.name), series, cost);
  };
  for (const Estimate* const cost : costs)
    add(chart.panel(given_text(*cost, key::path), subject_in(*cost)), *cost,
        given_text(*cost, binding_key));
  for (Panel& panel : chart.panels) {
    const auto path = from_name<Path>(value_text(label(panel.drawn, key::path.name)));
    if (axes_of(path) == 3) continue;
    for (const Estimate* const cost : costs)
      if (axes_of(key::path.of(*cost)) == 3 && binding_key.of(*cost) == Binding::parameter)
        add(chart.panel(panel.label, subject_in(*cost)), *cost,
            "one " + given_text(*cost, key::path));
    for (const Estimate* const cliff :
         pick_ok(results.findings, handles_cliff, {key::path(path), binding_key(Binding::pointer)}))
      panel.marks.push_back({cliff->value, "cliff after " + brief(*cliff)});
  }
  return chart;
}

std::string few_objects(const Findings& findings) {
  const Estimate* const cliff = ok_estimate(findings, handles_cliff);
  if (cliff == nullptr) return "";
  return fmt::format(
      "Rotate through at most {} texture objects. Beyond them a fetch costs {:.0f} times as much.",
      value_text(cliff->low),
      number_in(label(cliff->details, "after_cycles")) /
          number_in(label(cliff->details, "before_cycles")));
}

}  // namespace

View view() {
  return {.section = "Texture objects",
          .answer = handles_answer,
          .charts = {handles_chart},
          .pivots = {{handles_cost, "the SM's cycles for each warp-wide read", binding_key.name},
                     {handles_lane_slowdown, "a different image in each lane over the same in all",
                      objects_key.name}},
          .recommendation = few_objects};
}

}  // namespace texprobe::handles
