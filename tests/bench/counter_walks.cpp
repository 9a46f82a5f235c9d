// Repeats some of a recording's size experiments, one launch each, and prints the misses that the
// timer counts. counters.sh runs it under Nsight Compute. Usage: counter_walks RECORDING

#include <fmt/format.h>

#include <iostream>
#include <span>
#include <utility>

#include "analysis/statistics.hpp"
#include "probes/core/estimate/pairs.hpp"
#include "probes/core/estimate/runs.hpp"
#include "probes/core/probe.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "probes/line/line.hpp"
#include "probes/size/size.hpp"
#include "texprobe/detail/units.hpp"
#include "texprobe/formats.hpp"

namespace {

using namespace texprobe;

/// A counter sees the whole kernel, so every lap is timed, the cold one too.
constexpr std::uint64_t laps = 8;

void walk(Device& device, const Recording& recording, Path path, std::uint32_t carveout_bytes,
          const char* where, double bytes) {
  const Subject subject{path, link_bytes};
  Chase e;
  e.path = path;
  e.carveout_bytes = carveout_bytes;
  e.stride = line::dense_stride(recording, subject);
  e = lap_over(e, static_cast<std::uint64_t>(bytes) / place_bytes(e), laps);
  const std::uint32_t cold = std::exchange(e.warm_fetches, 0);
  const Measurement m = device.run(std::vector<Experiment>{e}).front();
  const std::optional<std::uint32_t> threshold = split_after(recording, subject).cycles;
  if (!threshold)
    throw InputError("the recording cannot tell hits from misses on " + name_of(path));
  fmt::print("walk {} {} {} {} {} {} {}\n", name_of(path), where, e.footprint_bytes,
             m.carveout_bytes, e.timed_fetches, cold, count_above(pooled(m), *threshold));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: counter_walks RECORDING");
  const Recording recording = formats::load_recording(std::span{argv, 2}[1]);
  const std::unique_ptr<Device> device = open_gpu(0);
  const std::vector<std::uint32_t>& carveouts = device->source().carveouts;
  for (const Path path : all_of<Path>()) {
    const Estimate capacity = size::dense_capacity(recording, {path, link_bytes});
    if (capacity.status != Status::ok)
      throw InputError("no capacity on " + name_of(path) + ": " + capacity.reason);
    for (const auto& [where, factor] :
         {std::pair{"below", 0.85}, {"foot", 1.01}, {"on", 1.1}, {"above", 2.0}}) {
      walk(*device, recording, path, carveouts.front(), where,
           factor * std::get<double>(capacity.value));
    }
  }
  for (const std::uint32_t carveout : carveouts)
    walk(*device, recording, Path::tex1d, carveout, "carveout", 64 * kib);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "counter_walks: " << error.what() << "\n";
  return 1;
}
