// From the model's parameters to the hardware that each experiment meets.

#include <algorithm>
#include <bit>

#include "host/devices/model/simulation.hpp"
#include "host/devices/profiles.hpp"
#include "probes/core/experiment/run.hpp"

namespace texprobe {
namespace model {
namespace {

/// None, and a quarter and a half of L1, where those differ: whole ways, or under a hash the same
/// lines of each bank.
std::vector<std::uint32_t> carveouts_of(const ModelParameters& p) {
  const std::uint32_t parts = p.hash == 0 ? p.ways : p.capacity_bytes / p.line_bytes / p.banks;
  std::vector<std::uint32_t> sizes{0};
  for (const std::uint32_t taken : {parts / 4, parts / 2}) {
    const std::uint32_t bytes = taken * (p.capacity_bytes / parts);
    if (bytes > sizes.back()) sizes.push_back(bytes);
  }
  return sizes;
}

/// Without a profile, it has limits like a GPU's, so that a sweep tried here also fits there.
Gpu gpu_of(const ModelParameters& p) {
  if (!p.gpu.empty()) return gpu_called(p.gpu);
  Gpu gpu{.name = {}, .sm = {}, .sm_count = 16, .l2_bytes = 0, .memory_bytes = 4 * gib};
  gpu.sm.carveouts = carveouts_of(p);
  gpu.limits.pitch_bytes = UINT32_MAX;
  gpu.limits.flat = gpu.limits.pitched;
  gpu.limits.layered = {16384, 16384, 2048};
  return gpu;
}

/// Halves `shape` until it holds `texels`, along the axis that is longest when x is counted in
/// units of 4 bytes. Ties go to the later axis.
Coord shrink(Coord shape, std::uint32_t texel_bytes, std::uint64_t texels) {
  while (volume(shape) > texels) {
    const Coord length{shape[0] > 1 ? shape[0] * texel_bytes / 4 : 0, shape[1], shape[2]};
    std::size_t longest = 0;
    for (std::size_t axis = 1; axis < shape.size(); ++axis)
      if (shape[axis] > 1 && length[axis] >= length[longest]) longest = axis;
    shape[longest] /= 2;
  }
  return shape;
}

/// A tile keeps its width in bytes as the texel size changes. Flat images have no use for depth.
Coord line_shape(const ModelParameters& p, const Subject& e) {
  Coord shape{std::max(1U, p.tile[0] * 4 / e.texel_bytes), p.tile[1], p.tile[2]};
  if (memory_of(e.path) != Memory::deep_array) shape = {shape[0], shape[1] * shape[2], 1};
  return shrink(shape, e.texel_bytes, p.line_bytes / e.texel_bytes);
}

/// The low bits of a set's number are its bank, and the hand takes the others in a random order.
DataStore draw_store(const ModelParameters& p, std::uint32_t sets, std::uint32_t lines,
                     Random& random) {
  DataStore store{.room = lines / p.banks, .burst = p.burst};
  const auto within = [&](std::uint32_t end) {
    return static_cast<std::uint32_t>(random.below(end / p.banks)) * p.banks;
  };
  for (std::uint32_t bank = 0; bank < p.banks; ++bank) store.starts.push_back(bank | within(sets));
  for (std::uint32_t bit = p.banks; bit < sets; bit *= 2) {
    const auto place = static_cast<std::ptrdiff_t>(random.below(store.steps.size() + 1));
    store.steps.insert(store.steps.begin() + place, bit | within(bit));
  }
  return store;
}

/// Both tables answer in a third of the time that L1 and L2 take. The second constant cache holds
/// all of constant memory.
Hardware table_hardware(const ModelParameters& p, Path path) {
  constexpr std::uint32_t line_bytes = 64;
  constexpr std::uint32_t ways = 4;
  const Coord line{line_bytes / link_bytes, 1, 1};
  return {.l1 = {p.constant_bytes / line_bytes / ways, ways, Policy::lru, p.age},
          .line = line,
          .sector = line,
          .l2_bytes = mib,
          .banked = is_uncached(path),
          .cycles = {p.hit_cycles / 3, p.miss_cycles / 3, p.dram_cycles},
          .warp = {.rule = {.stages = {{.unit = line}}}, .sector = line},
          .noise_cycles = p.noise_cycles / 3,
          .outliers = p.outliers,
          .interrupts = p.interrupts};
}

}  // namespace

std::pair<Coord, Coord> shapes_of(const ModelParameters& p, const Subject& subject) {
  const Coord line = is_array(subject.path) ? line_shape(p, subject)
                                            : Coord{p.line_bytes / subject.texel_bytes, 1, 1};
  return {line, shrink(line, subject.texel_bytes, p.sector_bytes / subject.texel_bytes)};
}

Hardware hardware_of(const ModelParameters& p, const Chase& e, std::uint32_t lost_bytes) {
  if (!goes_through_l1(e.path)) return table_hardware(p, e.path);
  Hardware h{.l1 = {p.capacity_bytes / p.line_bytes / p.ways, p.ways, p.policy, p.age},
             .tiled = is_array(e.path),
             .l2_bytes = p.l2_bytes,
             .tlb_bytes = p.tlb_bytes,
             .penalty_cycles = p.penalty_cycles,
             .cycles = {p.hit_cycles, p.miss_cycles, p.dram_cycles},
             .noise_cycles = p.noise_cycles,
             .outliers = p.outliers,
             .interrupts = p.interrupts};
  std::tie(h.line, h.sector) = shapes_of(p, subject_of(e));
  if (e.spread > 0) h.warp = warp_hardware_of(p, {subject_of(e)});
  const std::uint32_t lines = (p.capacity_bytes - lost_bytes) / p.line_bytes;
  if (p.hash != 0) {
    h.l1.sets = hashed_sets(p);
    Random random{p.hash};
    h.hash = draw_hash(static_cast<std::uint32_t>(std::countr_zero(h.l1.sets)), h.line,
                       subject_of(e), &random);
    if (lines < h.l1.sets * p.ways) h.l1.store = draw_store(p, h.l1.sets, lines, random);
  } else if (p.gpu.empty() && p.policy != Policy::plru) {
    h.l1.ways = lines / h.l1.sets;
  } else {
    h.l1.sets = std::max(1U, lines / p.ways);
  }
  return h;
}

std::vector<Coord> draw_hash(std::uint32_t bits, Coord next, const Subject& subject,
                             Random* random) {
  constexpr std::uint32_t pitched_row_bytes = 1024;
  std::vector<Coord> hash(bits);
  for (Coord& sum : hash) {
    auto axis = static_cast<std::size_t>(
        std::min_element(next.begin(), next.begin() + axes_of(subject.path)) - next.begin());
    if (memory_of(subject.path) == Memory::pitched)
      axis = next[0] * subject.texel_bytes < pitched_row_bytes ? 0 : 1;
    sum[axis] = next[axis];
    next[axis] *= 2;
  }
  if (random == nullptr) return hash;
  for (Coord& sum : hash)
    for (std::size_t axis = 0; axis < axes_of(subject.path); ++axis)
      sum[axis] |= static_cast<std::uint32_t>(random->below(UINT32_MAX)) & ~(next[axis] - 1);
  return hash;
}

std::uint32_t hashed_sets(const ModelParameters& p) {
  return std::bit_ceil(((p.capacity_bytes / p.line_bytes) + p.ways - 1) / p.ways);
}

}  // namespace model

std::unique_ptr<Device> open_model(const ModelParameters& p) {
  model::check_parameters(p);
  const Gpu gpu = model::gpu_of(p);
  Source source = source_of(gpu);
  source.device = "model:" + format_model(p);
  source.max_warps = p.max_warps;
  source.l2_bytes = p.l2_bytes;
  if (p.gpu.empty()) source.compute_capability.clear();
  const std::uint32_t least = source.carveouts.front();
  std::erase_if(source.carveouts, [&](std::uint32_t bytes) {
    return !p.gpu.empty() && bytes - least + (p.ways * p.line_bytes) > p.capacity_bytes;
  });
  const auto describe = [p, least, sm = gpu.sm, last_sm = gpu.sm_count - 1](
                            const Chase& e, std::uint32_t carveout_bytes) {
    model::Hardware hardware = model::hardware_of(p, e, carveout_bytes - least);
    if (!goes_through_l1(e.path)) return hardware;
    for (const Level level : {Level::l2, Level::dram})
      hardware.cycles[static_cast<std::size_t>(level)] += p.far_cycles * e.sm.value_or(0) / last_sm;
    hardware.l1s = sm.l1s;
    hardware.global_skips_l1 = sm.global_skips_l1;
    return hardware;
  };
  const auto warps = [p](const warp::Way& way) { return model::warp_hardware_of(p, way); };
  return model::open_simulation(source, gpu.limits, {describe, warps}, p.seed);
}

}  // namespace texprobe
