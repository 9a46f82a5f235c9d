// How often the estimates of generated curves hold the truth.
// Usage: curve_recovery [CURVES [FIRST_SEED]]

#include <fmt/format.h>

#include <span>

#include "curve_trials.hpp"

int main(int argc, char** argv) try {
  using namespace texprobe;
  const std::span words{argv, static_cast<std::size_t>(argc)};
  const testing::CurveScore score = testing::score_curves(argc > 1 ? parse_count(words[1]) : 2000,
                                                          argc > 2 ? parse_count(words[2]) : 0);
  for (const std::string& fault : score.faults) fmt::print("{}\n", fault);
  constexpr auto row = "{:<18}{:>10}{:>10}{:>8}{:>14}\n";
  fmt::print("Generated curves:\n");
  fmt::print(row, "", "possible", "answered", "ok", "ok and wrong");
  for (const auto& [name, tally] : score.by_name)
    fmt::print(row, name, tally.possible, tally.answered, tally.ok, tally.ok_and_wrong);
  return score.faults.empty() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
