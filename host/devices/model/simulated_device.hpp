#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/cache/cache.hpp"
#include "host/devices/model/model_device.hpp"
#include "probes/core/experiment/chase.hpp"
#include "probes/core/experiment/gpu.hpp"

/// The simulation behind both the model and a twin.
namespace texprobe::model {

/// In cycles, for a whole warp's fetch from one level.
struct WarpCost {
  /// How long it holds up the fetches of other warps.
  double service = 0;
  /// How long a warp that is alone waits for it.
  double wait = 0;
};

/// The simulated hardware, as one path and texel size see it.
struct Hardware {
  CacheDesign l1;
  /// For each bit of the set's number, the bits of x, y and z that it sums. If there are none, line
  /// n belongs to set n modulo their number.
  std::vector<Coord> hash{};
  /// In texels.
  Coord line{};
  Coord sector{};
  /// Lines follow each other in Z-order, and not row by row.
  bool tiled = false;
  std::uint32_t l1s = 1;
  bool global_skips_l1 = false;
  std::uint64_t l2_bytes = 0;
  /// It is shared memory, which has banks and never misses.
  bool banked = false;
  /// As in ModelParameters.
  std::uint32_t tlb_bytes = 0;
  double penalty_cycles = 0;

  /// By Level.
  std::array<double, 3> cycles{};
  /// Without them, the pipe looks up a line in each cycle, and fills at a fixed rate.
  std::optional<std::array<WarpCost, 3>> costs{};
  double noise_cycles = 0;
  double outliers = 0;
  double interrupts = 0;
  /// As in a Measurement.
  std::string assumed{};
  bool assumed_sets = false;
};

/// That of the model `p` for `e`, of whose L1 a carve-out has taken `lost_bytes`.
Hardware hardware_of(const ModelParameters& p, const Chase& e, std::uint32_t lost_bytes = 0);

/// What an L1 holds at the end of a chase.
struct Picture {
  struct Set {
    /// For each of its lines, the sectors that are present.
    std::vector<std::uint32_t> sectors;
    /// Among the timed fetches.
    std::uint32_t misses = 0;
  };

  std::uint32_t ways = 0;
  std::uint32_t sectors_in_line = 0;
  std::vector<Set> sets;
};

/// `e` must be a chain that has passed `check_chase`.
Picture picture_after(const Hardware& hardware, const Chase& e);

/// That of a chase beside a carve-out that was granted. Several threads may call it at once.
using Describe = std::function<Hardware(const Chase&, std::uint32_t carveout_bytes)>;

/// `source` is what it says of itself.
std::unique_ptr<Device> open_simulation(Source source, const ImageLimits& limits, Describe describe,
                                        std::uint64_t seed);

}  // namespace texprobe::model
