// Runs traces that played no part in finding the cache on a GPU and on its twin, and compares their
// miss shares. With "counters", it runs one of each kind and prints its misses, for Nsight Compute.
// Usage: twin_check RECORDING [counters]

#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numeric>

#include "analysis/cache/policy_fit.hpp"
#include "host/devices/twin/twin_device.hpp"
#include "probes/core/estimate/pairs.hpp"
#include "probes/core/experiment/listing.hpp"
#include "probes/core/probe.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "probes/line/line.hpp"
#include "probes/size/size.hpp"
#include "texprobe/detail/value_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe {
namespace {

constexpr std::uint32_t side = 2048;
constexpr std::uint32_t fetches = 30'000;

using TexelAt = std::function<std::array<std::uint32_t, 2>(std::uint32_t)>;

/// Each kind at two sizes, for an L1 of `lines` lines of the shape `line`.
std::vector<std::pair<std::string, TexelAt>> traces_for(std::uint32_t lines, Coord line,
                                                        Random& random) {
  const auto nth_line = [=](std::uint64_t n) {
    const std::uint32_t across = line[1] > 1 ? 32 : side / line[0];
    return std::array{static_cast<std::uint32_t>(n % across) * line[0],
                      static_cast<std::uint32_t>(n / across) * line[1]};
  };
  std::vector<std::pair<std::string, TexelAt>> traces;
  for (const std::uint32_t size : {1U, 2U}) {
    const auto add = [&](const std::string& kind, TexelAt at) {
      traces.emplace_back(kind + std::to_string(size), std::move(at));
    };
    add("random", [=, &random](std::uint32_t) {
      return nth_line(random.below(lines * (1 + (2 * size)) / 2));
    });
    add("skewed", [=, &random](std::uint32_t) {
      return nth_line(static_cast<std::uint64_t>(std::pow(random.uniform(), 2 + size) * 6 * lines));
    });
    add("cyclic",
        [=](std::uint32_t i) { return nth_line(i % (lines + (lines * size * size / 32))); });
    add("overfull", [=](std::uint32_t i) { return nth_line(i % (lines + (lines * size / 6))); });
    add("strided", [=](std::uint32_t i) {
      const std::uint32_t texel = i % (lines / 2) * (size == 1 ? 128 : 1056);
      return std::array{texel % side, texel / side};
    });
    add("columns", [=](std::uint32_t i) {
      const std::uint32_t height = std::min(side, lines * size * 3 / 4);
      return std::array{i / height, i % height};
    });
    add("rays", [=](std::uint32_t i) {
      const std::uint32_t length = 500 * size;
      const double angle = 0.4 + (0.002 * std::floor(1.0 * i / length));
      return std::array{static_cast<std::uint32_t>(i % length * std::cos(angle)),
                        static_cast<std::uint32_t>(i % length * std::sin(angle))};
    });
  }
  return traces;
}

double slow_share(Device& device, const Experiment& e) {
  return share_of(slow_fetches(e.as<Chase>(), device.run({&e, 1}).front()));
}

int check(const Recording& recording, bool counters) {
  const auto gpu = open_gpu(0);
  const auto twin = open_twin(recording);
  const std::vector<std::uint32_t>& all = recording.source.carveouts;
  std::vector<double> errors;
  std::chrono::duration<double> simulating{};
  Random random{20261};
  for (const Path path : {Path::global, Path::tex1d, Path::pitch2d, Path::array2d}) {
    const Subject subject{path, link_bytes};
    const Coord line = line::dense_stride(recording, subject);
    const double capacity = number_in(size::dense_capacity(recording, subject).value);
    for (const std::uint32_t carveout : {all.front(), all[(all.size() + 1) / 2], all.back()}) {
      if (counters && (carveout != all.front() || !is_texture(path))) continue;
      const auto lines = static_cast<std::uint32_t>((capacity + all.front() - carveout) /
                                                    link_bytes / static_cast<double>(volume(line)));
      for (const auto& [name, at] : traces_for(lines, line, random)) {
        if (counters && (name.back() == '2' || path == Path::pitch2d)) continue;
        Lines places(fetches);
        for (std::uint32_t i = 0; i < fetches; ++i) {
          const auto [x, y] = at(i);
          places[i] = x + (side * y);
        }
        Chase e = laps_over({}, places, 1);
        e.path = path;
        e.image = axes_of(path) == 1 ? Coord{side * side, 1, 1} : Coord{side, side, 1};
        e.footprint_bytes = volume(e.image) * link_bytes;
        e.keep = Keep::ordered;
        e.carveout_bytes = carveout;
        e.slow_cycles = split_after(recording, subject).cycles.value();
        const double measured = slow_share(*gpu, e);
        const auto start = std::chrono::steady_clock::now();
        const double simulated = slow_share(*twin, e);
        simulating += std::chrono::steady_clock::now() - start;
        errors.push_back(100 * std::abs(simulated - measured));
        std::printf("%-8s %3u KiB %-10s %5.0f misses, %5.1f%%; twin %5.1f%%\n",
                    name_of(path).c_str(), carveout / 1024, name.c_str(), measured * fetches,
                    100 * measured, 100 * simulated);
      }
    }
  }
  const auto count = static_cast<double>(errors.size());
  const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / count;
  std::printf(
      "%.0f traces: off by %.2f points on average, and %.2f at worst; %.1f million simulated "
      "fetches a second\n",
      count, mean, std::ranges::max(errors), count * fetches / 1e6 / simulating.count());
  return mean <= 0.5 && std::ranges::max(errors) <= 5 ? 0 : 1;
}

}  // namespace
}  // namespace texprobe

int main(int count, char** words) {
  const std::span arguments{words, static_cast<std::size_t>(count)};
  if (count < 2) return 2;
  return texprobe::check(texprobe::formats::load_recording(arguments[1]), count > 2);
}
