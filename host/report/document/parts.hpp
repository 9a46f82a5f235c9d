#pragma once

#include <vector>

#include "document.hpp"

/// The parts of a recording's report. One that the recording has nothing for comes back empty.
namespace texprobe::report {

struct Evidence {
  const Recording& recording;
  const Findings& findings;
};

/// The first screen.
std::vector<Answer> answers_from(const Evidence& evidence);
Answer recommendations_from(const Findings& findings);

/// The paragraphs of assets/method.json that have these names. An empty name is passed over.
Section method_section(std::initializer_list<std::string_view> topics);

Figure density_figure(const Evidence& evidence);
Figure ramps_figure(const Evidence& evidence);
Figure shapes_figure(const Evidence& evidence);
Figure hierarchy_figure(const Evidence& evidence);

Figure histograms_figure(const Evidence& evidence);
Figure spread_figure(const Evidence& evidence);
Figure occupancy_figure(const Evidence& evidence);

Figure bandwidth_figure(const Evidence& evidence);
Figure stores_figure(const Evidence& evidence);
Figure handles_figure(const Evidence& evidence);
Figure advice_figure(const Evidence& evidence);

}  // namespace texprobe::report
