#include "analysis/cache/cache.hpp"

namespace texprobe {

Cache::Cache(const CacheDesign& design, std::uint64_t seed)
    : tags_{design.sets, design.ways, design.policy, seed, design.age},
      room_{design.store.room},
      burst_{design.store.burst} {
  if (room_ == 0) return;
  bank_of_set_.resize(design.sets);
  for (const std::uint32_t start : design.store.starts) {
    std::vector sets{start};
    for (const std::uint32_t step : design.store.steps)
      for (std::size_t i = 0, count = sets.size(); i < count; ++i) sets.push_back(sets[i] ^ step);
    for (const std::uint32_t set : sets)
      bank_of_set_[set] = static_cast<std::uint32_t>(banks_.size());
    banks_.push_back({std::move(sets)});
  }
}

bool Cache::access(std::uint32_t set, std::uint32_t line, std::uint32_t sector) {
  if (room_ == 0) return tags_.access(set, line, sector);
  Bank& bank = banks_[bank_of_set_[set]];
  const auto needs_room = [&] { return !tags_.is_full(set) && !tags_.holds(set, line); };
  if (bank.lines > room_) {
    for (std::uint32_t left = needs_room() ? burst_ : 1; left > 0 && bank.lines > 0; --left)
      reclaim(bank, line);
  }
  if (needs_room()) ++bank.lines;
  return tags_.access(set, line, sector);
}

void Cache::clear() {
  tags_.clear();
  for (Bank& bank : banks_) bank.lines = 0;
}

void Cache::reclaim(Bank& bank, std::uint32_t line) {
  for (;;) {
    const std::uint32_t set = bank.sets[bank.hand++ & (bank.sets.size() - 1)];
    std::uint32_t* const victim = tags_.victim_of(set);
    if (victim == nullptr) continue;
    if (*victim == line) return;
    *victim = TagStore::no_line;
    --bank.lines;
    return;
  }
}

}  // namespace texprobe
