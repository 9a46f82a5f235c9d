#include "probes/advise/usual_patterns.hpp"

#include <algorithm>
#include <vector>

#include "analysis/random.hpp"
#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"

namespace texprobe::advise {
namespace {

/// Enough warp-wide samples for a mean to a few percent, from enough warps to meet every kind.
constexpr std::uint32_t wanted_samples = 2048;
constexpr std::uint32_t least_warps = 32;

/// Notes the texels that each of a thread's samples needs, as `path` addresses them.
struct Tracer {
  const Variant* variant;
  std::vector<std::vector<Coord>> by_sample;
  std::size_t next = 0;

  void note(int x, int y, int z) {
    const Coord& extent = variant->extent;
    const auto inside = [&](int value, std::size_t axis) {
      return static_cast<std::uint32_t>(std::clamp(value, 0, static_cast<int>(extent[axis]) - 1));
    };
    const Coord at{inside(x, 0), inside(y, 1), inside(z, 2)};
    const auto number = static_cast<std::uint32_t>(
        (((at[2] * slice_rows(*variant)) + at[1]) * pitch_texels(*variant)) + at[0]);
    by_sample[next].push_back(axes_of(variant->path) == 1 ? Coord{number, 0, 0} : at);
  }
  float clamped(int x, int y, int z) {
    note(x, y, z);
    ++next;
    return 0;
  }
  float at(int x, int y, int z) { return clamped(x, y, z); }
  float between(float x, float y, float z) {
    for (int corner = 0; corner < 1 << axes_in(variant->extent); ++corner) {
      note(static_cast<int>(x) + (corner % 2), static_cast<int>(y) + (corner / 2 % 2),
           static_cast<int>(z) + (corner / 4));
    }
    ++next;
    return 0;
  }
};

/// The threads of `w`'s grid that share a warp with `thread`.
std::vector<std::array<int, 3>> warp_of(const Variant& w, const std::array<int, 3>& thread) {
  const auto within = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(thread[axis]) % w.block[axis];
  };
  const Coord position{within(0), within(1), within(2)};
  std::uint32_t own = (((position[2] * w.block[1]) + position[1]) * w.block[0]) + position[0];
  if (w.order != ThreadOrder::rows)
    for (own = 0; position_of(layout_of(w), own) != position;) ++own;
  const std::uint32_t first = own / warp_lanes * warp_lanes;
  std::vector<std::array<int, 3>> lanes;
  for (std::uint32_t i = first; i < first + warp_lanes && i < volume(w.block); ++i) {
    const Coord place = position_of(layout_of(w), i);
    std::array<int, 3> lane{};
    bool inside = true;
    for (std::size_t axis = 0; axis < lane.size(); ++axis) {
      lane[axis] = thread[axis] - static_cast<int>(position[axis]) + static_cast<int>(place[axis]);
      inside = inside && std::cmp_less(lane[axis], w.grid[axis]);
    }
    if (inside) lanes.push_back(lane);
  }
  return lanes;
}

/// The texels of each warp-wide sample of some warps of `e`.
std::vector<std::vector<Coord>> sampled_fetches(const Variant& e) {
  return with_pattern(e, e.program.list ? e.program.list->data() : nullptr, [&](const auto& p) {
    std::vector<std::vector<Coord>> fetches;
    Random random{e.seed};
    for (std::uint32_t i = 0; i < std::max(least_warps, wanted_samples / p.samples); ++i) {
      Tracer tracer{&e, std::vector<std::vector<Coord>>(p.samples)};
      for (const auto [x, y, z] : warp_of(e, thread_at(e.grid, random.below(volume(e.grid))))) {
        tracer.next = 0;
        p(x, y, z, tracer);
      }
      std::ranges::move(tracer.by_sample, std::back_inserter(fetches));
    }
    return fetches;
  });
}

std::size_t sectors_among(std::vector<Coord> texels, const Coord& sector) {
  for (Coord& texel : texels)
    for (std::size_t axis = 0; axis < texel.size(); ++axis) texel[axis] /= sector[axis];
  std::ranges::sort(texels);
  return texels.size() - std::ranges::unique(texels).size();
}

}  // namespace

void describe_warps(Variant& e, const std::optional<Coord>& sector) {
  const std::vector<std::vector<Coord>> fetches = sampled_fetches(e);
  for (std::size_t axis = 0; axis < e.warp_span.size(); ++axis) {
    std::vector<double> spans;
    for (const std::vector<Coord>& texels : fetches) {
      const auto [first, last] =
          std::ranges::minmax(texels, {}, [&](const Coord& c) { return c[axis]; });
      spans.push_back(1 + last[axis] - first[axis]);
    }
    e.warp_span[axis] = static_cast<std::uint32_t>(median(spans));
  }
  if (!sector) return;
  std::size_t sectors = 0;
  for (const std::vector<Coord>& texels : fetches) sectors += sectors_among(texels, *sector);
  e.warp_sectors = rounded(static_cast<double>(sectors) / static_cast<double>(fetches.size()), 1);
}

}  // namespace texprobe::advise
