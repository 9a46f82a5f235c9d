#include <cmath>

#include "probes/sets/sets.hpp"

namespace texprobe::sets {
namespace {

std::string sets_answer(const Findings& findings) {
  const Picked sets = pick(findings, l1_sets);
  if (sets.empty()) return "";
  const Labels subject = subject_in(*typical(sets));
  const bool hashed = ok_estimate(findings, l1_set_hash, subject) != nullptr;
  return sentence(sets, "The number of sets", "L1 has {}") +
         (hashed ? "A hash of a line's position chooses its set. " : "") +
         sentence(pick_ok(findings, l1_ways, subject), "",
                  "Only {} lines fit into a set, however empty the rest of L1 is");
}

/// The set of each line in a corner of an image. Linear memory is cut into rows.
Chart sets_chart(const Results& results) {
  constexpr std::uint32_t width = 32;
  constexpr std::uint32_t height = 48;
  Chart chart{"sets", {"x", "y", "set"}, {}, {key::path(Path::array2d)}};
  for (const Estimate* const e : pick_ok(results.findings, l1_sets)) {
    const Subject subject{key::path.of(*e), key::texel_bytes.of(*e)};
    const SetMap map = find_sets(*results.indexed, subject)->map;
    const std::uint32_t row = axes_of(subject.path) == 1 ? width : map.base.image[0];
    Panel& panel = chart.panel(conditions_text(labels_of(subject)), labels_of(subject));
    for (std::uint32_t y = 0; y < height; ++y)
      for (std::uint32_t x = 0; x < width; ++x)
        panel.data.push_back({1.0 * x, 1.0 * y, 1.0 * map.set_of(x + (y * row))});
  }
  return chart;
}

}  // namespace

View view() { return {.section = "Sets", .answer = sets_answer, .charts = {sets_chart}}; }

}  // namespace texprobe::sets
