#include "host/devices/twin/twin_device.hpp"

#include <algorithm>
#include <bit>

#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/listing.hpp"
#include "probes/core/probe.hpp"
#include "probes/replacement/replacement.hpp"
#include "probes/sets/sets.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe {
namespace twin {
namespace {

/// What a recording found of one subject's sets, and of its data store.
struct FoundDesign {
  sets::SetMap map;
  DataStore store;
};

using Designs = std::map<Subject, FoundDesign>;

Subject subject_behind(const Estimate& e) { return {key::path.of(e), key::texel_bytes.of(e)}; }

/// The hash of `map`, for lines of `line` texels in place of its own.
std::vector<Coord> hash_of(const sets::SetMap& map, const Coord& line) {
  std::vector<Coord> hash;
  for (const std::uint32_t sum : map.sums) {
    Coord& bits = hash.emplace_back(texel_of(map.base, sum));
    for (std::size_t axis = 0; axis < bits.size(); ++axis)
      bits[axis] = bits[axis] / map.base.stride[axis] * line[axis];
  }
  return hash;
}

/// Builds the hardware for one chase, and notes each finding that it has to do without.
class Builder {
 public:
  Builder(const Estimates& known, const Designs& designs, const Chase& e)
      : known_{&known}, designs_{&designs}, e_{e}, h_{model::hardware_of({}, e)} {}

  model::Hardware build(std::uint32_t carveout_bytes, const WarpCosts& costs) {
    h_.noise_cycles = 1;
    if (!goes_through_l1(e_.path)) return table();
    take_shapes();
    take_times(costs);
    const std::uint32_t lines = lines_beside(carveout_bytes);
    take_tags(lines);
    take_store(lines, carveout_bytes);
    h_.assumed = joined(assumed_, {}, "; ");
    return h_;
  }

 private:
  [[nodiscard]] const Estimate* find(std::string_view name, const Subject& subject,
                                     Labels given = {}) const {
    append(given, {key::path(subject.path), key::texel_bytes(subject.texel_bytes)});
    const auto found =
        std::ranges::find_if(*known_, [&](const Estimate& e) { return matches(e, name, given); });
    return found == known_->end() ? nullptr : &*found;
  }

  /// The finding on this subject, or else on its path's 4-byte texels, or if `anywhere` on any.
  const Estimate* nearest(std::string_view name, bool anywhere = false) {
    if (const Estimate* const own = find(name, subject_of(e_))) return own;
    if (const Estimate* const usual = find(name, {e_.path, link_bytes})) {
      find_or_add(assumed_, "the findings for 4-byte texels where it lacks others");
      return usual;
    }
    const auto other = std::ranges::find_if(*known_, [&](const Estimate& e) {
      return e.name == name && goes_through_l1(key::path.of(e));
    });
    if (!anywhere || other == known_->end()) return nullptr;
    // All paths read through one L2.
    if (name != quantity::l2_capacity.name)
      assumed_.push_back("the " + std::string{name} + " of " + name_of(key::path.of(*other)));
    return &*other;
  }

  double number(std::string_view name, double usual) {
    const Estimate* const found = nearest(name, true);
    if (found == nullptr) assumed_.push_back("the model's " + std::string{name});
    return found == nullptr ? usual : number_in(found->value);
  }

  /// Other paths say nothing of constant or shared memory.
  model::Hardware table() {
    const auto own = [&](std::string_view name) {
      const Estimate* const found = find(name, subject_of(e_));
      if (found == nullptr) assumed_.push_back("the model's " + std::string{name});
      return found == nullptr ? std::nullopt : std::optional{number_in(found->value)};
    };
    h_.cycles[0] = own(quantity::l1_latency).value_or(h_.cycles[0]);
    if (has_own_caches(e_.path)) {
      take_shapes();
      h_.cycles[1] = own(quantity::l2_latency).value_or(h_.cycles[1]);
      if (const auto bytes = own(quantity::l1_capacity))
        h_.l1.sets = static_cast<std::uint32_t>(std::max(1.0, *bytes / line_bytes() / h_.l1.ways));
      assumed_.emplace_back("4 ways and LRU");
    }
    h_.assumed = joined(assumed_, {}, "; ");
    return h_;
  }

