#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "probes/core/experiment/gpu.hpp"
#include "probes/core/experiment/texel_formats.hpp"
#include "probes/core/study/number_array.hpp"

/// One launch of a user's kernel, as a `texprobe.launch/1` file describes it.
namespace texprobe {

/// Where a texture's texels lie in the user's program.
enum class Storage : std::uint8_t { array, pitched, linear };
constexpr auto names_of(Storage /*tag*/) { return named("memory", "array", "pitched", "linear"); }

/// How a texture or a surface sees its numbers.
struct LaunchImage {
  Number type = Number::float32;
  std::uint32_t channels = 1;
  /// The coordinates that a fetch takes, without a layer.
  std::uint32_t axes = 1;
  /// The width, the height, and the depth or the number of layers.
  Coord extent{1, 1, 1};
  bool layered = false;
  /// If the file does not say, the kernel's own calls decide.
  std::optional<Storage> storage{};
  /// Of pitched memory.
  std::uint64_t pitch_bytes = 0;

  bool interpolates = false;
  std::array<Address, 3> address{};
  std::array<float, 4> border{};
  /// Whole numbers are read as floats from 0 or -1 to 1.
  bool normalized_values = false;
  bool normalized_coordinates = false;

  [[nodiscard]] std::uint32_t texel_bytes() const { return channels * bytes_of(type); }
  bool operator==(const LaunchImage&) const = default;
};

/// Device memory that the kernel reaches through a pointer or a handle.
struct LaunchMemory {
  enum class Kind : std::uint8_t { array, texture, surface };

  Kind kind = Kind::array;
  NumberArray numbers{};
  LaunchImage image{};
  /// For messages, such as "argument 2 (head.npy)".
  std::string name{};
};

/// Eight bytes of a value that hold a pointer or a handle.
struct LaunchLink {
  std::uint64_t at_byte = 0;
  /// A position in KernelLaunch::memories, and how far into that memory a pointer points.
  std::size_t memory = 0;
  std::uint64_t offset_bytes = 0;
};

/// An argument, or the contents of a `__constant__` or `__device__` variable.
struct LaunchValue {
  /// "argument 2", counted from 0, or the variable's name.
  std::string name{};
  std::string bytes{};
  std::vector<LaunchLink> links{};
  /// Whether the file gives it as plain bytes, as it does a struct.
  bool opaque = false;
  /// The type of a `value`, or of the NumPy array that gave the bytes.
  std::optional<Number> type{};
};

struct KernelLaunch {
  std::string file{};
  /// In blocks, and in threads.
  Coord grid{1, 1, 1};
  Coord block{1, 1, 1};
  std::uint32_t shared_bytes = 0;
  std::vector<LaunchValue> arguments{};
  std::vector<LaunchValue> constants{};
  std::vector<LaunchMemory> memories{};
};

}  // namespace texprobe
