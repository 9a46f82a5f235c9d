#pragma once

#include <optional>
#include <vector>

#include "analysis/cache/span.hpp"
#include "analysis/random.hpp"
#include "probes/core/probe.hpp"

/// The sets of the tag store, as laps over lists of lines show them. A place of these lists is a
/// line, and each side of their image is a power of two, so a line's number is its coordinates'
/// bits.
namespace texprobe::sets {

inline constexpr Sweep set_search_sweep{"set_search"};
inline constexpr Sweep set_bits_sweep{"set_bits"};
inline constexpr Sweep set_check_sweep{"set_check"};

inline constexpr KeyedQuantity l1_sets{"l1.sets", "sets"};
inline constexpr KeyedQuantity l1_set_hash{"l1.set_hash", ""};
inline constexpr KeyedQuantity l1_ways{"l1.ways", "ways"};

/// A set that is overfull misses at least once in every lap, whatever its policy.
enum class Conflict : std::uint8_t { none, certain, unclear };

Conflict conflict_in(const Run& run, const StrayShare& strays);

/// The lines of `run` that missed at least `times` after their first fetch, in their order.
Lines repeat_misses(const Run& run, std::uint32_t times);

/// A run of `set_bits_sweep` laps candidates that all lie in different sets, and then several
/// times over the `ways` lines of one full set.
struct Intrusion {
  bool clear = false;
  /// The candidate that belongs to that set.
  std::optional<std::uint32_t> line;
};

Intrusion intrusion_in(const Run& run, std::uint32_t ways, const StrayShare& strays);

/// Whether `group`, less one line, is so large a share of L1 that it may be the room in a bank of
/// the data store, and not the ways of a set. `base` has the image and the stride of its lists.
bool could_fill_a_bank(const IndexedRecording& recording, const Chase& base, const Lines& group);

/// False if `group` could fill a bank, unless laps over it in other orders, or over other groups of
/// its size, show that it does not.
bool misses_like_a_set(const IndexedRecording& recording, const Chase& base, const Lines& group);

/// What the runs suggest, which fresh groups have yet to bear out.
struct SetMap {
  /// Its image and stride, for further lists.
  Chase base;
  /// The fewest lines that evict each other. Empty if none were found.
  Lines group;
  /// Without a `group`: whether some lines did evict each other, but perhaps only from a bank.
  bool found_a_bank = false;
  /// Line n belongs to set n % `modulus`, or without one as `differences` say.
  std::uint32_t modulus = 0;
  /// Those between lines of one set.
  std::optional<Span> differences;
  /// With those: for each bit of a set's number, the bits of a line's that it sums.
  std::vector<std::uint32_t> sums;

  [[nodiscard]] std::uint32_t ways() const { return static_cast<std::uint32_t>(group.size()) - 1; }
  [[nodiscard]] bool places_lines() const { return modulus != 0 || differences; }
  [[nodiscard]] std::uint32_t sets() const { return modulus != 0 ? modulus : 1U << sums.size(); }
  [[nodiscard]] std::uint32_t set_of(std::uint32_t line) const;
  /// Equal for the lines of one set, and itself a line of it.
  [[nodiscard]] std::uint32_t label_of(std::uint32_t line) const {
    return modulus != 0 ? line % modulus : differences->reduced(line);
  }
};

SetMap map_of_sets(const IndexedRecording& recording, const Subject& subject);

/// The groups that must be predicted to conflict, before a map counts as found.
inline constexpr std::uint32_t fresh_groups = 12;

struct FoundSets {
  Estimate sets;
  Estimate ways;
  Estimate hash;
  SetMap map;
};

/// Nothing if the recording has no search for sets.
std::optional<FoundSets> find_sets(const IndexedRecording& recording, const Subject& subject);

/// The runs of `sweep` that follow a list like that of `base`.
Runs lists_in(const IndexedRecording& recording, const Subject& subject, Sweep sweep,
              const Chase& base);

/// The lines of a list, each as often as it is listed or taken.
Lines lap_of(const Run& run);

/// What the search for sets has found, as far as fresh groups bore it out.
SetMap measure(Campaign& campaign, const Subject& subject);

/// `count` lines of the set of `line`, drawn at random. `map` must place lines.
Lines set_mates(const SetMap& map, std::uint32_t line, std::uint32_t count, Random& random);

/// The `Estimator::obstacle` of whatever rests on the sets: a twin may only have guessed them.
std::string guessed_sets(const IndexedRecording& recording, const Subject& subject);

}  // namespace texprobe::sets