  void take_shapes() {
    const Estimate* const line = find(quantity::l1_line, subject_of(e_));
    const Estimate* const sector = find(quantity::l1_sector, subject_of(e_));
    if (line == nullptr || sector == nullptr ||
        volume(std::get<Coord>(line->value)) > 32 * volume(std::get<Coord>(sector->value))) {
      assumed_.emplace_back("the model's line and sector");
      return;
    }
    h_.line = std::get<Coord>(line->value);
    h_.sector = std::get<Coord>(sector->value);
    h_.tiled = h_.tiled || h_.line[1] > 1;
  }

  void take_times(const WarpCosts& costs) {
    h_.cycles = {number(quantity::l1_latency, h_.cycles[0]),
                 number(quantity::l2_latency, h_.cycles[1]),
                 number(quantity::dram_latency, h_.cycles[2])};
    h_.l2_bytes = static_cast<std::uint64_t>(
        std::max<double>(mib, number(quantity::l2_capacity, static_cast<double>(h_.l2_bytes))));
    if (e_.spread == 0) return;
    h_.warp = costs.of_chains(subject_of(e_), h_.cycles[0]);
    assumed_.push_back(h_.warp.assumed);
  }

  [[nodiscard]] double line_bytes() const {
    return static_cast<double>(volume(h_.line) * e_.texel_bytes);
  }

  /// A carve-out takes its own size from L1.
  static double lost_since(const Estimate* capacity, std::uint32_t carveout_bytes) {
    return capacity == nullptr ? 0 : 1.0 * carveout_bytes - key::carveout.of(*capacity);
  }

  std::uint32_t lines_beside(std::uint32_t carveout_bytes) {
    const Estimate* capacity =
        find(quantity::l1_capacity, subject_of(e_), {key::carveout(carveout_bytes)});
    if (capacity == nullptr) capacity = nearest(quantity::l1_capacity, true);
    if (capacity == nullptr) assumed_.emplace_back("the model's l1.capacity");
    const double bytes =
        capacity == nullptr ? ModelParameters{}.capacity_bytes : number_in(capacity->value);
    return static_cast<std::uint32_t>(
        std::max(1.0, (bytes - lost_since(capacity, carveout_bytes)) / line_bytes()));
  }

  void take_tags(std::uint32_t lines) {
    const Estimate* const ways = nearest(sets::l1_ways, true);
    const Estimate* const policy = nearest(replacement::l1_policy, true);
    if (ways != nullptr) h_.l1.ways = static_cast<std::uint32_t>(number_in(ways->value));
    if (ways == nullptr) assumed_.emplace_back("4 ways");
    if (policy != nullptr) {
      h_.l1.policy = from_name<Policy>(std::get<std::string>(policy->value));
      h_.l1.age = static_cast<std::uint32_t>(number_in(label(policy->details, "age")));
    }
    if (h_.l1.policy == Policy::plru && !std::has_single_bit(h_.l1.ways))
      h_.l1.policy = Policy::lru;
    if (policy == nullptr && h_.l1.ways > 1) assumed_.emplace_back("LRU");
    h_.l1.sets = std::max(1U, lines / h_.l1.ways);
    const Estimate* const hash = nearest(sets::l1_set_hash);
    if (hash == nullptr) {
      h_.assumed_sets = nearest(sets::l1_sets) == nullptr;
      if (h_.assumed_sets) assumed_.emplace_back("that successive lines go round the sets");
      return;
    }
    const sets::SetMap& map = designs_->at(subject_behind(*hash)).map;
    h_.hash = hash_of(map, h_.line);
    h_.l1.sets = 1U << h_.hash.size();

    for (std::size_t axis = 0; axis < h_.line.size() && is_listed(e_); ++axis) {
      if (listed_extent(e_)[axis] / h_.line[axis] > map.base.image[axis])
        find_or_add(assumed_, "that the hash takes no bits beyond those that were tried");
    }
  }

