#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "texprobe/detail/names.hpp"

/// Draws caches at random, probes each as a user would, and scores the findings against the truth.
namespace texprobe::testing {

/// `usual` caches are like those of GPUs, on a quiet machine, and should be recovered. Of those
/// from the model's `whole` range many cannot be, and then the findings must say so. `hashed` ones
/// are like the usual, with a hash, any policy, and mostly a separate data store. `mixed`
/// ones are small and hashed, with many ways, a TLB, strays and interruptions, and get every probe.
enum class Range : std::uint8_t { usual, whole, hashed, mixed };
constexpr auto names_of(Range /*tag*/) {
  return named("range", "usual", "whole", "hashed", "mixed");
}

/// How the estimates of one name fared.
struct Tally {
  int estimates = 0;
  /// Those that are `ok` or a lower bound.
  int answered = 0;
  int ok = 0;
  /// Of the answered: those whose interval holds the truth, and those that are clearly off it.
  int covered = 0;
  int wrong = 0;
};

struct Score {
  int draws = 0;
  int draws_with_a_wrong_answer = 0;
  std::map<std::string, Tally> by_name;
  /// For each wrong answer, what it was and the command that shows it.
  std::vector<std::string> faults;
  /// How often each estimate had no value, by the start of its reason.
  std::map<std::string, int> excuses;
};

/// The same `seed` gives the same draws.
Score run_trials(int draws, std::uint64_t seed, Range range);

}  // namespace texprobe::testing
