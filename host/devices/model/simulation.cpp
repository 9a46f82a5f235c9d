#include "host/devices/model/simulation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "analysis/bins.hpp"
#include "probes/core/experiment/listing.hpp"

namespace texprobe::model {
namespace {

/// The model's timer is not free either, so that tests notice if its cost is not removed.
constexpr double timer_cycles = 6;

/// What a timer sees of a fetch if it does not wait for the value.
constexpr double issue_cycles = 8;

/// An outlier is held up by as much as this many misses.
constexpr double outlier_misses = 10;

/// The model is periodic, so a window needs only a few fetches by each warp, and this many in all.
constexpr std::uint32_t least_window_rounds = 3;
constexpr std::uint32_t least_window_fetches = 128;

/// One SM's L1, and the L2 behind it.
class Caches {
 public:
  Caches(const Hardware& h, const Chase& e, const Coord& extent, std::uint64_t seed)
      : layout{h, extent},
        l2{h, e.texel_bytes},
        line_shift{static_cast<std::uint32_t>(std::countr_zero(volume(h.line) / volume(h.sector)))},
        h_{&h},
        l1s_(h.l1s, Cache{h.l1, seed}),
        misses_(h.l1.sets),
        skips_l1_{h.global_skips_l1 && e.path == Path::global} {}

  /// The level that serves `sector`, which holds `texel`, to `warp`.
  Level fetch(const Coord& texel, std::uint64_t sector, std::size_t warp) {
    if (!skips_l1_ && touch(texel, sector, warp)) return Level::l1;
    return l2.access(sector) ? Level::l2 : Level::dram;
  }

  /// Reads `bytes` of 4-byte texels that lie beyond every image.
  void intrude(std::uint32_t bytes) {
    const std::uint64_t beyond = std::uint64_t{1} << (31 + line_shift);
    for (std::uint32_t i = 0; i < bytes / link_bytes / h_->sector[0]; ++i)
      touch({i * h_->sector[0], 0, 0}, beyond + i, 0);
  }

  void wipe() {
    for (Cache& l1 : l1s_) l1.clear();
  }

  void forget_misses() { std::ranges::fill(misses_, 0); }

  [[nodiscard]] Picture picture() const {
    Picture picture{h_->l1.ways, 1U << line_shift, {}};
    for (std::uint32_t set = 0; set < h_->l1.sets; ++set)
      picture.sets.push_back({l1s_.front().tags().sectors_in(set), misses_[set]});
    return picture;
  }

  Layout layout;
  L2 l2;
  std::uint32_t line_shift;

 private:
  bool touch(const Coord& texel, std::uint64_t sector, std::size_t warp) {
    const auto line = static_cast<std::uint32_t>(sector >> line_shift);
    const std::uint32_t set = h_->hash.empty() ? line % h_->l1.sets : hash_of(h_->hash, texel);
    const bool hit = l1s_[l1s_.size() == 1 ? 0 : warp % l1s_.size()].access(
        set, line, static_cast<std::uint32_t>(sector & ((1U << line_shift) - 1)));
    if (!hit) ++misses_[set];
    return hit;
  }

  const Hardware* h_;
  std::vector<Cache> l1s_;
  std::vector<std::uint32_t> misses_;
  bool skips_l1_;
};

double cycles_from(Level level, const Hardware& h) {
  return h.cycles[static_cast<std::size_t>(level)];
}

/// What the timer reads for a fetch that took `latency`.
std::uint32_t reading_of(double latency, const Hardware& h, Random& random) {
  double cycles = latency + timer_cycles;
  if (random.uniform() < h.outliers)
    cycles += random.uniform() * outlier_misses * cycles_from(Level::l2, h);
  return static_cast<std::uint32_t>(std::lround(cycles));
}

Coord extent_of(const Route& route) {
  const auto along = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(route.extent(axis));
  };
  return {along(0), along(1), along(2)};
}

/// Warps take turns at one pipe, and each waits for its fetch before it issues the next.
class Sm {
 public:
  Sm(const Hardware& h, const Chase& e, std::uint64_t seed)
      : h_{&h},
        route_{e},
        caches_{h, e, extent_of(route_), seed},
        random_{seed + 1},
        sector_bytes_{static_cast<double>(volume(h.sector) * e.texel_bytes)},
        ready_at_(e.warps) {
    for (std::uint32_t warp = 0; warp < e.warps; ++warp)
      positions_.push_back(route_.start(warp, e.warps) * route_.pieces());
    if (e.level != Level::dram) caches_.l2.warm(e, route_, caches_.layout);
    // Warming L2 leaves the last pages of the chain in the TLB.
    const std::uint32_t last = std::min(route_.length(), 8 * (h.tlb_bytes / page_bytes));
    for (std::uint32_t i = route_.length() - last; i < route_.length(); ++i)
      translation_cycles(route_.at(i));
  }

