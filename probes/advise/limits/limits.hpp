#pragma once

#include "probes/advise/advise.hpp"
#include "probes/advise/limits/kernel.hpp"

/// Why a variant takes its time.
namespace texprobe::advise::limits {

enum class Resource : std::uint8_t { issue, texture, l1, l2, dram, latency };
constexpr auto names_of(Resource /*tag*/) {
  return named("resource", "issue", "texture", "l1", "l2", "dram", "latency");
}

inline constexpr Key<Resource> resource_key{"resource"};
inline constexpr Key<std::uint32_t> line_key{"line"};
inline constexpr Key<std::uint32_t> argument_key{"argument"};

/// Each has the `given` of its variant's `advise.time` too.
inline constexpr KeyedQuantity advise_limit{"advise.limit", "", block_key};
inline constexpr auto advise_floor = advise_limit.renamed("advise.floor", "us");
inline constexpr KeyedQuantity advise_need{"advise.need", "us", block_key, resource_key};
inline constexpr auto advise_fetch = advise_limit.renamed("advise.fetch", "cycles");

/// A variant that is to be explained.
struct Explained {
  /// Its `advise.time`, without any refill.
  Estimate time;
  /// What the answer calls it, such as "your kernel".
  std::string role;
  /// Each of its samples is one fetch, so no way of reading takes fewer instructions.
  bool is_leanest = true;
  /// The keys that tell its fetches apart.
  std::vector<Key<std::uint32_t>> fetch_keys{argument_key, line_key};
  /// If it fetches an image by a flat index: the texels from one row to the next, and in a volume
  /// the rows from one slice to the next.
  std::vector<std::uint64_t> flat_sides{};
};

/// What one fetch of the source costs a variant when it hits L1.
struct FetchCost {
  Estimate cycles;
  double least_cycles = 0;
  /// What all such fetches of a pass then take, and what they would with each warp at one place.
  double total_us = 0;
  double least_us = 0;
  const Measurement* measurement = nullptr;
};

/// All that the inquiries show of one variant.
struct Explanation : Explained {
  Estimate limit{};
  /// One `advise.need` for each Resource, in its order.
  Estimates needs{};
  /// The dearest first.
  std::vector<FetchCost> fetches{};
  /// Those that an SM holds, on average.
  double warps = 0;

  [[nodiscard]] const Estimate& need(Resource resource) const {
    return needs[static_cast<std::size_t>(resource)];
  }
};

/// The winner comes last, after the variant that it is set against.
using Explanations = std::vector<Explanation>;

/// An inquiry's question, the bytes that a pass touches, and the runs that answer it.
struct Answer {
  Question question;
  std::uint64_t data_bytes = 0;
  Runs runs;
};

/// Adds to `all` what `answers` show of `variant`, unless one is missing.
void explain(Explanations& all, const Explained& variant, std::span<const Answer> answers,
             const Source& source);

/// The same, from the inquiries in `recording` whose variant `is_it`.
template <class Of>
void explain(Explanations& all, const Explained& variant, const IndexedRecording& recording,
             const auto& is_it) {
  std::vector<Answer> answers;
  for (const auto& [e, runs] : launches_in<Inquiry<Of>>(recording, inquiry_sweep))
    if (is_it(e)) answers.push_back({e, e.footprint_bytes, runs});
  explain(all, variant, answers, recording.source);
}

/// `advise.floor`: a time that no way of reading can beat.
Estimate floor_of(std::span<const Explanation> explanations);

/// All their estimates. `best` gets their sentences, after any `opening`.
Estimates estimates_of(const Explanations& explanations, Estimate& best,
                       const std::string& opening = "");

/// The sentences on their limits, and on what is left to gain.
std::string limits_text(std::span<const Explanation> explanations);

/// For the terminal and for the report.
Sheet needs_sheet(std::span<const Explanation> explanations);
Chart needs_chart(const Results& results, const Explanations& explanations);
Chart fetch_chart(const Results& results, const Explanations& explanations);

}  // namespace texprobe::advise::limits
