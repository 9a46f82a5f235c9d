// How often the analyzer recovers a random model cache. Usage: model_recovery [DRAWS [SEED]]

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <span>

#include "model_trials.hpp"
#include "texprobe/units.hpp"

int main(int argc, char** argv) try {
  using namespace texprobe;
  const std::span words{argv, static_cast<std::size_t>(argc)};
  spdlog::set_level(spdlog::level::err);
  const testing::Score score =
      testing::run_trials(argc > 1 ? static_cast<int>(parse_count(words[1], 1'000'000)) : 1000,
                          argc > 2 ? parse_count(words[2]) : 1);
  for (const std::string& fault : score.faults) fmt::print("{}\n", fault);

  bool held = true;
  const auto show = [&](const char* what, int count, int of, double least, double most) {
    const double percent = 100.0 * count / of;
    const bool within = percent >= least && percent <= most;
    fmt::print("{:<38}{:>6} of {:<6}{:6.1f}%{}\n", what, count, of, percent,
               within ? "" : "  MISSED");
    held = held && within;
  };
  fmt::print("Simulated caches:\n");
  show("capacity within one line", score.capacity_within_a_line, score.draws, 95, 100);
  show("interval holds the capacity", score.interval_holds_capacity, score.draws, 95, 100);
  show("sector exact", score.sector_exact, score.draws, 98, 100);
  show("line exact", score.line_exact, score.draws, 98, 100);
  show("a wrong value marked ok", score.wrong_but_ok, score.draws, 0, 0.999);
  show("ways found (linear paths)", score.ways_right, score.replacement_draws, 0, 100);
  show("policy found (linear paths)", score.policy_right, score.replacement_draws, 0, 100);
  return held ? 0 : 1;
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return 2;
}
