#pragma once

#include <memory>
#include <optional>

#include "probes/advise/build.hpp"
#include "probes/advise/kernel.hpp"
#include "probes/advise/thread_layout.hpp"
#include "probes/core/study/kernel_launch.hpp"

/// `advise` for a real kernel, with a launch of its own.
namespace texprobe::advise::launches {

/// What a GPU needs to run a variant. A recording keeps none of it, and it makes no difference
/// between two experiments.
struct Builds {
  std::shared_ptr<const KernelLaunch> launch;
  Build own;
  Build baseline;
  /// If the compiler could not follow every handle: a kernel that tells whether any is unknown.
  std::optional<Build> survey{};
  /// If the variant interpolates by hand: the plainest kernel that does so for the same images, and
  /// that kernel with weights of 8 bits, as the texture unit has.
  std::optional<Build> reference{};
  std::optional<Build> coarse{};
  /// A variant whose first pass takes longer than this cannot win, and is timed only once more.
  double patience_us = INFINITY;

  bool operator==(const Builds& /*other*/) const { return true; }
};

/// One way to run one launch. Its path and texel size are those of the first texture.
struct KernelVariant : WholeGpu {
  static const Kernel& kernel();

  /// Checksums of the source, and of all the launches of the search.
  std::uint32_t source_digest = 0;
  std::uint32_t launch_digest = 0;
  /// Which of those it runs, from 1.
  std::uint32_t launch = 0;
  Coord image_size{};
  /// In words, the textures that it reads in another way than the user's kernel does.
  std::string reading{};
  Coord block{};
  ThreadOrder order = ThreadOrder::rows;
  /// It is the user's own kernel, and so the baseline.
  bool untouched = false;
  /// It interpolates where the user's kernel leaves that to the texture unit.
  bool by_hand = false;
  /// It gives the threads other positions, in a kernel whose threads may depend on each other.
  bool regrouped = false;
  /// The kernel has atomics, whose order may round its results differently.
  bool has_atomics = false;
  /// The passes after which the images change; 0 for never.
  std::uint32_t refill_every = 0;

  Builds builds{};

  bool operator==(const KernelVariant&) const = default;
};

/// Each difference is the largest in any array, as a share of the largest number there that
/// differs.
namespace measured {
/// Between its results and the baseline's.
inline constexpr Reading error{"error"};
/// Between runs of the baseline.
inline constexpr Reading variation{"variation"};
/// Between its results and the reference's, and between those of the reference and the coarse one.
inline constexpr Reading reference_error{"reference_error"};
inline constexpr Reading weights_error{"weights_error"};
/// Filling all its copies once.
inline constexpr Reading copy_us{"copy_us"};
/// The arrays, surfaces and variables that the baseline changes.
inline constexpr Reading outputs{"outputs"};
}  // namespace measured

/// Whole numbers are not rounded, so any difference between them counts as at least this.
inline constexpr double least_whole_difference = 1e-4;

/// The difference from a NaN or an infinity, which a recording could not hold.
inline constexpr double no_comparison = 1e9;

inline constexpr auto unknown_handle =
    "the kernel reads a texture whose handle the launch does not give as one; a handle must be an "
    "argument, lie in a struct that is an argument, or lie in a variable among the constants";

/// Whether they are the same variant in the same search, on any launch.
inline bool is_same_variant(const KernelVariant& a, const KernelVariant& b) {
  const auto key = [](const KernelVariant& e) {
    return std::tie(e.source_digest, e.launch_digest, e.refill_every, e.untouched, e.reading,
                    e.block, e.order);
  };
  return key(a) == key(b);
}

/// As a recording keeps them.
std::vector<Field> variant_fields();

void validate(const KernelVariant& e);
UserInput input_of(const KernelVariant& e);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const KernelVariant& e);

}  // namespace texprobe::advise::launches
