#pragma once

#include <vector>

#include "probes/advise/search.hpp"

namespace texprobe::advise {

/// A few shapes that suit `grid`.
std::vector<Coord> usual_blocks(const Coord& grid);

/// The variants of `search` with its first block, on `paths` or on each that suits the image. They
/// are in an order that makes each image only once. Throws InputError if there are too many, if a
/// block is impossible, or if none has the widest format.
std::vector<Variant> possible_variants(Campaign& campaign, const Search& search,
                                       const std::vector<Path>& paths);

}  // namespace texprobe::advise
