#include "analysis/warp/bank_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "analysis/cache/span.hpp"
#include "analysis/statistics.hpp"

namespace texprobe {
namespace {

using Texels = std::vector<std::uint32_t>;

/// Among this many random pairs, a stage of 32 banks shows in all but one search of 3,000.
constexpr std::uint32_t first_pairs = 256;

/// Enough to span one of `most_banks`.
constexpr std::uint32_t most_pairs = 4096;

/// A span is taken as whole once it holds this many more texels than it has dimensions. Missing a
/// dimension then has a chance of one in 4,000.
constexpr std::size_t spare_texels = 12;

/// To part two stages, so many texels are tried against each of so many others.
constexpr std::size_t texels_to_part = 128;
constexpr std::size_t most_anchors = 4;

constexpr std::size_t most_stages = 3;

/// The texels that share a bank of one stage with texel 0, and the lanes that share those banks.
struct SameBank {
  Span span;
  std::uint32_t lanes = 0;

  [[nodiscard]] bool holds(std::uint32_t texel) const { return span.reduced(texel) == 0; }
};

class BankSearch {
 public:
  BankSearch(const TrialTimer& timer, const Canvas& canvas, double floor)
      : timer_{&timer},
        canvas_{canvas},
        bits_{static_cast<std::uint32_t>(std::countr_zero(volume(canvas.extent)))},
        conflict_cycles_{(floor + std::floor(floor) + 1) / 2} {}

  std::vector<Banks> run() {
    for (lane_bit_ = warp_lanes / 2; lane_bit_ > 0; lane_bit_ /= 2)
      if (!explain_conflicts()) return {};
    std::vector<Banks> stages;
    stages.reserve(found_.size());
    for (const SameBank& same : found_) stages.push_back(banks_of(same));
    std::ranges::stable_sort(stages, std::greater{}, [](const Banks& b) { return volume(b.unit); });
    return stages;
  }

 private:
  /// Sorts the texels of `trial` by whether they conflict with texel 0.
  void time(Trial trial, Texels& conflicting, Texels& harmless) const {
    trial.lane_bit = lane_bit_;
    const Texels texels = paired_texels(trial, canvas_);
    if (texels.empty()) return;
    const std::vector<double> costs = (*timer_)(trial);
    for (std::size_t i = 0; i < texels.size(); ++i)
      (costs[i] > conflict_cycles_ ? conflicting : harmless).push_back(texels[i]);
  }

  [[nodiscard]] bool is_explained(std::uint32_t texel) const {
    return std::ranges::any_of(found_, [&](const SameBank& same) { return same.holds(texel); });
  }

  /// Adds the stages that first show between lanes `lane_bit_` apart. False if that fails.
  bool explain_conflicts() {
    Texels left;
    Texels harmless;
    for (std::uint32_t drawn = 0; drawn < most_pairs;) {
      const std::uint32_t more = std::max(first_pairs, drawn / 2);
      time({.first = drawn, .count = more}, left, harmless);
      drawn += more;
      for (;;) {
        std::erase_if(left, [&](std::uint32_t texel) { return is_explained(texel); });
        if (left.empty()) return true;
        const std::optional<SameBank> stage = stage_among(left, harmless);
        if (!stage) break;
        found_.push_back(*stage);
        if (found_.size() > most_stages) return false;
      }
    }
    return false;
  }

  /// The span of `texels`, if it is whole and `harmless` does not contradict it.
  [[nodiscard]] std::optional<SameBank> spanned_by(const Texels& texels,
                                                   const Texels& harmless) const {
    SameBank same{{}, 2 * lane_bit_};
    for (const std::uint32_t texel : texels) same.span.add(texel);
    const std::size_t rank = same.span.basis().size();
    const auto contradictions =
        std::ranges::count_if(harmless, [&](std::uint32_t texel) { return same.holds(texel); });
    // One in thousands of random texels may lie in the very unit of texel 0.
    if (texels.size() < rank + spare_texels || contradictions > 1 ||
        (std::uint64_t{1} << (bits_ - rank)) > most_banks)
      return std::nullopt;
    return same;
  }

  /// Two texels conflict with texel 0 in the same stage if the sum of their bits does too.
  [[nodiscard]] std::optional<SameBank> stage_among(const Texels& left,
                                                    const Texels& harmless) const {
    if (const auto only = spanned_by(left, harmless)) return only;
    if (left.size() < 2 * (bits_ + spare_texels)) return std::nullopt;
    for (std::size_t a = 0; a < most_anchors; ++a) {
      Texels sums;
      for (std::size_t i = a + 1; i < std::min(left.size(), texels_to_part); ++i)
        if (!is_explained(left[a] ^ left[i])) sums.push_back(left[a] ^ left[i]);
      Texels together{left[a]};
      Texels apart;
      time({.texels = sums}, together, apart);
      if (const auto stage = spanned_by(together, harmless)) return stage;
    }
    return std::nullopt;
  }

  /// Its unit reaches as far along each axis as texels share the bank without a conflict.
  Banks banks_of(const SameBank& same) {
    Banks banks{.lanes = same.lanes};
    for (const std::uint32_t sum : same.span.sums_that_vanish(bits_))
      banks.sums.push_back(texel_numbered(sum, canvas_.extent));
    Trial single_bits;
    for (std::uint32_t bit = 0; bit < bits_; ++bit) single_bits.texels.push_back(1U << bit);
    Texels conflicting;
    Texels harmless;
    lane_bit_ = same.lanes / 2;
    time(single_bits, conflicting, harmless);
    for (const std::uint32_t number : harmless) {
      const Coord texel = texel_numbered(number, canvas_.extent);
      for (std::size_t axis = 0; axis < texel.size(); ++axis)
        if (texel[axis] == banks.unit[axis] && same.holds(number)) banks.unit[axis] *= 2;
    }
    return banks;
  }

  const TrialTimer* timer_;
  Canvas canvas_;
  std::uint32_t bits_;
  /// Halfway from the floor to the next whole number, which is the least that a conflict costs.
  double conflict_cycles_;
  std::uint32_t lane_bit_ = 0;
  std::vector<SameBank> found_;
};

}  // namespace

double find_floor(const TrialTimer& timer) {
  const double floor = median(timer({.lane_bit = 1, .texels = Texels(9, 0)}));
  return std::abs(floor - std::round(floor)) < 0.02 * floor ? std::round(floor) : floor;
}

std::vector<Banks> find_banks(const TrialTimer& timer, const Canvas& canvas, double floor) {
  return BankSearch{timer, canvas, floor}.run();
}

}  // namespace texprobe