  /// Makes `warp`'s next fetch, and returns how long the warp waited for it.
  double fetch(std::size_t warp) {
    const std::uint32_t pieces = route_.pieces();
    const Coord first =
        route_.piece(route_.at(positions_[warp] / pieces), positions_[warp] % pieces);
    positions_[warp] = (positions_[warp] + 1) % (route_.length() * pieces);
    const auto [service, latency] = h_->banked ? bank_cost(first) : cache_cost(first, warp);
    const double issued_at = ready_at_[warp];
    pipe_free_at_ = std::max(pipe_free_at_, issued_at) + service;
    ready_at_[warp] =
        pipe_free_at_ - 1 + std::max(1.0, latency + (h_->noise_cycles * random_.bell()));
    return ready_at_[warp] - issued_at;
  }

  /// What the timer reads for `warp`'s next fetch.
  std::uint32_t timed_fetch(std::size_t warp, bool broken_timer) {
    const double latency = fetch(warp);
    return reading_of(broken_timer ? issue_cycles : latency, *h_, random_);
  }

  /// Every warp fetches `count` times. Returns the time at which the pipe has taken them all.
  double run_rounds(std::uint32_t count) {
    for (std::uint32_t round = 0; round < count; ++round)
      for (std::size_t warp = 0; warp < positions_.size(); ++warp) fetch(warp);
    return pipe_free_at_;
  }

  Caches& caches() { return caches_; }

  /// Wipes the cache in the share of experiments that `interrupts` names, and says whether it did.
  bool interrupted() {
    if (random_.uniform() >= h_->interrupts) return false;
    caches_.wipe();
    return true;
  }

 private:
  // Each of these gives a fetch's time in the pipe, and its time after it.

  /// A bank gives one word in each cycle.
  [[nodiscard]] std::pair<double, double> bank_cost(const Coord& first) const {
    std::array<std::uint32_t, warp_lanes> words{};
    std::uint32_t previous = UINT32_MAX;
    for (std::uint32_t lane = 0; lane < route_.lanes(); ++lane) {
      const std::uint32_t word = route_.for_lane(first, lane)[0];
      if (std::exchange(previous, word) != word) ++words[word % words.size()];
    }
    return {std::ranges::max(words), cycles_from(Level::l1, *h_)};
  }

  std::pair<double, double> cache_cost(const Coord& first, std::size_t warp) {
    LaneSet missing = 0;
    double from_dram = 0;
    Level slowest = Level::l1;
    std::uint64_t previous = UINT64_MAX;
    for (std::uint32_t lane = 0; lane < route_.lanes(); ++lane) {
      const Coord& texel = placing_[lane].texel = route_.for_lane(first, lane);
      const std::uint64_t sector = caches_.layout.sector_of(texel);
      if (std::exchange(previous, sector) == sector) continue;
      const Level level = caches_.fetch(texel, sector, warp);
      if (level != Level::l1) missing |= 1U << lane;
      if (level == Level::dram) ++from_dram;
      slowest = std::max(slowest, level);
    }
    const double latency =
        cycles_from(slowest, *h_) + (slowest == Level::l1 ? 0 : translation_cycles(first));
    if (route_.lanes() == 1) return {1, latency};
    const WarpHardware& w = h_->warp;
    const double service = cost_of(missing, from_dram);
    const double busy = std::max(service, w.chain_floor);
    return {busy, latency + w.wait_cycles + (w.wait_per_cycle * (service - 1)) - (busy - 1)};
  }

  /// The TLB is fully associative, and its least recently used page makes room.
  double translation_cycles(const Coord& texel) {
    if (h_->tlb_bytes == 0) return 0;
    const auto page = static_cast<std::uint64_t>(
        static_cast<double>(caches_.layout.sector_of(texel)) * sector_bytes_ / page_bytes);
    const bool known = std::erase(pages_, page) > 0;
    if (pages_.size() == h_->tlb_bytes / page_bytes) pages_.erase(pages_.begin());
    pages_.push_back(page);
    return known ? 0 : h_->penalty_cycles;
  }

