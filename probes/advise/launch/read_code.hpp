#pragma once

#include <string>

#include "probes/advise/launch/reads.hpp"

namespace texprobe::advise::launches {

/// "class U, class V", "U u, V v" and "u, v": the coordinates of a fetch, of whatever types.
struct Coordinates {
  std::string types;
  std::string parameters;
  std::string arguments;
};
Coordinates coordinates_of(Fetch fetch);

/// CUDA that defines `read<T>(image, coordinates...)`, which gives what the user's fetch would.
/// With `coarse`, it rounds its weights as the texture unit does. A table in shared or constant
/// memory is called `table`.
std::string read_code(const Image& image, const Read& read, bool coarse);

/// "256x256x256 texels of uint8, interpolated", for a comment.
std::string image_text(const LaunchImage& image);

}  // namespace texprobe::advise::launches
