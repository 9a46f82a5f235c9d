#pragma once

#include <string>
#include <vector>

#include "probes/advise/launch/kernel.hpp"

/// The ways to read one of a kernel's textures.
namespace texprobe::advise::launches {

inline bool gives_floats(const LaunchImage& image) {
  return is_float(image.type) || image.normalized_values;
}

/// A texture among the kernel's arguments.
struct Image {
  std::size_t argument = 0;
  /// Whether its handle lies in a struct, and where.
  bool is_field = false;
  std::uint64_t at_byte = 0;
  std::size_t memory = 0;
  LaunchImage shape{};
  /// With `other`, it stays as it is.
  Fetch fetch = Fetch::other;

  [[nodiscard]] std::string name() const {
    return (is_field ? "byte " + std::to_string(at_byte) + " of argument " : "argument ") +
           std::to_string(argument);
  }
};

struct Read {
  enum class How : std::uint8_t { plain, lod0, gather };

  Path path = Path::array2d;
  How how = How::plain;
  /// Each row of the copy is longer, so that the texels of a column lie in different banks.
  bool padded = false;

  auto operator<=>(const Read&) const = default;
};

/// One variant of a kernel.
struct Choice {
  /// One for each image.
  std::vector<Read> reads;
  ThreadLayout layout;

  bool operator==(const Choice&) const = default;
};

/// What the user's kernel does. An array of one axis counts as `array2d`.
Read own_read(const Image& image);

/// That, and all the others that suit `image`.
std::vector<Read> reads_for(const Image& image);

bool needs_copy(const Image& image, const Read& read);

/// Whether the kernel, and not the texture unit, turns coordinates into texels.
bool finds_texels(const Image& image, const Read& read);

CopyPlan copy_plan(const Image& image, const Read& read);

/// "argument 1", or "arguments 1, 2 and 3".
std::string names_text(const std::vector<const Image*>& images);

/// "argument 0 with tex3DLod; argument 1 from shared memory", for those that are not their own.
std::string reading_text(const std::vector<Image>& images, const std::vector<Read>& reads);

}  // namespace texprobe::advise::launches
