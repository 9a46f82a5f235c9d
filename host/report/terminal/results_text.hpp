#pragma once

#include <vector>

#include "host/report/answers.hpp"
#include "host/report/terminal/terminal.hpp"
#include "texprobe/comparison.hpp"

/// What runs and results look like in the terminal. The answer comes first.
namespace texprobe::report {

/// Says `answer`, after one line if `source` is simulated, replayed or imported, or else before the
/// GPU's name.
void show_answer(Terminal& terminal, const std::string& answer, const Source& source);

/// A probe shows its sheets and its answers, and a characterization its summary. In full, every
/// estimate is listed.
void show_results(Terminal& terminal, const Results& results);

/// The `sheets` that `measurements_of` gave, and of the findings only the warnings.
void show_measurements(Terminal& terminal, const Results& results,
                       const std::vector<Sheet>& sheets);

/// The differences, and the rest too if they are few or `all` are wanted.
void show_comparison(Terminal& terminal, const Comparison& comparison, bool all);

}  // namespace texprobe::report
