#pragma once

#include <vector>

#include "probes/advise/advise.hpp"
#include "probes/advise/limits/limits.hpp"

namespace texprobe::advise::launches {

/// The `pattern` of its estimates.
inline constexpr auto launch_pattern = "launch";

inline constexpr Key<std::string> subject_key{"pattern"};
inline constexpr Key<std::string> reading_key{"reading"};
inline constexpr Key<std::uint32_t> launch_key{"launch"};
inline constexpr Key<std::string> code_key{"code"};
inline constexpr KeyedQuantity best_variant{advise_best.name, "", subject_key, size_key};
inline constexpr KeyedQuantity variant_time{advise_time.name, "us",      code_key,  reading_key,
                                            block_key,        order_key, launch_key};

/// For an `advise.best`.
inline bool is_of_launch(const Estimate& best) { return subject_key.of(best) == launch_pattern; }

/// One variant, with what its runs on all the launches show.
struct Contender {
  /// That of the first launch.
  KernelVariant experiment;
  /// For each launch: its `advise.time`, which includes its share of a refill, and a pass alone.
  Estimates times{};
  Estimates passes{};
  /// The worst of the launches.
  Accuracy accuracy = Accuracy::exact;
  double error = 0;
  double variation = 0;
  double copy_us = 0;
  bool changes_nothing = false;
  /// Whether it may win.
  bool admitted = false;
  /// The most that it takes on any launch, beside the fastest admitted variant for that launch.
  double slowdown = INFINITY;

  [[nodiscard]] bool is_timed() const { return std::isfinite(slowdown); }
  [[nodiscard]] double microseconds(std::size_t launch) const {
    return number_in(times[launch].value);
  }
};

/// The variants of each search: the winner first, then the others that may win, and then the rest,
/// each group from the least slowdown. The winner is the user's own kernel unless another is
/// clearly faster, and of those that tie, the one that changes least.
std::vector<std::vector<Contender>> rankings_in(const IndexedRecording& recording);

/// "blocks of 8x16, reading argument 1 from shared memory", or "the kernel as it is".
std::string variant_text(const KernelVariant& e);

/// For the variants of `ranking` that were asked about.
limits::Explanations explanations_in(const IndexedRecording& recording,
                                     std::span<const Contender> ranking);

/// Those of every search in `recording`.
Estimates estimates_in(const IndexedRecording& recording);
std::vector<std::string> warnings_in(const IndexedRecording& recording);

/// What `advise` says of them.
std::string answer_in(const Findings& findings);
std::vector<Sheet> sheets_in(const Results& results,
                             std::span<const limits::Explanations> of_each_search);
Chart variants_chart(const Results& results);

}  // namespace texprobe::advise::launches
