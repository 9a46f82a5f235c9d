#include "host/devices/model/simulation.hpp"

#include <algorithm>

namespace texprobe::model {

L2::L2(const Hardware& hardware, std::uint32_t texel_bytes)
    : sectors_in_line_{volume(hardware.line) / volume(hardware.sector)},
      line_bytes_{volume(hardware.line) * texel_bytes},
      capacity_{static_cast<std::int64_t>(hardware.l2_bytes / line_bytes_)} {}

void L2::warm(const Chase& e, const Route& route, const Layout& layout) {
  const bool pairs_share = e.partner != Coord{} && layout.sector_of(e.partner) < sectors_in_line_;
  const std::uint64_t texels =
      std::uint64_t{route.length()} * route.lanes() * route.pieces() / (pairs_share ? 2 : 1);
  holds_all_ = std::min(e.footprint_bytes, texels * line_bytes_) <=
               static_cast<std::uint64_t>(capacity_) * line_bytes_;
  // A lone walker over more lines than fit has evicted each before it comes round to it. The few
  // that two of its places share are not worth reading millions of others for.
  const bool lone = e.spread == 0 && e.warps == 1;
  if (holds_all_ || lone) return;
  // What was read last is the youngest, so the chain is read backwards until L2 is full.
  for (std::uint32_t fetch = route.length() * route.pieces(); fetch-- > 0;) {
    const Coord first = route.piece(route.at(fetch / route.pieces()), fetch % route.pieces());
    for (std::uint32_t lane = 0; lane < route.lanes(); ++lane) {
      const std::uint64_t sector = layout.sector_of(route.for_lane(first, lane));
      const auto [line, is_new] =
          lines_.try_emplace(sector / sectors_in_line_, Line{-std::ssize(lines_), 0});
      line->second.sectors |= 1U << (sector % sectors_in_line_);
      if (is_new && std::ssize(lines_) == capacity_) return;
    }
  }
}

bool L2::access(std::uint64_t sector) {
  if (holds_all_) return true;
  const auto [entry, is_new] = lines_.try_emplace(sector / sectors_in_line_);
  Line& line = entry->second;
  if (is_new || arrivals_ - line.arrival >= capacity_) line = {++arrivals_, 0};
  const std::uint32_t bit = 1U << (sector % sectors_in_line_);
  const bool present = (line.sectors & bit) != 0;
  line.sectors |= bit;
  return present;
}

}  // namespace texprobe::model