  [[nodiscard]] double cost_of(LaneSet missing, double from_dram) const {
    const WarpHardware& w = h_->warp;
    if (missing == 0) return hit_cost(w.rule, placing_);
    Demand demand = demand_of(w.rule, w.sector, placing_, missing);
    demand.sectors += (w.dram_sectors - 1) * from_dram;
    return miss_cost(w.misses, demand);
  }

  const Hardware* h_;
  Route route_;
  Caches caches_;
  Random random_;
  double sector_bytes_;
  Placing placing_{};
  /// Counted in fetches, of which a link may take several.
  std::vector<std::uint32_t> positions_;
  std::vector<double> ready_at_;
  std::vector<std::uint64_t> pages_;
  double pipe_free_at_ = 0;
};

void follow_list(const Hardware& h, const Chase& e, std::uint64_t seed, Measurement& measurement) {
  Caches caches{h, e, listed_extent(e), seed};
  Random random{seed + 1};
  std::vector<std::uint32_t> cycles = fetches_of(e);
  const bool interrupted = random.uniform() < h.interrupts;
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    if (interrupted && i == cycles.size() / 2) caches.wipe();
    const Coord texel = texel_of(e, cycles[i]);
    const double latency = cycles_from(caches.fetch(texel, caches.layout.sector_of(texel), 0), h);
    cycles[i] = reading_of(std::max(1.0, latency + (h.noise_cycles * random.bell())), h, random);
  }
  if (interrupted) measurement.stall_cycles = interrupt_cycles;
  keep_times(e, cycles, measurement);
}

void time_fetches(Sm& sm, const Chase& e, Measurement& measurement) {
  if (e.keep == Keep::ordered) {
    for (std::uint32_t i = 0; i < e.timed_fetches; ++i)
      measurement.samples.push_back(sm.timed_fetch(0, e.broken_timer));
    return;
  }
  std::vector<std::array<std::uint32_t, bin_count>> counts(e.keep == Keep::pooled ? 1 : e.warps);
  for (std::uint32_t i = 0; i < e.timed_fetches; ++i)
    for (std::size_t warp = 0; warp < e.warps; ++warp)
      ++counts[warp % counts.size()][bin_of(sm.timed_fetch(warp, e.broken_timer))];
  for (const auto& bins : counts) {
    Histogram& histogram = measurement.histograms.emplace_back();
    for (std::uint32_t bin = 0; bin < bins.size(); ++bin)
      if (bins[bin] != 0) histogram[cycles_of_bin(bin)] = bins[bin];
  }
}

}  // namespace

Picture picture_after(const Hardware& hardware, const Chase& e) {
  Sm sm{hardware, e, e.seed};
  sm.run_rounds(e.warm_fetches);
  sm.caches().forget_misses();
  sm.run_rounds(e.timed_fetches);
  return sm.caches().picture();
}

Measurement simulate(const Hardware& hardware, const Chase& experiment, std::uint64_t seed) {
  Measurement measurement;
  measurement.timer_cycles = timer_cycles;
  measurement.resident_warps = experiment.warps;
  measurement.assumed = hardware.assumed;
  measurement.assumed_sets = hardware.assumed_sets;
  if (experiment.spread > 0) {
    const std::string& lack = hardware.warp.lacks.at(experiment.level == Level::l1 ? 0 : 1);
    if (!lack.empty()) return {.histograms = {}, .samples = {}, .unanswered = lack};
  }
  if (is_listed(experiment)) {
    follow_list(hardware, experiment, seed, measurement);
    return measurement;
  }
  Sm sm{hardware, experiment, seed};

  sm.run_rounds(experiment.warm_fetches * Route{experiment}.pieces());
  if (!hardware.global_skips_l1 || experiment.rival != Path::global)
    sm.caches().intrude(experiment.rival_bytes);
  if (sm.interrupted()) measurement.stall_cycles = interrupt_cycles;
  if (experiment.window_cycles != 0) {
    const std::uint32_t rounds =
        std::max(least_window_rounds, least_window_fetches / experiment.warps);
    const double start = sm.run_rounds(2);
    measurement.window_cycles =
        static_cast<std::uint32_t>(std::lround(sm.run_rounds(rounds) - start));
    measurement.window_fetches = rounds * experiment.warps;
  }
  time_fetches(sm, experiment, measurement);
  return measurement;
}

}  // namespace texprobe::model
