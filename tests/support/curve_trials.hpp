#pragma once

#include <map>
#include <string>
#include <vector>

#include "generated_curves.hpp"
#include "texprobe/analysis.hpp"

/// Holds the estimates of generated curves to the truth.
namespace texprobe::testing {

struct CurveScore {
  struct Tally {
    /// The curves that have such a level.
    int possible = 0;
    /// `ok`, or a lower bound.
    int answered = 0;
    int ok = 0;
    int ok_and_wrong = 0;
  };
  std::map<std::string, Tally> by_name;
  /// A line for each `ok` interval that misses the truth, and each lower bound above it.
  std::vector<std::string> faults;
};

/// What each named estimate of `curve` should be.
inline std::map<std::string, double> truths_of(const GeneratedCurve& curve) {
  std::map<std::string, double> truths{{"l1.latency", curve.latencies[0]},
                                       {"l1.capacity", curve.capacities[0]},
                                       {"l1.half_miss", curve.half_miss_bytes()},
                                       {"l2.latency", curve.latencies[1]}};
  if (curve.latencies.size() > 2)
    truths.insert({{"l2.capacity", curve.capacities[1]}, {"dram.latency", curve.latencies.back()}});
  return truths;
}

inline bool holds(const Estimate& estimate, double truth) {
  return std::get<double>(estimate.low) <= truth &&
         (estimate.status != Status::ok || truth <= std::get<double>(estimate.high));
}

inline void add_curve(CurveScore& score, std::uint64_t seed) {
  const GeneratedCurve curve = generated_curve(seed);
  const std::map<std::string, double> truths = truths_of(curve);
  for (const auto& [name, truth] : truths) ++score.by_name[name].possible;
  score.by_name["plateau.latency"].possible += static_cast<int>(curve.latencies.size());
  score.by_name["plateau.end"].possible += static_cast<int>(curve.capacities.size());
  // A plateau may be any level that no plateau before it was.
  std::map<std::string, std::vector<double>> left{{"plateau.latency", curve.latencies},
                                                  {"plateau.end", curve.capacities}};
  for (const auto& [name, truth] : truths) left[name] = {truth};
  for (const Estimate& e : analyze(curve.recording).estimates) {
    if (e.value == Value{}) continue;
    std::vector<double>& candidates = left[e.name];
    const auto match = std::ranges::find_if(candidates, [&](double t) { return holds(e, t); });
    // The last level has no end, so any bound from below holds.
    const bool endless = e.high == Value{} && (e.name == "plateau.end" || !truths.contains(e.name));
    if (endless && match == candidates.end()) continue;
    CurveScore::Tally& tally = score.by_name[e.name];
    ++tally.answered;
    tally.ok += e.status == Status::ok ? 1 : 0;
    if (match != candidates.end()) {
      candidates.erase(candidates.begin(), match + 1);
      continue;
    }
    tally.ok_and_wrong += e.status == Status::ok ? 1 : 0;
    score.faults.push_back("seed " + std::to_string(seed) + ": " + e.name + " is " +
                           std::to_string(std::get<double>(e.value)) + ", " + name_of(e.status));
  }
}

inline CurveScore score_curves(std::uint64_t curves, std::uint64_t first_seed) {
  CurveScore score;
  for (std::uint64_t i = 0; i < curves; ++i) add_curve(score, first_seed + i);
  return score;
}

}  // namespace texprobe::testing
