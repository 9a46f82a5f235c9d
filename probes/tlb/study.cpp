#include <algorithm>
#include <bit>
#include <cmath>

#include "probes/tlb/tlb.hpp"

namespace texprobe::tlb {
namespace {

/// Every walk reads this many lines at most, far more than a TLB has entries, and one quarter of
/// L2 at most. So L2 holds them all, and only the pages that they lie in differ.
constexpr std::uint64_t most_walked_lines = 32768;
constexpr std::uint64_t walked_line_bytes = 128;

/// Over fewer pages than this holds, misses come in steps and not along a curve.
constexpr std::uint64_t least_walked_bytes = most_walked_lines * walked_line_bytes;

/// The mean of this many is good to a third of a cycle. Half as many come first, to fill the TLBs.
constexpr std::uint32_t tlb_fetches = 4096;

/// An array lies in bands of about this many rows, so higher places would skip whole pages.
constexpr std::uint64_t most_place_rows = 128;

/// A characterization needs no more memory for this than for its streams.
constexpr std::uint64_t most_characterized_bytes = gib;

/// `lines` lines, spread evenly over about `footprint_bytes`.
Chase spread_over(const Campaign& campaign, const Subject& subject, std::uint64_t lines,
                  std::uint64_t footprint_bytes) {
  Chase e = campaign.on(subject);
  const std::uint64_t place = std::max(walked_line_bytes, footprint_bytes / lines);
  if (axes_of(subject.path) == 1) {
    // An odd number of lines apart, they fall into all the slices and sets of L2.
    const std::uint64_t lines_apart = ((place / walked_line_bytes) - 1) | 1U;
    e.stride[0] = static_cast<std::uint32_t>(lines_apart * walked_line_bytes / e.texel_bytes);
  } else {
    // A ragged image would touch more pages than it fills, so a place is a power of two wide, and
    // an even number of rows high. A tiled line is at most 8 rows high, and 32 bytes wide.
    const auto across = std::max<std::uint64_t>(
        {32, std::bit_floor(static_cast<std::uint64_t>(std::sqrt(place * subject.texel_bytes))),
         std::bit_ceil(place / most_place_rows)});
    e.stride = {static_cast<std::uint32_t>(across / e.texel_bytes),
                static_cast<std::uint32_t>(std::max<std::uint64_t>(8, place / across / 2 * 2)), 1};
    e.flat = axes_of(subject.path) == 3;
  }
  e.footprint_bytes = lines * place_bytes(e);
  e.level = Level::l2;
  e.walk = Walk::random;
  e.timed_fetches = static_cast<std::uint32_t>(std::min<std::uint64_t>(tlb_fetches, lines / 2));
  e.warm_fetches = e.timed_fetches / 2;
  return e;
}

bool is_possible(const Chase& e, const Device& device) {
  try {
    check_chase(e, &device);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// The largest comes first, so that linear memory is allocated once.
std::vector<Chase> usual_walks(const Campaign& campaign, const Subject& subject,
                               std::uint64_t lines, std::uint64_t most_bytes) {
  std::vector<Chase> walks;
  for (std::uint64_t bytes = least_walked_bytes; bytes <= most_bytes;
       bytes += std::bit_floor(bytes) / 2) {
    const Chase e = spread_over(campaign, subject, lines, bytes);
    // The larger ones are optional, since a characterization has none.
    const bool unrecorded =
        e.footprint_bytes > most_characterized_bytes && !campaign.can_measure(e);
    if (is_possible(e, campaign.device()) && !unrecorded) walks.insert(walks.begin(), e);
  }
  return walks;
}

void study_tlb(Campaign& campaign, const Axes& axes) {
  const Source& source = campaign.source();
  const std::uint64_t lines =
      std::min(most_walked_lines, std::bit_floor(source.l2_bytes / 4 / walked_line_bytes));
  // Links count texels, so the widest reach the furthest.
  for (const Subject& subject : subjects_of(axes, {Path::global, Path::array2d}, {16})) {
    if (const Memory memory = memory_of(subject.path);
        memory == Memory::deep_array || memory == Memory::pitched) {
      const std::string why =
          "a walk on " + name_of(subject.path) +
          " does not touch the pages that it spans evenly; use global or array2d";
      demand(axes.of(setting::path).size() > 1, why);
      campaign.note_limitation("left out: " + why);
      continue;
    }
    measure_references(campaign, subject, Level::dram);
    const std::uint64_t most_bytes =
        axes.characterizing ? most_characterized_bytes : source.memory_bytes;
    // The smallest walks show where the user's own start from.
    std::vector<Chase> batch =
        usual_walks(campaign, subject, lines,
                    axes.has(setting::footprint) ? 6 * least_walked_bytes : most_bytes);
    for (const std::uint64_t bytes : axes.of(setting::footprint))
      batch.push_back(spread_over(campaign, subject, lines, bytes));
    campaign.measure(tlb_sweep, batch);
  }
}

}  // namespace

Study study() {
  return {.question = "How much of a miss is address translation, and how far do the TLBs reach?",
          .example = "--path global --footprint 4MiB:4GiB:x2",
          .settings = {setting::footprint},
          .run = study_tlb,
          .characterized_paths = {Path::global, Path::array2d},
          .characterized_texel_bytes = {}};
}

}  // namespace texprobe::tlb
