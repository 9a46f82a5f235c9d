#pragma once

#include <vector>

#include "probes/advise/search.hpp"

namespace texprobe::advise {

/// The variants of `search` for its first stage, on `paths` or on each that suits the image. They
/// are in an order that makes each image only once. Throws InputError if there are too many, if a
/// block is impossible, or if none has the widest format.
std::vector<Variant> possible_variants(Campaign& campaign, const Search& search,
                                       const std::vector<Path>& paths);

bool is_possible(const Variant& e, const Device& device);

}  // namespace texprobe::advise
