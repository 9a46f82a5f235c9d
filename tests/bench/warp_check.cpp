// Holds a recording's twin to the GPU, on warps that played no part in finding its rules.
//
//   warp_check RECORDING

#include <cmath>
#include <cstdio>
#include <numbers>

#include "analysis/random.hpp"
#include "host/devices/twin/twin_device.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "probes/warp/warp.hpp"
#include "texprobe/formats.hpp"

namespace texprobe {
namespace {

using Position = std::array<double, 3>;

/// Where each lane lies, relative to the first: a turned and scaled tile, strides, a random box, a
/// shuffled tile, or shared texels.
std::array<Position, warp_lanes> shape_of(std::uint32_t kind, Random& random) {
  const auto count = [&](std::uint64_t bound) { return static_cast<double>(random.below(bound)); };
  const std::uint32_t width = 1U << random.below(6);
  const double turn = 2 * std::numbers::pi * random.uniform();
  const double tilt = 2 * std::numbers::pi * random.uniform();
  const double scale = std::exp2((4 * random.uniform()) - 1.5);
  const Position stride{1 + count(12), 1 + count(4), 0};
  const Position box{std::exp2(1 + count(7)), std::exp2(count(7)), std::exp2(count(4))};
  const Permutation shuffle{warp_lanes, random.below(UINT32_MAX)};
  const std::uint32_t sharers = 2U << random.below(4);
  const bool dealt = random.below(2) == 0;
  std::array<Position, warp_lanes> lanes{};
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
    const std::uint32_t cell = kind == 3 ? shuffle(lane) : lane;
    const double u = cell % width;
    const double v = std::floor(1.0 * cell / width);
    const double down = scale * ((u * std::sin(turn)) + (v * std::cos(turn)));
    Position& at = lanes[lane];
    at = {u, v, 0};
    if (kind == 0)
      at = {scale * ((u * std::cos(turn)) - (v * std::sin(turn))), down, down * std::sin(tilt)};
    if (kind == 1) at = {u * stride[0], v * stride[1], 0};
    if (kind == 2 || kind == 4)
      at = {box[0] * random.uniform(), box[1] * random.uniform(), box[2] * random.uniform()};
    if (kind == 4) at = lanes[dealt ? lane % sharers : lane / sharers * sharers];
  }
  return lanes;
}

std::vector<Placing> fresh_warps(const Coord& extent, std::size_t axes_filtered) {
  Random random{20271};
  std::vector<Placing> warps(warp::most_traced_warps);
  for (std::uint32_t i = 0; i < warps.size(); ++i) {
    const auto lanes = shape_of(i % 5, random);
    for (std::size_t axis = 0; axis < axes_in(extent); ++axis) {
      const double origin = extent[axis] * (0.3 + (0.3 * random.uniform()));
      for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
        const double at = std::clamp(origin + lanes[lane][axis], 0.0, extent[axis] - 2.0);
        warps[i][lane].texel[axis] = static_cast<std::uint32_t>(at);
        if (axis < axes_filtered)
          warps[i][lane].beyond[axis] =
              static_cast<std::uint32_t>((at - std::floor(at)) * weight_steps);
      }
    }
  }
  return warps;
}

std::vector<double> costs_on(Device& device, const Experiment& e) {
  std::vector<double> cycles;
  const Measurement m = device.run({&e, 1}).front();
  cycles.reserve(m.costs.size());
  for (const std::uint32_t cost : m.costs) cycles.push_back(cost / 100.0);
  return cycles;
}

int check(const Recording& recording) {
  const auto gpu = open_gpu(0);
  const auto twin = open_twin(recording);
  bool passed = true;
  std::printf(
      "path     bytes filter call  level  within half a cycle  mean error  repeats within\n");
  for (const auto& [way, found] : warp::found_rules(recording)) {
    for (const Level level : {Level::l1, Level::l2}) {
      warp::Placings e = warp::placings_on(way, recording, level, found);
      e.extent = axes_of(e.path) == 3 ? Coord{400, 300, 200} : Coord{2432, 1000, 1};
      e.count = warp::most_traced_warps;
      list_trace(e, fresh_warps(e.extent, filtered_axes(way)));
      std::printf("%-8s %5u %-6s %-5s %-5s  ", name_of(e.path).c_str(), e.texel_bytes,
                  name_of(e.filter).c_str(), name_of(e.call).c_str(), name_of(level).c_str());
      const std::vector<double> predicted = costs_on(*twin, e);
      if (predicted.empty()) {
        std::printf("undetermined\n");
        continue;
      }
      const std::vector<double> measured = costs_on(*gpu, e);
      const RuleScore score = score_of(predicted, measured);
      const double exact = static_cast<double>(score.exact) / static_cast<double>(score.placings);
      std::printf("%18.1f%% %10.1f%% %14.1f%%\n", 100 * exact, 100 * score.mean_error,
                  100 * score_of(costs_on(*gpu, e), measured).wide_error);
      passed = passed && (level == Level::l1 ? exact >= 0.9 && score.mean_error <= 0.03
                                             : score.mean_error <= 0.1);
    }
  }
  return passed ? 0 : 1;
}

}  // namespace
}  // namespace texprobe

int main(int count, char** words) {
  const std::span arguments{words, static_cast<std::size_t>(count)};
  if (count != 2) return 2;
  return texprobe::check(texprobe::formats::load_recording(arguments[1]));
}
