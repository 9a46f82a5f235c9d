#pragma once

#include <span>
#include <string>
#include <vector>

#include "probes/advise/limits/limits.hpp"

/// What the runs of `advise` say of each variant, and of the variants together.
namespace texprobe::advise {

/// A sum of a few thousand floats changes by up to this with the order of its terms.
inline constexpr double reordered_sum = 1e-5;

/// Starting a launch takes a few microseconds, whatever it then does.
inline constexpr double shortest_useful_pass_us = 10;

/// A variant that is only this much faster than a plainer one is not worth its trouble.
inline constexpr double least_gain_for_trouble = 1.01;

/// To two digits, so that `--max-error` admits a variant by the figure that is shown for it.
double rounded_up(double error);

/// One variant, with what its runs show.
struct Trial {
  Variant experiment;
  Runs runs;
  /// Its `advise.time`, which includes its share of a refill, and a pass alone.
  Estimate time;
  Estimate pass_us;
  /// The `advise.copy` that fills its array, if it has one and that was timed.
  std::optional<Estimate> copy{};
  Accuracy accuracy = Accuracy::unchecked;
  /// On the user's image, or else the worse of noise and a smooth image; rounded up.
  double error = 0;
  /// Whether it may win.
  bool admitted = false;
  /// From 1. Variants whose intervals meet share one.
  std::size_t rank = 0;

  [[nodiscard]] bool is_timed() const { return time.status == Status::ok; }
  [[nodiscard]] double microseconds() const { return number_in(time.value); }
  /// What choosing it costs in accuracy. The error of an exact variant is only rounding.
  [[nodiscard]] double cost_in_error() const { return accuracy == Accuracy::exact ? 0 : error; }
};

/// The variants of each search in `recording`, with their times and accuracy.
std::vector<std::vector<Trial>> searches_in(const IndexedRecording& recording);

/// The variant that the answer to the one search in `recording` names, if it names one.
std::optional<Trial> winning_trial(const IndexedRecording& recording);

/// That winner, after the best of the other kind if there is one: the best plain load against a
/// texture that samples in one fetch, and otherwise the best such texture.
std::vector<Trial> explained_trials(const IndexedRecording& recording);

/// What the inquiries show of those, for each search.
std::vector<limits::Explanations> explanations_in(const IndexedRecording& recording);

/// Sets the `accuracy` and `error` of the timed ones among the `variants` of one search.
void judge_accuracy(std::span<Trial> variants);

/// Why differences between these variants' results mean nothing; empty if they do mean something.
std::string why_incomparable(std::span<const Trial> variants);

/// The macros that take the most samples among the variants in `runs` that have full precision, and
/// of several such, those whose first variant is slowest.
std::string fullest_defines(std::span<const Run> runs);

/// Sentences on the first of the timed and `ranked` variants: what it gains, what an error would
/// gain beyond that, and what its choices are worth.
std::string verdict_on(std::span<const Trial> ranked);

/// A sentence on what the search tried, for all its `variants`.
std::string what_was_tried(std::span<const Trial> variants);

/// "2.1 times as fast as", or "8% faster than".
std::string lead_text(double factor);

/// The sectors that a warp of `e` touches, its span, and how that sits in the windows `known`.
/// Nothing unless the host has followed its reads.
Labels locality_of(const Variant& e, const Estimates& known);

/// Sentences that set the `winner` against `other`, both with the details of `locality_of`.
std::string explain(const Estimate& winner, const Estimate& other);

}  // namespace texprobe::advise
