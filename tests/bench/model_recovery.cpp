// How often the analyzer recovers a random model cache.
// Usage: model_recovery [DRAWS [SEED [whole|usual|hashed|mixed]]]

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <span>

#include "model_trials.hpp"
#include "texprobe/detail/units.hpp"

int main(int argc, char** argv) try {
  using namespace texprobe;
  const std::span words{argv, static_cast<std::size_t>(argc)};
  spdlog::set_level(spdlog::level::err);
  const auto range = from_name<testing::Range>(argc > 3 ? words[3] : "whole");
  const testing::Score score =
      testing::run_trials(argc > 1 ? static_cast<int>(parse_count(words[1], 1'000'000)) : 2000,
                          argc > 2 ? parse_count(words[2]) : 1, range);
  for (const std::string& fault : score.faults) fmt::print("{}\n", fault);
  for (const auto& [excuse, count] : score.excuses)
    if (100 * count >= score.draws) fmt::print("{:>5} {}\n", count, excuse);

  constexpr auto row = "{:<20}{:>10}{:>10}{:>6}{:>12}{:>7}\n";
  fmt::print("Simulated caches:\n");
  fmt::print(row, "", "estimates", "answered", "ok", "hold truth", "wrong");
  bool held = score.draws_with_a_wrong_answer < 0.002 * score.draws;
  for (const auto& [name, tally] : score.by_name) {
    fmt::print(row, name, tally.estimates, tally.answered, tally.ok, tally.covered, tally.wrong);
    held = held && tally.covered >= 0.95 * tally.answered;
  }
  fmt::print("{} of {} draws have a wrong answer.\n", score.draws_with_a_wrong_answer, score.draws);
  return held ? 0 : 1;
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return 2;
}
