#include "host/devices/model/simulation.hpp"
#include "host/devices/profiles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

#include "probes/core/experiment/gpu.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/parsing.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe {
namespace {

constexpr std::array keys{"capacity", "line",       "sector",     "ways", "policy", "tile",
                          "l2",       "warps",      "hit",        "miss", "dram",   "noise",
                          "outliers", "interrupts", "seed",       "gpu",  "hash",   "banks",
                          "burst",    "age",        "constant",   "far",  "tlb",    "penalty",
                          "group",    "tag_banks",  "data_banks", "word", "floor",  "rule"};

/// The histogram's last bin starts near here, so a slower fetch could not be told from it.
constexpr double slowest_cycles = 20000;

double parse_number(std::string_view text) {
  const double number = detail::read_number<double>(text).value_or(-1);
  if (!(number >= 0)) throw InputError("'" + std::string{text} + "' is not a number of at least 0");
  return number;
}

std::uint32_t parse_size(std::string_view text) {
  const std::uint64_t bytes = parse_bytes(text);
  if (bytes > gib) throw InputError("'" + std::string{text} + "' exceeds 1 GiB");
  return static_cast<std::uint32_t>(bytes);
}

Coord parse_tile(std::string_view text) {
  const std::vector<std::string> sides = split(text, "x");
  if (sides.size() > 3)
    throw InputError("'" + std::string{text} + "' is not a shape such as 8x4x1");
  Coord tile{1, 1, 1};
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
    tile[axis] = static_cast<std::uint32_t>(parse_count(sides[axis], 256));
  return tile;
}

/// The squarest flat tile of `line_bytes`.
Coord default_tile(std::uint32_t line_bytes) {
  Coord tile{1, 1, 1};
  while (volume(tile) * 4 < line_bytes) tile[tile[1] < tile[0] ? 1 : 0] *= 2;
  return tile;
}

std::map<std::string, std::string> parse_pairs(std::string_view text) {
  std::map<std::string, std::string> pairs;
  for (const std::string& pair : split(text, ",")) {
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    const std::string key = pair.substr(0, equals);
    if (equals == std::string::npos || std::ranges::find(keys, key) == keys.end())
      throw InputError("the model has no setting '" + pair + "'; write KEY=VALUE with " +
                       joined(keys));
    if (!pairs.emplace(key, pair.substr(equals + 1)).second)
      throw InputError("the model's " + key + " is given twice");
  }
  return pairs;
}

void require(bool holds, const std::string& rule) {
  if (!holds) throw InputError("the model's " + rule);
}

}  // namespace

