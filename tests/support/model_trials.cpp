#include "model_trials.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "analysis/random.hpp"
#include "analysis/tlb.hpp"
#include "host/devices/model/simulated_device.hpp"
#include "model_runs.hpp"
#include "probes/core/probe.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe::testing {
namespace {

struct Draw {
  ModelParameters cache;
  Subject subject;
  /// In texels, or 0 to leave it to the probe.
  std::uint32_t stride = 0;
};

std::uint32_t one_of(Random& random, std::initializer_list<std::uint32_t> choices) {
  return *(choices.begin() + random.below(choices.size()));
}

double log_uniform(Random& random, double from, double to) {
  return from * std::pow(to / from, random.uniform());
}

Subject draw_subject(Random& random) {
  return {all_of<Path>()[random.below(all_of<Path>().size())], one_of(random, {1, 2, 4, 4, 8, 16})};
}

/// Nothing in a third of the draws, and otherwise a share from 0.001 up to `most`.
double draw_share(Random& random, double most) {
  return random.below(3) == 0 ? 0 : std::round(log_uniform(random, 1, 1000 * most)) / 1000;
}

/// Only the ways stop short of the model's limits, since a set of thousands is slow to simulate.
Draw draw_any(Random& random) {
  ModelParameters p;
  p.line_bytes = 16U << random.below(6);
  p.sector_bytes =
      16U << random.below(static_cast<std::uint64_t>(std::bit_width(p.line_bytes / 16)));
  const double most_bytes = random.below(8) == 0 ? 64 * mib : mib;
  const auto lines =
      static_cast<std::uint32_t>(std::ceil(log_uniform(random, kib, most_bytes) / p.line_bytes));
  p.ways = lines <= 512 && random.below(8) == 0
               ? lines
               : std::min(lines, static_cast<std::uint32_t>(log_uniform(random, 1, 65)));
  const std::uint32_t sets = lines / p.ways;
  p.capacity_bytes = (sets + (sets * p.ways * p.line_bytes < kib ? 1 : 0)) * p.ways * p.line_bytes;
  p.policy = all_of<Policy>()[random.below(3)];
  p.tile = {1, 1, 1};
  while (volume(p.tile) * 4 < p.line_bytes) p.tile[one_of(random, {0, 0, 0, 1, 1, 2})] *= 2;
  p.l2_bytes = static_cast<std::uint32_t>(log_uniform(random, 1024, 256 * 1024)) * 1024;
  p.max_warps = 1 + static_cast<std::uint32_t>(random.below(64));
  p.hit_cycles = std::round(log_uniform(random, 1, 2000));
  p.miss_cycles = p.hit_cycles + std::round(log_uniform(random, 10, 4000));
  p.dram_cycles = p.miss_cycles + std::round(log_uniform(random, 10, 14000));
  p.noise_cycles = std::floor(log_uniform(random, 0.5, 100));
  p.outliers = draw_share(random, 0.3);
  p.interrupts = draw_share(random, 1);
  p.seed = random.below(1'000'000);
  Draw d{p, draw_subject(random)};
  const std::uint32_t link = link_texels(d.subject.texel_bytes);
  if (random.below(3) == 0)
    d.stride = link * static_cast<std::uint32_t>(log_uniform(
                          random, 1, 4.0 * p.line_bytes / (link * d.subject.texel_bytes)));
  return d;
}

Draw draw_usual(Random& random) {
  ModelParameters p;
  p.line_bytes = one_of(random, {32, 64, 128, 256});
  p.sector_bytes = std::min(p.line_bytes, one_of(random, {32, 32, 64, 128}));
  p.ways = one_of(random, {1, 2, 3, 4, 6, 8, 16});
  const std::uint32_t set_bytes = p.line_bytes * p.ways;
  const auto sets = static_cast<std::uint32_t>(log_uniform(random, 4 * kib, 512 * kib) / set_bytes);
  p.capacity_bytes = std::max(sets, (4096 + set_bytes - 1) / set_bytes) * set_bytes;
  p.policy = static_cast<Policy>(random.below(3));
  p.tile = {4, 1, 1};
  while (volume(p.tile) * 4 < p.line_bytes) p.tile[one_of(random, {0, 0, 1, 1, 2})] *= 2;
  p.hit_cycles = std::round(log_uniform(random, 25, 160));
  p.miss_cycles = p.hit_cycles + std::round(log_uniform(random, 100, 400));
  p.dram_cycles = 2 * p.miss_cycles;
  p.noise_cycles = static_cast<double>(random.below(13));
  p.outliers = random.below(4) == 0 ? 0 : std::round(log_uniform(random, 1, 200)) / 100'000;
  p.seed = random.below(1'000'000);
  return {p, draw_subject(random)};
}

Draw draw_hashed(Random& random) {
  Draw d = draw_usual(random);
  ModelParameters& p = d.cache;
  p.hash = 1 + random.below(1'000'000);
  p.policy = all_of<Policy>()[random.below(all_of<Policy>().size())];
  if (p.policy == Policy::plru) p.ways = std::bit_ceil(p.ways);
  p.age = 1 + static_cast<std::uint32_t>(random.below(4));
  const std::uint32_t sets =
      std::bit_floor(std::clamp(p.capacity_bytes / p.line_bytes / p.ways, 16U, 4096 / p.ways));
  p.banks = one_of(random, {1, 2, 4});
  p.burst = 1 + static_cast<std::uint32_t>(random.below(6));
  const std::uint32_t tags = sets * p.ways / p.banks;
  const auto missing =
      static_cast<std::uint32_t>(random.below(4) == 0 ? 0 : random.below(1 + (tags / 4)));
  p.capacity_bytes = (tags - missing) * p.banks * p.line_bytes;
  return d;
}

Draw draw_mixed(Random& random) {
  Draw d = draw_hashed(random);
  ModelParameters& p = d.cache;
  if (random.below(3) == 0) d.subject.path = Path::pitch2d;
  p.ways = one_of(random, {2, 4, 8, 16, 16, 32});
  const std::uint32_t sets = std::max(4U << random.below(5), 4096 / p.ways / p.line_bytes);
  p.banks = std::min(sets / 2, one_of(random, {1, 2, 2, 4, 8}));
  const std::uint32_t tags = sets * p.ways / p.banks;
  const auto missing =
      static_cast<std::uint32_t>(random.below(4) == 0 ? 0 : random.below(tags / 2));
  p.capacity_bytes = (tags - missing) * p.banks * p.line_bytes;
  p.l2_bytes = static_cast<std::uint32_t>(log_uniform(random, 1024, 32 * 1024)) * 1024;
  p.dram_cycles = p.miss_cycles + std::round(log_uniform(random, 40, 500));
  p.outliers = draw_share(random, 0.03);
  p.interrupts = draw_share(random, 0.5);
  if (random.below(4) == 0) return d;
  p.tlb_bytes = static_cast<std::uint32_t>(log_uniform(random, 1, 64)) * 2 * mib;
  p.penalty_cycles = std::round(log_uniform(random, 10, 300));
  return d;
}

Coord halved_to(Coord shape, std::uint32_t bytes, std::uint32_t texel_bytes) {
  while (volume(shape) * texel_bytes > bytes) {
    const std::uint32_t words = shape[0] == 1 ? 0 : shape[0] * texel_bytes / 4;
    if (shape[2] > 1 && shape[2] >= std::max(words, shape[1]))
      shape[2] /= 2;
    else
      shape[shape[1] > 1 && shape[1] >= words ? 1 : 0] /= 2;
  }
  return shape;
}

/// The line's shape in texels, by the rules of docs/model.md.
Coord true_line(const Draw& d) {
  const Coord& tile = d.cache.tile;
  if (!is_array(d.subject.path)) return {d.cache.line_bytes / d.subject.texel_bytes, 1, 1};
  const Coord shape{std::max(1U, tile[0] * 4 / d.subject.texel_bytes), tile[1], tile[2]};
  return halved_to(
      d.subject.path == Path::array3d ? shape : Coord{shape[0], shape[1] * shape[2], 1},
      d.cache.line_bytes, d.subject.texel_bytes);
}

/// What an estimate should be, and how far from that is still no fault. Nothing if it is not known.
struct Truth {
  Value value;
  double slack = 0;
};

Truth true_latency(const ModelParameters& p, double cycles) {
  // The model cuts its noise off at one cycle, which moves the mean.
  if (cycles < 1 + (3 * p.noise_cycles)) return {};
  return {cycles, std::max(1.0, 0.01 * cycles)};
}

/// A bank takes one line too many, and keeps it while a walk stays in step with its hand.
Truth true_capacity(const Estimate& e, const ModelParameters& p) {
  const double least = p.capacity_bytes;
  const bool has_store = model::hardware_of(p, Chase{}).l1.store.room > 0;
  return {std::clamp(number_in(e.value), least, least + (has_store ? p.banks * p.line_bytes : 0)),
          1.0 * p.line_bytes};
}

/// A latency beyond L1 includes the misses in a TLB that reaches less than its footprint.
Truth true_far_latency(const Estimate& e, const ModelParameters& p, Level level) {
  Truth truth = true_latency(p, level == Level::l2 ? p.miss_cycles : p.dram_cycles);
  Source source;
  source.l2_bytes = p.l2_bytes;
  if (truth.value == Value{} || p.tlb_bytes == 0 || p.tlb_bytes > footprint_for(level, source))
    return truth;
  const double least = number_in(truth.value);
  return {std::clamp(number_in(e.value), least, least + p.penalty_cycles), truth.slack};
}

/// The model has one TLB at most. A bound says nothing of one that reaches less than it starts
/// from.
Truth truth_of_tlb(const Estimate& e, const ModelParameters& p) {
  if (e.status != Status::ok) return {};
  if (p.tlb_bytes == 0 || tlb_key.of(e) > 1) return {"none"};
  return {e.name == "tlb.reach" ? p.tlb_bytes : p.penalty_cycles};
}

/// Lines that are a whole number of lines apart reach only some of the sets.
Truth true_sparse_capacity(const Draw& d) {
  const ModelParameters& p = d.cache;
  const std::uint32_t bytes = d.stride * d.subject.texel_bytes;
  if (axes_of(d.subject.path) > 1 || p.hash != 0 || bytes % p.line_bytes != 0) return {};
  const std::uint32_t sets = p.capacity_bytes / p.line_bytes / p.ways;
  const std::uint32_t lines = sets / std::gcd(sets, bytes / p.line_bytes) * p.ways;
  return {1.0 * lines, std::max(1.0, 0.02 * lines)};
}

/// The hash of `e` if, within the bits tried, it parts the lines as the model's does.
Truth true_hash(const Estimate& e, const std::vector<Coord>& hash) {
  if (e.status != Status::ok) return {"a hash"};
  const Coord within = std::get<Coord>(label(e.details, "within"));
  std::vector<std::uint64_t> basis;
  const auto is_new = [&](const Coord& sum) {
    std::uint64_t bits = 0;
    for (std::size_t axis = 0; axis < sum.size(); ++axis)
      bits = (bits * within[axis]) + (sum[axis] % within[axis]);
    for (const std::uint64_t other : basis) bits = std::min(bits, bits ^ other);
    if (bits != 0) basis.push_back(bits);
    return bits != 0;
  };
  const std::vector<std::string> sums = split(std::get<std::string>(e.value), ", ");
  for (const std::string& text : sums) {
    Coord sum{};
    for (const std::string& term : split(text, "^"))
      sum[static_cast<std::size_t>(term[0] - 'x')] |= 1U << std::stoi(term.substr(1));
    is_new(sum);
  }
  return {basis.size() == hash.size() && std::ranges::none_of(hash, is_new) ? e.value
                                                                            : "another hash"};
}

Truth truth_of_design(const Estimate& e, const Draw& d) {
  Chase chase;
  chase.path = d.subject.path;
  chase.texel_bytes = d.subject.texel_bytes;
  const model::Hardware hardware = model::hardware_of(d.cache, chase);
  const DataStore& store = hardware.l1.store;
  if (e.name == "l1.sets") return {1.0 * hardware.l1.sets};
  if (e.name == "l1.set_hash" && d.cache.hash != 0) return true_hash(e, hardware.hash);
  if (e.name == "l1.banks") return {1.0 * static_cast<double>(store.starts.size())};
  if (e.name == "l1.reclaim")
    return {number_in(label(e.details, "burst")) == store.burst && store.room > 0 ? "hand"
                                                                                  : "another"};
  return e.name == "l2.far_latency" ? Truth{"none"} : Truth{};
}

Truth truth_of(const Estimate& e, const Draw& d) {
  const ModelParameters& p = d.cache;
  const double capacity = p.capacity_bytes;
  const bool plain_cycle =
      d.stride == 0 && axes_of(d.subject.path) == 1 && p.policy != Policy::random && p.hash == 0;
  if (e.name == "l1.capacity") return true_capacity(e, p);
  // Each line too many makes all the lines of one set miss.
  if (e.name == "l1.half_miss" && plain_cycle)
    return {capacity * (1 + (1 / ((2.0 * p.ways) + 1))), p.line_bytes + (0.02 * capacity)};
  if (e.name == "l1.sparse_capacity") return true_sparse_capacity(d);
  if (e.name == "l1.sector")
    return {halved_to(true_line(d), p.sector_bytes, d.subject.texel_bytes)};
  if (e.name == "l1.line") return {true_line(d)};
  if (e.name == "l1.ways") return {1.0 * p.ways};
  // With two ways, a tree is LRU.
  const Policy policy = p.ways == 2 && p.policy == Policy::plru ? Policy::lru : p.policy;
  if (e.name == "l1.policy") return {p.ways == 1 ? "none" : name_of(policy)};
  if (e.name == "l1.latency") return true_latency(p, p.hit_cycles);
  if (e.name == "l2.latency") return true_far_latency(e, p, Level::l2);
  if (e.name == "dram.latency") return true_far_latency(e, p, Level::dram);
  if (e.name.starts_with("tlb.")) return truth_of_tlb(e, p);
  if (e.name == "l2.capacity") return {1.0 * p.l2_bytes, 0.01 * p.l2_bytes};
  return truth_of_design(e, d);
}

/// How far `truth` lies outside the interval of `e`; infinite for a shape or a name that differs.
double distance(const Estimate& e, const Value& truth) {
  if (!std::holds_alternative<double>(truth)) return e.value == truth ? 0 : HUGE_VAL;
  const double above = e.high == Value{} ? 0 : number_in(truth) - high_of(e);
  return std::max({0.0, above, low_of(e) - number_in(truth)});
}

void score_draw(const Draw& d, Range range, Score& score) {
  const std::unique_ptr<Device> device = open_model(d.cache);
  Recording recording;
  recording.source = device->source();
  Campaign campaign{*device, recording};
  const Axes axes = on({d.subject.path}, {d.subject.texel_bytes});
  if (d.stride != 0) {
    find_probe("size")->study.run(campaign, axes.with(setting::stride, {d.stride}));
  } else {
    find_probe(axes_of(d.subject.path) == 1 || d.cache.hash != 0 ? "replacement" : "size")
        ->study.run(campaign, axes);
    if (range == Range::whole || range == Range::mixed)
      find_probe("hierarchy")->study.run(campaign, axes);
    if (range == Range::mixed && (is_linear(d.subject.path) || d.subject.path == Path::array2d))
      find_probe("tlb")->study.run(campaign, axes);
  }
  const std::size_t faults = score.faults.size();
  for (const Estimate& e : analyze(recording).estimates) {
    const Truth truth = truth_of(e, d);
    if (truth.value == Value{}) continue;
    Tally& tally = score.by_name[e.name];
    ++tally.estimates;
    if (e.value == Value{}) {
      ++score.excuses[e.name + ": " + e.reason.substr(0, 60)];
      continue;
    }
    ++tally.answered;
    if (e.status == Status::ok) ++tally.ok;
    const double off = distance(e, truth.value);
    if (off == 0) ++tally.covered;
    // A wide interval does not excuse an `ok` value that is a tenth off.
    const double error = std::abs(number_in(e.value) - number_in(truth.value));
    if (off <= truth.slack &&
        (e.status != Status::ok || error <= truth.slack + (0.1 * number_in(truth.value))))
      continue;
    ++tally.wrong;
    score.faults.push_back(e.name + " is " + name_of(e.status) + " " + value_text(e.value) + " (" +
                           value_text(e.low) + " to " + value_text(e.high) + "), not " +
                           value_text(truth.value) + ": --path " + name_of(d.subject.path) +
                           " --texel-bytes " + std::to_string(d.subject.texel_bytes) +
                           (d.stride == 0 ? "" : " --stride " + std::to_string(d.stride)) +
                           " --device model:" + format_model(d.cache));
  }
  ++score.draws;
  if (score.faults.size() > faults) ++score.draws_with_a_wrong_answer;
}

}  // namespace

Score run_trials(int draws, std::uint64_t seed, Range range) {
  Random random{seed};
  Score score;
  for (int i = 0; i < draws; ++i) {
    Draw (*const draw)(Random&) = std::array{draw_usual, draw_any, draw_hashed, draw_mixed}.at(
        static_cast<std::size_t>(range));
    const Draw d = draw(random);
    try {
      score_draw(d, range, score);
    } catch (const InputError& error) {
      score.faults.push_back(std::string{"refused: "} + error.what() +
                             ": model:" + format_model(d.cache));
    }
  }
  return score;
}

}  // namespace texprobe::testing
