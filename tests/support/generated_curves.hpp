#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "analysis/random.hpp"
#include "texprobe/detail/units.hpp"
#include "texprobe/recording.hpp"

/// Seeded curves of latency against footprint, whose levels are known.
namespace texprobe::testing {

/// How the share of misses grows beyond a capacity.
enum class Approach : std::uint8_t { random_walk, squared_walk, step, ramp };

struct GeneratedCurve {
  Approach approach = Approach::step;
  /// The multiple of its capacity at which a `ramp` is complete.
  double ramp_end = 1;
  std::vector<double> latencies;
  /// One fewer than `latencies`.
  std::vector<double> capacities;
  Recording recording;

  [[nodiscard]] double miss_share(double bytes, double capacity) const {
    const double held = std::min(1.0, capacity / bytes);
    if (approach == Approach::random_walk) return 1 - held;
    if (approach == Approach::squared_walk) return 1 - (held * held);
    if (approach == Approach::step) return held < 1 ? 1 : 0;
    return std::min(1.0, ((1 / held) - 1) / (ramp_end - 1));
  }

  [[nodiscard]] double half_miss_bytes() const {
    return capacities.front() * std::array{2.0, std::numbers::sqrt2, 1.0, (1 + ramp_end) / 2}.at(
                                    static_cast<std::size_t>(approach));
  }

  [[nodiscard]] double mean_cycles(double bytes) const {
    double cycles = latencies.front();
    for (std::size_t i = 0; i < capacities.size(); ++i)
      cycles += (latencies[i + 1] - latencies[i]) * miss_share(bytes, capacities[i]);
    return cycles;
  }

  /// The latency of the level that serves a fetch, for a `draw` from 0 to 1.
  [[nodiscard]] double fetch_cycles(double bytes, double draw) const {
    return latencies[static_cast<std::size_t>(std::ranges::count_if(
        capacities, [&](double capacity) { return draw < miss_share(bytes, capacity); }))];
  }
};

/// From `least` to `most`, with every factor as likely as another.
inline double between(Random& random, double least, double most) {
  return least * std::pow(most / least, random.uniform());
}

/// From well below the first capacity to beyond the last, in even steps or by an even factor.
inline std::vector<double> footprints_around(Random& random,
                                             const std::vector<double>& capacities) {
  const bool even = capacities.size() == 1 && random.below(2) == 0;
  const double last = capacities.back() * between(random, 2, even ? 12 : 200);
  const double step = even ? capacities.front() / between(random, 5, 40) : 0;
  const double factor = even ? 1 : 1 + between(random, 0.03, 1);
  std::vector<double> footprints{even ? step : between(random, kib, capacities.front() / 8)};
  while (footprints.back() < last) footprints.push_back((footprints.back() * factor) + step);
  for (double& bytes : footprints) bytes = std::round(bytes);
  return footprints;
}

/// Two to four levels, half of them walked at random. Most curves hold averages, with up to 3% of
/// noise, and a third of those have spikes. One in eight holds single fetches.
inline GeneratedCurve generated_curve(std::uint64_t seed) {
  Random random{seed};
  GeneratedCurve curve;
  curve.approach =
      random.below(2) == 0 ? Approach::random_walk : static_cast<Approach>(1 + random.below(3));
  curve.ramp_end = between(random, 1.1, 2);
  curve.latencies = {between(random, 20, 130)};
  for (std::uint64_t more = 1 + random.below(3); more > 0; --more) {
    const bool first = curve.capacities.empty();
    curve.latencies.push_back(curve.latencies.back() * between(random, 1.3, first ? 8 : 3));
    curve.capacities.push_back(first ? between(random, 8 * kib, 256 * kib)
                                     : curve.capacities.back() * between(random, 6, 200));
  }
  const bool fetches = random.below(8) == 0;
  const double noise = std::array{0.0, 0.001, 0.003, 0.01, 0.02, 0.03}.at(random.below(6));
  const bool noise_grows = random.below(4) != 0;
  const double spike_share = !fetches && random.below(3) == 0 ? 0.05 : 0;
  const double spike = between(random, 0.1, 0.6);
  const double last_digit = fetches || random.below(4) == 0 ? 1 : 0.01;
  curve.recording.source.kind = SourceKind::imported;
  for (const double bytes : footprints_around(random, curve.capacities)) {
    curve.recording.curve.push_back({static_cast<std::uint64_t>(bytes), {}});
    for (int i = 0; i < (fetches ? 128 : 1); ++i) {
      double cycles =
          fetches ? curve.fetch_cycles(bytes, random.uniform()) : curve.mean_cycles(bytes);
      const double scale = noise_grows ? cycles : curve.latencies.front();
      cycles += scale * noise * random.bell();
      if (random.uniform() < spike_share) cycles += scale * spike * between(random, 0.7, 1.3);
      curve.recording.curve.back().cycles.push_back(last_digit * std::round(cycles / last_digit));
    }
  }
  return curve;
}

}  // namespace texprobe::testing
