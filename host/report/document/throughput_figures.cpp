#include <fmt/format.h>

#include <algorithm>

#include "advice_reasons.hpp"
#include "parts.hpp"
#include "phrases.hpp"

namespace texprobe::report {
namespace {

void add(View& view, const Value& group, const Value& series, const Estimate& estimate) {
  view.data.push_back({group, series, estimate.value, estimate.low, estimate.high});
}

}  // namespace

Figure bandwidth_figure(const Evidence& evidence) {
  Figure figure{"bandwidth", {}};
  for (const std::string transfer : {"read", "write", "copy"}) {
    for (const Estimate* const rate :
         pick_ok(evidence.findings, "bandwidth." + transfer,
                 {{"lanes", 32.0}, {"stride", 1.0}, {"offset", 0.0}})) {
      add(view_called(figure, transfer + ", " + level_text(given_text(*rate, "level")),
                      command_for(evidence.recording, "bandwidth --transfer " + transfer +
                                                          options_text(*rate, {"level"}))),
          label(rate->given, "path"), given_text(*rate, "texel_bytes"), *rate);
    }
  }
  return figure;
}

Figure stores_figure(const Evidence& evidence) {
  Figure figure{"stores", {}};
  for (const Estimate* const rate : pick_ok(evidence.findings, "store.bandwidth")) {
    add(view_called(figure,
                    level_text(given_text(*rate, "level")) + ", texels of " +
                        given_text(*rate, "texel_bytes"),
                    command_for(evidence.recording,
                                "store" + options_text(*rate, {"level", "texel_bytes"}))),
        label(rate->given, "order"), label(rate->given, "path"), *rate);
  }
  show_first(figure, "DRAM");
  return figure;
}

Figure handles_figure(const Evidence& evidence) {
  Figure figure{"handles", {}};
  const Picked costs = pick_ok(evidence.findings, "handles.cost");
  const auto stacked = [](const Estimate* cost) {
    return axes_of(from_name<Path>(given_text(*cost, "path"))) == 3;
  };
  for (const Estimate* const cost : costs) {
    const std::string path = given_text(*cost, "path");
    add(view_called(figure, path, command_for(evidence.recording, "handles --path " + path)),
        label(cost->given, "objects"), label(cost->given, "binding"), *cost);
  }
  for (View& view : figure.views) {
    if (axes_of(from_name<Path>(view.label)) == 3) continue;
    for (const Estimate* const cost : costs) {
      if (stacked(cost) && label(cost->given, "binding") == Value{"parameter"})
        add(view, label(cost->given, "objects"), "one " + given_text(*cost, "path"), *cost);
    }
    for (const Estimate* const cliff : pick_ok(evidence.findings, "handles.cliff",
                                               {{"path", view.label}, {"binding", "pointer"}}))
      view.marks.push_back({cliff->value, "cliff after " + brief(*cliff)});
  }
  show_first(figure, "array2d");
  return figure;
}

Figure advice_figure(const Evidence& evidence) {
  Figure figure{"advice", {}};
  for (const Estimate* const speed : pick_ok(evidence.findings, "advise.throughput")) {
    const Workload& w = evidence.recording.runs[speed->evidence.front()].experiment.workload;
    const std::string reads = std::to_string(w.reads);
    const std::string reach = std::to_string(w.reach);
    std::string pattern = name_of(w.kernel) + " --radius " + reach;
    if (w.kernel == Kernel::rotate) pattern = "rotate --angles " + reads;
    if (w.kernel == Kernel::raymarch) pattern = "raymarch --steps " + reads;
    if (w.kernel == Kernel::gather)
      pattern = fmt::format("gather --neighbours {} --reach {}", reads, reach);
    if (w.kernel == Kernel::trace) pattern = "--trace FILE --reads " + reads;
    add(view_called(figure, pattern + ", " + format_shape(w.extent),
                    "texprobe advise " + pattern + " --size " + format_shape(w.extent)),
        analysis::variant_name(*speed), label(speed->details, "rank"), *speed);
  }
  return figure;
}

}  // namespace texprobe::report
