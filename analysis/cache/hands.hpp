#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

/// The order in which a hand reclaims a bank's lines, from the sets of successive misses.
namespace texprobe {

using Sets = std::vector<std::uint32_t>;

/// The `DataStore::steps` of the hand that visits the `sets` which missed; nothing if none does.
std::optional<Sets> steps_of(const Sets& sets);

/// The turn of each set in one round of a hand that starts at set 0.
using Turns = std::unordered_map<std::uint32_t, std::uint32_t>;
Turns turns_of(const Sets& steps);

/// The set at which that hand started.
std::uint32_t start_of(const Sets& sets, const Turns& turns);

}  // namespace texprobe
