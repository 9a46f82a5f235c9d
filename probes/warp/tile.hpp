#pragma once

#include <string>
#include <vector>

#include "probes/core/study/study.hpp"

/// One warp that reads a turned and scaled tile, in place of a trace from a file.
namespace texprobe::warp {

enum class TileOrder : std::uint8_t { rows, morton, shuffled };
constexpr auto names_of(TileOrder /*tag*/) { return named("order", "rows", "morton", "shuffled"); }

/// Those that describe the tile, `--tile` first.
std::vector<Option> tile_options();

/// The image in whose middle a tile lies, unless `--size` names another.
inline constexpr Coord usual_tile_image{1024, 1024, 1};

/// The 32 rows of the tile that `options` describe. Throws InputError if it leaves `extent`.
Trace trace_of_tile(const OptionValues& options, const Coord& extent);

}  // namespace texprobe::warp
