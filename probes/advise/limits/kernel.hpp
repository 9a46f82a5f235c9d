#pragma once

#include "probes/advise/device/inquiry.hpp"
#include "probes/advise/launch/kernel.hpp"
#include "probes/core/study/campaign.hpp"

namespace texprobe {

constexpr auto names_of(Rival /*tag*/) {
  return named("rival", "issue", "integers", "functions", "fetches", "loads", "lines", "sectors",
               "dram", "sleep");
}

}  // namespace texprobe

/// Experiments on one variant that show why it takes its time.
namespace texprobe::advise::limits {

inline constexpr Sweep inquiry_sweep{"advise_limit"};

/// How a variant fetches an image from the texture unit.
struct FetchedImage {
  /// As device/watching.cuh notes it.
  std::uint32_t mark = 0;
  /// Where its handle lies among the kernel's arguments.
  std::size_t argument = 0;
  std::uint64_t at_byte = 0;
  Fetch fetch = Fetch::other;
  bool lod0 = false;
  /// What turns its coordinates into texels.
  Coord scale{1, 1, 1};
};

/// What a GPU needs beside what runs the variant. A recording keeps none of it.
struct Instruments {
  Build own{};
  Build with_rivals{};
  Build watched{};
  std::vector<FetchedImage> images{};
  double pass_us = 0;

  bool operator==(const Instruments& /*other*/) const { return true; }
};

/// Times a rival's work with the variant beside it, or else what one of the variant's fetches costs
/// when it hits L1.
struct Question {
  Rival against = Rival::issue;
  /// From 1, the dearest fetch first; 0 for a rival.
  std::uint32_t fetch = 0;
  /// The kernel's threads wait for each other.
  bool in_step = false;
  /// The variant makes fetches that cannot be watched.
  bool hides_fetches = false;

  Instruments instruments{};

  bool operator==(const Question&) const = default;
};

/// A question about a pattern's Variant, or about a real kernel's. Its footprint is that of all the
/// data of a pass.
template <class Of>
struct Inquiry : Of, Question {  // NOLINT(misc-multiple-inheritance): both are plain data.
  static const Kernel& kernel();

  bool operator==(const Inquiry&) const = default;
};

/// Asks every question about the variant of `e`.
template <class Of>
void inquire(Campaign& campaign, Inquiry<Of> e);

namespace measured {
/// The launches are those of the rival with the variant. This is the rival alone.
inline constexpr Reading alone_us{"alone_us"};
/// The blocks that an SM holds of the variant and of the kernel with the rival, and those of the
/// grid.
inline constexpr Reading resident_blocks{"resident_blocks"};
inline constexpr Reading rival_blocks{"rival_blocks"};
inline constexpr Reading grid_blocks{"grid_blocks"};
/// With the first rival of a short pass: what a launch that does nothing adds to those around it.
inline constexpr Reading start_us{"start_us"};
/// If only a share of the blocks ran: that share, and its time without a rival.
inline constexpr Reading part_share{"part_share"};
inline constexpr Reading part_us{"part_us"};

/// How many fetches there are to ask about, and where in the source and in which argument this one
/// reads.
inline constexpr Reading sites{"sites"};
inline constexpr Reading source_line{"source_line"};
inline constexpr Reading argument{"argument"};
/// How often an SM makes it in a pass.
inline constexpr Reading fetches_each_sm{"fetches_each_sm"};
/// Its mean cycles for real warps, and with all their lanes at one place. The `costs` are those of
/// one usual warp: whole, and with each four of its lanes copied to all the others. The
/// `lane_texels` are that warp's.
inline constexpr Reading mean_cycles{"mean_cycles"};
inline constexpr Reading least_cycles{"least_cycles"};
}  // namespace measured

/// The lanes that the drawing of a warp takes together.
inline constexpr std::uint32_t quad_lanes = 4;

Measurement time_on_gpu(gpu::LaunchTimer& timer, const Inquiry<Variant>& e);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Inquiry<launches::KernelVariant>& e);

}  // namespace texprobe::advise::limits
