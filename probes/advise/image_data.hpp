#pragma once

#include <string>
#include <vector>

#include "probes/advise/kernel.hpp"

/// The user's own image, from `--data`.
namespace texprobe::advise {

struct ImageData {
  std::string file;
  NumberArray array;

  /// Its sides where `--size` does not give them. If it is `layered`, its first axis is the third
  /// side. A last axis of up to 4 counts as the channels. Throws InputError if no image has its
  /// shape.
  [[nodiscard]] Coord guessed_extent(bool layered) const;
};

/// Has the variants like `common` read `data`. Empty `formats` become the data's own, and halves
/// too if those are floats. Throws InputError unless the data have the size of `common`, the
/// channels of every format, and the type of the widest.
void use_data(const ImageData& data, Variant& common, std::vector<Format>& formats);

/// A checksum that is the same on every machine, and never 0, which stands for no data.
std::uint32_t digest_of_bytes(std::string_view bytes);

}  // namespace texprobe::advise
