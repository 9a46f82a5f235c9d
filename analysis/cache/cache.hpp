#pragma once

#include <cstdint>
#include <vector>

#include "analysis/cache/tag_store.hpp"

namespace texprobe {

/// A data store with less room than there are tags. Each bank serves its own sets, and has a hand
/// that goes round them and takes each one's victim.
struct DataStore {
  /// The lines that a bank holds at rest; 0 if every tag has room.
  std::uint32_t room = 0;
  /// For each bank, the set at which its hand starts.
  std::vector<std::uint32_t> starts{};
  /// After i moves, a hand has flipped `steps[k]` in the set's number for each bit k of i.
  std::vector<std::uint32_t> steps{};
  /// A bank takes one line too many. Its next hit then frees one line, or its next miss this many.
  std::uint32_t burst = 1;
};

struct CacheDesign {
  std::uint32_t sets = 1;
  std::uint32_t ways = 1;
  Policy policy = Policy::lru;
  std::uint32_t age = 0;
  DataStore store{};
};

/// An L1: tags, and a data store that may take lines from them.
class Cache {
 public:
  Cache(const CacheDesign& design, std::uint64_t seed);

  /// Whether `sector` of `line`, which belongs to `set`, was present. Afterwards it is.
  bool access(std::uint32_t set, std::uint32_t line, std::uint32_t sector);

  void clear();

  [[nodiscard]] const TagStore& tags() const { return tags_; }

 private:
  struct Bank {
    /// Their number is a power of two.
    std::vector<std::uint32_t> sets;
    std::size_t hand = 0;
    std::uint32_t lines = 0;
  };

  /// Takes the victim of the next set that has one, unless that is `line`, which is in use.
  void reclaim(Bank& bank, std::uint32_t line);

  TagStore tags_;
  std::uint32_t room_;
  std::uint32_t burst_;
  std::vector<Bank> banks_;
  std::vector<std::uint32_t> bank_of_set_;
};

}  // namespace texprobe
