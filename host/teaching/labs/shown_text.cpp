#include "host/teaching/labs/shown_text.hpp"
#include "host/formats/seal.hpp"
#include "host/report/terminal/results_text.hpp"

namespace texprobe::lab {

std::string shown_text(Results results, bool raw, std::size_t columns, std::size_t table_columns) {
  report::Terminal terminal{columns, table_columns};
  const bool sealed = results.recording.source.sealed;
  const Probe* const own = report::own_probe(results.recording);
  if (own == nullptr || (!raw && !sealed)) {
    report::show_results(terminal, results);
    return terminal.text();
  }
  // A sealed cache has no --csv to turn to.
  results.in_full = sealed;
  std::vector<texprobe::Sheet> sheets = measurements_of(*own, results);
  for (texprobe::Sheet& sheet : sheets) {
    if (!sealed || sheet.table.empty()) continue;
    for (std::string& heading : sheet.table.front())
      if (std::ranges::count(time_headings, heading) > 0) heading += seal_mark;
  }
  report::show_measurements(terminal, results, sheets);
  return terminal.text();
}

}  // namespace texprobe::lab
