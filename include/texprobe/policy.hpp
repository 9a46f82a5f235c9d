#pragma once

#include <array>
#include <cstdint>

#include "texprobe/names.hpp"

namespace texprobe {

/// Which line of a full set is evicted.
enum class Policy : std::uint8_t { lru, fifo, random };

template <>
struct Names<Policy> {
  static constexpr auto noun = "policy";
  static constexpr std::array values{"lru", "fifo", "random"};
};

}  // namespace texprobe
