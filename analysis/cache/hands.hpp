#pragma once

#include <cstdint>
#include <optional>
#include <vector>

/// The order in which a hand reclaims a bank's lines, from the sets of successive misses.
namespace texprobe {

using Sets = std::vector<std::uint32_t>;

/// The `DataStore::steps` of the hand that visits the `sets` which missed; nothing if none does.
std::optional<Sets> steps_of(const Sets& sets);

/// One round of a hand that starts at set 0.
struct Turns {
  /// The set of each turn. Their number is a power of two.
  Sets order;
  /// The turn of each set, up to the highest that has one.
  std::vector<std::optional<std::uint32_t>> of_set;
};

Turns turns_of(const Sets& steps);

/// The set at which that hand started.
std::uint32_t start_of(const Sets& sets, const Turns& turns);

}  // namespace texprobe
