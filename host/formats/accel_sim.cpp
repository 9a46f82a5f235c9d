#include "host/formats/accel_sim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>

#include "host/formats/accel_sim_l1.hpp"
#include "probes/core/experiment/checks.hpp"
#include "probes/core/probe.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe::formats {
namespace {

/// The simulator's sectors, and the lines that have them, are of these sizes only.
constexpr std::uint64_t simulated_sector_bytes = 32;
constexpr std::uint64_t sectored_line_bytes = 128;

/// The tuner makes a folder of this name.
std::string folder_name(const Source& source) {
  std::string name = source.kind == SourceKind::measured
                         ? source.device
                         : name_of(source.kind) + " " + source.device;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  return name.substr(0, 60);
}

/// Accel-Sim sends only plain loads through the L1 that these lines describe. Null unless `ok`.
const Estimate* on_global(const Findings& findings, std::string_view name, Labels given = {}) {
  append(given, {key::path(Path::global), key::texel_bytes(link_bytes)});
  const auto found = std::ranges::find_if(findings.estimates, [&](const Estimate& e) {
    return e.status == Status::ok && matches(e, name, given);
  });
  return found == findings.estimates.end() ? nullptr : &*found;
}

/// L1's capacity beside each carve-out in KiB. One that was not measured takes its own size from
/// `known`. Where shared memory has a fixed size, it takes nothing.
std::map<std::uint64_t, double> capacities_of(const Findings& findings, const Estimate& known) {
  const std::vector<std::uint32_t>& carveouts = findings.source.carveouts;
  if (carveouts.size() < 2) return {{0, number_in(known.value)}};
  std::map<std::uint64_t, double> capacities;
  for (const std::uint32_t bytes : carveouts) {
    const Estimate* const own = on_global(findings, quantity::l1_capacity, {key::carveout(bytes)});
    capacities[(bytes + kib - 1) / kib] =
        own != nullptr ? number_in(own->value)
                       : number_in(known.value) + key::carveout.of(known) - bytes;
  }
  return capacities;
}

/// Whether some bit of a set's number is the sum of several bits of the address.
bool has_hashed_sets(const Findings& findings, const Recording& recording) {
  return on_global(findings, sets::l1_set_hash) != nullptr &&
         std::ranges::any_of(sets::map_of_sets(recording, {Path::global, link_bytes}).sums,
                             [](std::uint32_t bits) { return std::popcount(bits) > 1; });
}

/// The part of `gpgpu_cache:dl1` after the sizes.
std::string policies_of(const Findings& findings, bool hashed) {
  const Estimate* const policy = on_global(findings, replacement::l1_policy);
  const bool fifo = policy != nullptr && policy->value == Value{name_of(Policy::fifo)};
  const Source& source = findings.source;
  const bool before_volta =
      source.compute_capability.find('.') == 1 && source.compute_capability.front() < '7';
  return fmt::format("{}:{}:{},A:{}:{},16:0,32", fifo ? 'F' : 'L', before_volta ? "L:m:N" : "T:m:L",
                     hashed ? 'X' : 'L', 8 * source.max_warps, source.max_warps);
}

/// The options of L1's geometry, which hold only together, or a comment on why there are none.
std::string geometry_lines(const Findings& findings, bool hashed) {
  using namespace quantity;
  const auto left_out = [](const std::string& why) {
    return "# L1's geometry is left out: " + why + ".\n";
  };
  for (const std::string_view name : std::initializer_list<std::string_view>{
           l1_capacity, sets::l1_sets, sets::l1_ways, l1_line, l1_sector}) {
    if (on_global(findings, name) == nullptr)
      return left_out(fmt::format("the recording has no {} on global", name));
  }
  const auto count = [&](std::string_view name) {
    return static_cast<std::uint64_t>(number_in(on_global(findings, name)->value));
  };
  const auto bytes = [&](std::string_view name) {
    return volume(std::get<Coord>(on_global(findings, name)->value)) * link_bytes;
  };
  const std::uint64_t line = bytes(l1_line);
  const bool sectored = bytes(l1_sector) < line;
  if (sectored ? line != sectored_line_bytes || bytes(l1_sector) != simulated_sector_bytes
               : line < simulated_sector_bytes)
    return left_out(fmt::format("the simulator has no lines of {} B with sectors of {} B", line,
                                bytes(l1_sector)));
  const auto capacities = capacities_of(findings, *on_global(findings, l1_capacity));
  const std::optional<SimulatorL1> l1 = simulator_l1(count(sets::l1_sets), line, capacities);
  if (!l1) return left_out("no L1 of the simulator has the capacity found at each carve-out");

  std::string lines;
  if (l1->sets != count(sets::l1_sets) || l1->ways != count(sets::l1_ways))
    lines = fmt::format(
        "# L1 has {} sets of {} ways. The simulator needs {} of {} to give it its capacity at "
        "each\n"
        "# carve-out, and so will show fewer set conflicts.\n",
        count(sets::l1_sets), count(sets::l1_ways), l1->sets, l1->ways);
  return lines + fmt::format(
                     "-gpgpu_adaptive_cache_config {:d}\n"
                     "-gpgpu_shmem_option {}\n"
                     "-gpgpu_unified_l1d_size {}\n"
                     "-gpgpu_cache:dl1 {}:{}:{}:{},{}\n"
                     "# With a ratio above 0, a set that is full of written lines may never free "
                     "one, and the\n"
                     "# simulation then hangs.\n"
                     "-gpgpu_l1_cache_write_ratio 0\n",
                     capacities.size() > 1,
                     joined(
                         capacities, [](const auto& c) { return std::to_string(c.first); }, ","),
                     l1->unified_kib(), sectored ? 'S' : 'N', l1->sets, line, l1->ways,
                     policies_of(findings, hashed));
}

/// `option` as the cycles by which `level` is slower than `nearer`, if there is a nearer one.
std::string latency_line(const Findings& findings, const char* option, std::string_view level,
                         std::string_view nearer = {}) {
  long cycles = 0;
  for (const auto& [name, sign] : {std::pair{nearer, -1}, {level, 1}}) {
    if (name.empty()) continue;
    const Estimate* const latency = on_global(findings, name);
    if (latency == nullptr)
      return fmt::format("# {} is left out: the recording has no {} on global.\n", option, name);
    cycles += sign * std::lround(number_in(latency->value));
  }
  return fmt::format("-{} {}\n", option, cycles);
}

}  // namespace

std::string findings_to_accel_sim(const Findings& findings, const Recording& recording) {
  using namespace quantity;
  const std::string lines = geometry_lines(findings, has_hashed_sets(findings, recording)) +
                            latency_line(findings, "gpgpu_l1_latency", l1_latency) +
                            latency_line(findings, "gpgpu_l2_rop_latency", l2_latency, l1_latency) +
                            latency_line(findings, "dram_latency", dram_latency, l2_latency);
  demand(lines.find("\n-") != std::string::npos,
         "the recording has no findings on the path global; make one with `characterize`");
  return fmt::format(
      "# These figures are {}, on the path global. Append them to the output of Accel-Sim's\n"
      "# microbenchmarks, since the tuner keeps the last of each line, and needs many more.\n"
      "Device Name = {}\n{}"
      "# The format cannot express: the hash, for which X is another sum of bits; a policy other\n"
      "# than LRU or FIFO; the banks of the data store; the hashes of textures.\n"
      "# In dl1, the write policy, the MSHRs and the queues are the tuner's own, and were not "
      "measured.\n"
      "# gpgpu_cache:dl2 describes one slice of L2, which texprobe does not measure.\n",
      name_of(findings.source.kind), folder_name(findings.source), lines);
}

}  // namespace texprobe::formats
