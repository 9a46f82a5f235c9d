#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Draws caches at random, probes each as a user would, and scores the findings against the truth.
namespace texprobe::testing {

struct Score {
  int draws = 0;
  int capacity_within_a_line = 0;
  int interval_holds_capacity = 0;
  int sector_exact = 0;
  int line_exact = 0;
  /// Draws in which a capacity, sector, line, number of ways or policy was wrong yet marked `ok`.
  int wrong_but_ok = 0;

  /// Only linear paths are asked for their replacement.
  int replacement_draws = 0;
  int ways_right = 0;
  int policy_right = 0;

  /// For each fault, what it was and the command that shows it.
  std::vector<std::string> faults;
};

/// The same `seed` gives the same draws.
Score run_trials(int draws, std::uint64_t seed);

}  // namespace texprobe::testing
