#include "probes/cuda/launcher.hpp"

#include <algorithm>
#include <bit>

#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/listing.hpp"

namespace texprobe::gpu {
namespace {

/// Side-by-side experiments share an image of at most this size, to bound the memory in use.
constexpr std::uint64_t shared_image_bytes = 256 * mib;

/// Rows and linear slices are multiples of this, which meets every GPU's texture alignment.
constexpr std::uint64_t row_alignment_bytes = 512;

/// Along y and z, slices are multiples of this many texels, so that they start on a tile's edge.
constexpr std::uint64_t tile_alignment_texels = 16;

/// Enough shared memory for each block that no GPU can keep its smallest carve-out.
constexpr std::uint32_t idle_shared_bytes = 40 * kib;

constexpr std::uint32_t lay_threads = 128;

/// The slice that `experiment` needs, padded so that the next slice is aligned too.
Coord slice_for(const Chase& experiment, const Coord& limit) {
  const Route route{experiment};
  Coord slice{1, 1, 1};
  for (std::size_t axis = 0; axis < axes_of(experiment.path); ++axis) {
    const std::uint64_t unit =
        axis == 0 ? row_alignment_bytes / experiment.texel_bytes : tile_alignment_texels;
    const std::uint64_t padded = (route.extent(axis) + unit - 1) / unit * unit;
    slice[axis] = static_cast<std::uint32_t>(std::min<std::uint64_t>(padded, limit[axis]));
  }
  return slice;
}

bool same_launch(const Chase& a, const Chase& b) {
  return goes_through_l1(a.path) && !a.sm && !b.sm && a.level == Level::l1 &&
         b.level == Level::l1 && a.path == b.path && a.texel_bytes == b.texel_bytes &&
         a.carveout_bytes == b.carveout_bytes && a.rival == b.rival &&
         a.broken_timer == b.broken_timer && listed_extent(a) == listed_extent(b);
}

/// Lists only read, so all those of a launch share the whole of one image.
ImageShape image_for_list(const Chase& e) {
  ImageShape image{e.path, e.texel_bytes, listed_extent(e)};
  const auto unit = static_cast<std::uint32_t>(row_alignment_bytes / e.texel_bytes);
  if (memory_of(e.path) == Memory::pitched)
    image.extent[0] = (image.extent[0] + unit - 1) / unit * unit;
  image.fixed = true;
  return image;
}

/// Stacks `slice` onto the image of `plan` along `last`, if it matches and there is room.
bool stack(LaunchPlan& plan, const Coord& slice, std::size_t last, const Coord& limit) {
  // A slice starts at a multiple of its own length, as it would in an image of its own.
  const std::uint64_t alignment = std::bit_floor(slice[last]);
  const std::uint64_t begin = (plan.image.extent[last] + alignment - 1) / alignment * alignment;
  if (begin + slice[last] > limit[last]) return false;
  ImageShape grown = plan.image;
  grown.extent[last] = slice[last];
  if (grown.extent != slice) return false;
  grown.extent[last] += static_cast<std::uint32_t>(begin);
  if (grown.bytes() > shared_image_bytes) return false;
  plan.image = grown;
  plan.origins.emplace_back()[last] = static_cast<std::uint32_t>(begin);
  return true;
}

}  // namespace

std::vector<LaunchPlan> plan_launches(std::span<const Experiment> batch, const Device& device) {
  std::vector<LaunchPlan> plans;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (!is_chase(batch[i])) continue;
    const auto& experiment = batch[i].as<Chase>();
    const Coord limit = device.max_extent(experiment.path, experiment.texel_bytes);
    const bool listed = is_listed(experiment);
    const ImageShape own =
        listed ? image_for_list(experiment)
               : ImageShape{experiment.path, experiment.texel_bytes, slice_for(experiment, limit)};
    bool placed = false;
    for (LaunchPlan& plan : plans) {
      placed = plan.members.size() < device.source().sm_count &&
               same_launch(batch[plan.members.front()].as<Chase>(), experiment) &&
               (listed || stack(plan, own.extent, axes_of(experiment.path) - 1, limit));
      if (!placed) continue;
      plan.members.push_back(i);
      break;
    }
    if (!placed) plans.push_back({own, {i}, {Coord{}}});
  }
  return plans;
}

std::vector<std::uint32_t> as_stretches(std::span<const std::uint32_t> links) {
  // A shorter one would save no words.
  constexpr std::size_t shortest = 5;
  std::vector<std::uint32_t> words;
  std::optional<std::size_t> open;
  for (std::size_t i = 0; i < links.size();) {
    std::size_t end = std::min(i + 2, links.size());
    const std::uint32_t step = links[end - 1] - links[i];
    while (end < links.size() && links[end] - links[end - 1] == step) ++end;
    if (end - i >= shortest) {
      words.insert(words.end(), {static_cast<std::uint32_t>((2 * (end - i)) + 1), links[i], step});
      open.reset();
      i = end;
      continue;
    }
    if (!open) {
      open = words.size();
      words.push_back(0);
    }
    words[*open] += 2;
    words.push_back(links[i++]);
  }
  return words;
}

ChaseLaunches plan_chases(std::span<const Chase> members, std::uint32_t carveout_bytes,
                          const Gpu& gpu) {
  std::uint32_t longest = 0;
  const bool listed = is_listed(members.front());
  for (const Chase& e : members) longest = std::max(longest, listed ? 1 : Route{e}.length());
  const Coord rows{(longest + lay_threads - 1) / lay_threads,
                   static_cast<std::uint32_t>(members.size()), 1};
  const bool cold = members.front().level == Level::dram;
  ChaseLaunches launches{
      .lay = {lay_kernel(), rows, {lay_threads, 1, 1}},
      .prepare_l2 = filling(cold ? scrub_kernel() : prime_kernel(), gpu),
      .reset_l1 = filling(idle_kernel(), gpu),
      .chase = filling((listed ? list_kernel_for : chase_kernel_for)(members.front()), gpu)};
  if (is_uncached(members.front().path))
    launches.chase.shared_bytes =
        static_cast<std::uint32_t>(chased_table_bytes(members.front().path));
  if (gpu.sm.carveouts.size() == 1) return launches;
  // The driver rounds a percentage up to the next size that it has.
  const auto percent = static_cast<int>(100 * carveout_bytes / gpu.sm.shared_bytes);
  launches.chase.carveout_percent = percent;
  launches.reset_l1.carveout_percent = percent < 100 ? 100 : 0;
  launches.reset_l1.shared_bytes =
      percent < 100 ? std::min(idle_shared_bytes, (gpu.sm.shared_bytes / gpu.sm.filling_blocks()) -
                                                      gpu.sm.reserved_bytes)
                    : 0;
  return launches;
}

}  // namespace texprobe::gpu
