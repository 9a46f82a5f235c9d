#pragma once

#include "analysis/cache/cache.hpp"
#include "analysis/cache/policy_fit.hpp"
#include "probes/sets/sets.hpp"

/// The whole design of an L1 as it was found: sets, policy and data store.
namespace texprobe::replacement {

inline constexpr Sweep replacement_sweep{"replacement"};
inline constexpr Sweep policy_sweep{"policy"};
inline constexpr Sweep data_store_sweep{"data_store"};
inline constexpr Sweep hand_sweep{"hand"};
inline constexpr Sweep reclaim_sweep{"reclaim"};

inline constexpr KeyedQuantity l1_policy{"l1.policy", ""};
inline constexpr KeyedQuantity l1_banks{"l1.banks", "banks"};
inline constexpr KeyedQuantity l1_reclaim{"l1.reclaim", ""};

/// Finds the sets, the policy and the data store, as far as each can be found.
void measure(Campaign& campaign, const Subject& subject);

/// Of those, the data store. `map` must have a hash, and `lines` fill L1.
void measure_data_store(Campaign& campaign, const sets::SetMap& map, std::uint32_t lines);

/// From the runs of `policy_sweep`, which draw their fetches from one set.
FoundPolicy find_policy(const IndexedRecording& recording, const Subject& subject,
                        const sets::FoundSets& sets);

/// What the run of `hand_sweep` that overfills one bank shows, and then the one that overfills
/// all. It has no `room` if the first shows no hand, and no `starts` without the second.
DataStore hands_in(const IndexedRecording& recording, const Subject& subject,
                   const sets::SetMap& map);

struct FoundCache {
  sets::FoundSets sets;
  FoundPolicy policy;
  Estimate banks;
  Estimate reclaim;
  /// If the sets and the policy are known, and the data store is known or has room for every tag.
  std::optional<CacheDesign> design;
  /// What `banks` describes, if that is `ok`.
  DataStore store{};
};

/// Nothing if the recording has no runs of `policy_sweep`.
std::optional<FoundCache> find_cache(const IndexedRecording& recording, const Subject& subject);

/// The share of `texels` after the first `warm` that `cache`, which has a design, would miss beside
/// `carveout_bytes`.
double predicted_miss_share(const FoundCache& cache, const Coord& sector,
                            std::span<const Coord> texels, std::size_t warm,
                            std::uint32_t carveout_bytes);

/// The same for each lap of the size sweep that has the stride and the carve-out of the search for
/// sets, by the position of its run. Nothing unless the whole design of the cache was found.
std::map<std::size_t, double> predicted_ramp(const IndexedRecording& recording,
                                             const Subject& subject);

}  // namespace texprobe::replacement