void model::check_parameters(const ModelParameters& p) {
  const std::string line = "line=" + std::to_string(p.line_bytes);
  require(std::has_single_bit(p.line_bytes) && p.line_bytes >= 16 && p.line_bytes <= 512,
          line + " must be a power of two from 16 to 512");
  require(
      std::has_single_bit(p.sector_bytes) && p.sector_bytes >= 16 && p.sector_bytes <= p.line_bytes,
      "sector=" + std::to_string(p.sector_bytes) + " must be a power of two from 16 to " + line);
  require(volume(p.tile) * 4 == p.line_bytes,
          "tile=" + format_shape(p.tile) + " of 4-byte texels must fill " + line);
  require(p.capacity_bytes >= kib && p.capacity_bytes <= 64 * mib,
          "capacity=" + std::to_string(p.capacity_bytes) + " must be from 1 KiB to 64 MiB");
  require(p.policy != Policy::plru || (std::has_single_bit(p.ways) && p.ways <= 64),
          "policy=plru needs a power of two of ways, up to 64");
  require(p.age <= 16 && p.burst >= 1 && p.burst <= 16,
          "age must be from 0 to 16, and burst from 1 to 16");
  require(p.hash != 0 || (p.banks == 1 && p.burst == 1), "banks and burst need a hash");
  require(p.hash == 0 || (p.ways > 0 && p.ways <= 64 && std::has_single_bit(p.banks) &&
                          p.banks <= model::hashed_sets(p) &&
                          p.capacity_bytes % (std::uint64_t{p.line_bytes} * p.banks) == 0),
          "hash needs at most 64 ways, and a power of two of banks that share the sets and the "
          "lines evenly");
  require(
      p.hash != 0 || (p.ways > 0 && p.capacity_bytes % (std::uint64_t{p.line_bytes} * p.ways) == 0),
      "capacity=" + std::to_string(p.capacity_bytes) + " must be a multiple of " + line +
          " times ways=" + std::to_string(p.ways));
  require(p.l2_bytes >= mib && p.l2_bytes <= 256 * mib, "l2 must be from 1 MiB to 256 MiB");
  require(p.constant_bytes >= 512 && p.constant_bytes <= 4 * kib && p.constant_bytes % 256 == 0,
          "constant must be a multiple of 256 B from 512 B to 4 KiB");
  require(p.tlb_bytes % model::page_bytes == 0, "tlb must be a multiple of the page, 2 MiB");
  require(p.far_cycles <= slowest_cycles && p.penalty_cycles <= slowest_cycles,
          "far and penalty must be at most " + number_text(slowest_cycles));
  require(std::has_single_bit(p.group) && p.group <= warp_lanes,
          "group must be a power of two up to 32");
  require(std::has_single_bit(p.tag_banks) && std::popcount(p.data_banks) <= 1 &&
              std::max(p.tag_banks, p.data_banks) <= most_banks,
          "tag_banks and data_banks must be powers of two up to " + std::to_string(most_banks));
  require(std::has_single_bit(p.word_bytes) && p.word_bytes >= 4 && p.word_bytes <= 16,
          "word must be 4, 8 or 16");
  require(p.floor_cycles >= 1 && p.floor_cycles <= 128, "floor must be from 1 to 128");
  require(p.max_warps >= 1 && p.max_warps <= 64, "warps must be from 1 to 64");
  require(p.hit_cycles >= 1 && p.hit_cycles <= p.miss_cycles && p.miss_cycles <= p.dram_cycles &&
              p.dram_cycles <= slowest_cycles,
          "latencies must satisfy 1 <= hit <= miss <= dram <= " + number_text(slowest_cycles));
  require(p.noise_cycles >= 0 && p.noise_cycles <= slowest_cycles,
          "noise must be from 0 to " + number_text(slowest_cycles));
  require(p.outliers >= 0 && p.outliers <= 1 && p.interrupts >= 0 && p.interrupts <= 1,
          "outliers and interrupts are shares from 0 to 1");
}

