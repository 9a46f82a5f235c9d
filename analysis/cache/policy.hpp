#pragma once

#include <array>
#include <cstdint>

#include "texprobe/detail/names.hpp"

namespace texprobe {

/// Which line of a full set is evicted. `plru` follows a tree of bits. With `aged`, a set's clock
/// advances on each hit, a hit stamps its line with it, and a new line is stamped some ticks
/// earlier.
enum class Policy : std::uint8_t { lru, fifo, random, plru, aged };
constexpr auto names_of(Policy /*tag*/) {
  return named("policy", "lru", "fifo", "random", "plru", "aged");
}

}  // namespace texprobe