  void take_store(std::uint32_t lines, std::uint32_t carveout_bytes) {
    if (h_.hash.empty() || lines >= h_.l1.sets * h_.l1.ways) return;
    DataStore& store = h_.l1.store;
    const Estimate* const banks = nearest(replacement::l1_banks);
    const Estimate* const hash = nearest(sets::l1_set_hash);
    if (banks == nullptr || key::texel_bytes.of(*banks) != key::texel_bytes.of(*hash)) {
      assumed_.emplace_back("one bank, whose hand takes the sets in a scattered order");
      store = {.room = lines, .starts = {0}};
      for (std::uint32_t step = h_.l1.sets / 2; step > 0; step /= 2) store.steps.push_back(step);
      return;
    }
    const Subject of = subject_behind(*banks);
    store = designs_->at(of).store;
    if (const Estimate* const reclaim = nearest(replacement::l1_reclaim, true))
      store.burst = static_cast<std::uint32_t>(number_in(label(reclaim->details, "burst")));
    else
      assumed_.emplace_back("a hand that takes one line at a time");
    // A chain leaves a stray line or two in L1, so the store's own count is the more exact.
    const double whole =
        (static_cast<double>(store.starts.size()) * store.room) -
        (lost_since(find(quantity::l1_capacity, of), carveout_bytes) / line_bytes());
    store.room =
        static_cast<std::uint32_t>(std::max(1.0, whole / static_cast<double>(store.starts.size())));
  }

  const Estimates* known_;
  const Designs* designs_;
  Chase e_;
  model::Hardware h_;
  std::vector<std::string> assumed_;
};

}  // namespace
}  // namespace twin

Twin::Twin(const Recording& recording) : seed_{recording.seed} {
  const Source& original = recording.source;
  demand(!recording.runs.empty() && !original.carveouts.empty() && original.sm_count > 0 &&
             original.max_warps > 0 && original.l2_bytes > 0,
         "a twin needs a recording of texprobe's own probes, such as that of `characterize`");
  demand(!original.sealed, "a sealed cache has no findings to make a twin of");
  const IndexedRecording indexed{recording};
  Estimates known = findings_of(indexed).estimates;
  std::erase_if(known, [](const Estimate& e) {
    return e.status != Status::ok ||
           !(e.name.starts_with("l1.") || e.name.starts_with("l2.") ||
             e.name.starts_with("dram.")) ||
           key::stride.is_in(e) || key::walk.is_in(e);
  });
  demand(std::ranges::count(known, quantity::l1_capacity.name, &Estimate::name) > 0,
         "a twin needs a recording that found L1's capacity, such as that of `probe size` or "
         "`characterize`");
  twin::Designs designs;
  for (const Estimate& e : known) {
    if (!matches(e, sets::l1_set_hash)) continue;
    const Subject subject = twin::subject_behind(e);
    const auto cache = replacement::find_cache(indexed, subject);
    designs[subject] = {sets::find_sets(indexed, subject)->map, cache ? cache->store : DataStore{}};
  }
  source_ = {.device = "twin of " + original.device,
             .compute_capability = original.compute_capability,
             .driver = {},
             .toolkit = {},
             .sm_count = original.sm_count,
             .max_warps = original.max_warps,
             .l2_bytes = original.l2_bytes,
             .memory_bytes = original.memory_bytes,
             .carveouts = original.carveouts,
             .twin = true};
  costs_ = std::make_shared<const twin::WarpCosts>(indexed);
  describe_.chase = [known = std::move(known), designs, costs = costs_](
                        const Chase& e, std::uint32_t carveout_bytes) {
    return twin::Builder{known, designs, e}.build(carveout_bytes, *costs);
  };
  describe_.warps = [costs = costs_](const warp::Way& way) { return costs->of(way); };
}

}  // namespace texprobe
