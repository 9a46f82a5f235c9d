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
#include "probes/warp/kernel.hpp"

/// The simulation behind both the model and a twin.
namespace texprobe::model {

/// What whole warps pay for one way to read.
struct WarpHardware {
  WarpRule rule{};
  MissCosts misses{};
  Coord sector{1, 1, 1};
  /// A sector from DRAM takes as long as this many from L2.
  double dram_sectors = 1;

  /// A chain has work of its own, so its fetches cost at least this. A warp waits `wait_cycles`
  /// longer for one than a lone lane does, and `wait_per_cycle` for each further cycle of its cost.
  double chain_floor = 0;
  double wait_cycles = 0;
  double wait_per_cycle = 1;

  double noise_cycles = 0;
  double interrupts = 0;

  /// These are for a twin. By Level: why it cannot tell the cost, and how wrong it may be.
  std::array<std::string, 2> lacks{};
  std::array<double, 2> errors{};
  /// The banks are known for the coordinates within this.
  Coord known_extent{UINT32_MAX, UINT32_MAX, UINT32_MAX};
  /// What it assumes of chains.
  std::string assumed{};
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
  /// For a chase by whole warps.
  WarpHardware warp{};
  double noise_cycles = 0;
  double outliers = 0;
  double interrupts = 0;
  /// As in a Measurement.
  std::string assumed{};
  bool assumed_sets = false;
};

/// That of the model `p` for `e`, of whose L1 a carve-out has taken `lost_bytes`.
Hardware hardware_of(const ModelParameters& p, const Chase& e, std::uint32_t lost_bytes = 0);

WarpHardware warp_hardware_of(const ModelParameters& p, const warp::Way& way);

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

/// The hardware that each experiment meets. Several threads may call these at once.
struct Describe {
  /// Beside a carve-out that was granted.
  std::function<Hardware(const Chase&, std::uint32_t carveout_bytes)> chase;
  std::function<WarpHardware(const warp::Way&)> warps;
};

/// `source` is what it says of itself.
std::unique_ptr<Device> open_simulation(Source source, const ImageLimits& limits, Describe describe,
                                        std::uint64_t seed);

}  // namespace texprobe::model