ModelParameters parse_model(std::string_view text) {
  const auto pairs = parse_pairs(text);
  const auto read = [&]<class T>(const std::string& key, T& field, auto parse) {
    if (!pairs.contains(key)) return;
    field =
        static_cast<T>(detail::within("the model's " + key, [&] { return parse(pairs.at(key)); }));
  };
  ModelParameters p;
  if (pairs.contains("gpu")) {
    p.gpu = pairs.at("gpu");
    const Gpu& gpu = gpu_called(p.gpu);
    const Source nominal = source_of(gpu);
    p.capacity_bytes = gpu.sm.store_bytes - nominal.carveouts.front();
    p.l2_bytes = static_cast<std::uint32_t>(gpu.l2_bytes);
    p.max_warps = nominal.max_warps;
  }
  read("capacity", p.capacity_bytes, parse_size);
  read("tile", p.tile, parse_tile);
  p.line_bytes = static_cast<std::uint32_t>(volume(p.tile) * 4);
  read("line", p.line_bytes, parse_size);
  if (!pairs.contains("tile")) p.tile = default_tile(p.line_bytes);
  p.sector_bytes = std::min(p.sector_bytes, p.line_bytes);
  read("sector", p.sector_bytes, parse_size);
  read("ways", p.ways, [&](const std::string& ways) {
    return ways == "full" ? p.capacity_bytes / std::max(1U, p.line_bytes) : parse_count(ways);
  });
  read("policy", p.policy, from_name<Policy>);
  if (p.gpu.empty())
    p.l2_bytes = static_cast<std::uint32_t>(
        std::clamp(16 * std::uint64_t{p.capacity_bytes}, std::uint64_t{p.l2_bytes}, 256 * mib));
  read("l2", p.l2_bytes, parse_size);
  read("warps", p.max_warps, [](const std::string& warps) { return parse_count(warps); });
  read("hit", p.hit_cycles, parse_number);
  read("miss", p.miss_cycles, parse_number);
  p.dram_cycles = 2 * p.miss_cycles;
  read("dram", p.dram_cycles, parse_number);
  read("noise", p.noise_cycles, parse_number);
  read("outliers", p.outliers, parse_number);
  read("interrupts", p.interrupts, parse_number);
  read("seed", p.seed, [](const std::string& seed) { return parse_count(seed, UINT64_MAX); });
  read("hash", p.hash, [](const std::string& seed) { return parse_count(seed, UINT64_MAX); });
  for (const auto& [key, field] : {std::pair{"banks", &p.banks},
                                   {"burst", &p.burst},
                                   {"age", &p.age},
                                   {"group", &p.group},
                                   {"tag_banks", &p.tag_banks},
                                   {"data_banks", &p.data_banks}})
    read(key, *field, [](const std::string& count) { return parse_count(count); });
  read("constant", p.constant_bytes, parse_size);
  read("word", p.word_bytes, parse_size);
  read("floor", p.floor_cycles, parse_number);
  read("rule", p.rule, [](const std::string& seed) { return parse_count(seed, UINT64_MAX); });
  read("far", p.far_cycles, parse_number);
  read("tlb", p.tlb_bytes, parse_size);
  read("penalty", p.penalty_cycles, parse_number);
  require(!pairs.contains("age") || p.policy == Policy::aged, "age needs policy=aged");
  require(!pairs.contains("word") || p.data_banks > 0, "word needs data_banks");
  require(!pairs.contains("penalty") || p.tlb_bytes > 0, "penalty needs a tlb");
  model::check_parameters(p);
  return p;
}

std::string format_model(const ModelParameters& p) {
  const auto size = [](std::uint32_t bytes) {
    if (bytes % mib == 0) return std::to_string(bytes / mib) + "MiB";
    return bytes % kib == 0 ? std::to_string(bytes / kib) + "KiB" : std::to_string(bytes);
  };
  const std::array values{
      size(p.capacity_bytes),     size(p.line_bytes),          size(p.sector_bytes),
      std::to_string(p.ways),     name_of(p.policy),           format_shape(p.tile),
      size(p.l2_bytes),           std::to_string(p.max_warps), number_text(p.hit_cycles),
      number_text(p.miss_cycles), number_text(p.dram_cycles),  number_text(p.noise_cycles),
      number_text(p.outliers),    number_text(p.interrupts),   std::to_string(p.seed)};
  static_assert(values.size() + 15 == keys.size());
  std::string text = p.gpu.empty() ? "" : "gpu=" + p.gpu + ",";
  for (std::size_t i = 0; i < values.size(); ++i)
    text += (i == 0 ? "" : ",") + std::string{keys[i]} + "=" + values[i];
  if (p.hash != 0)
    text += ",hash=" + std::to_string(p.hash) + ",banks=" + std::to_string(p.banks) +
            ",burst=" + std::to_string(p.burst);
  if (p.policy == Policy::aged) text += ",age=" + std::to_string(p.age);
  if (p.constant_bytes != ModelParameters{}.constant_bytes)
    text += ",constant=" + size(p.constant_bytes);
  if (p.far_cycles > 0) text += ",far=" + number_text(p.far_cycles);
  if (p.tlb_bytes > 0)
    text += ",tlb=" + size(p.tlb_bytes) + ",penalty=" + number_text(p.penalty_cycles);
  if (p.group != warp_lanes) text += ",group=" + std::to_string(p.group);
  if (p.tag_banks > 1) text += ",tag_banks=" + std::to_string(p.tag_banks);
  if (p.data_banks > 0)
    text += ",data_banks=" + std::to_string(p.data_banks) + ",word=" + size(p.word_bytes);
  if (p.floor_cycles > 1) text += ",floor=" + number_text(p.floor_cycles);
  if (p.rule != 0) text += ",rule=" + std::to_string(p.rule);
  return text;
}

}  // namespace texprobe
