#pragma once

// NVRTC reads this file too, and has no standard headers.
namespace texprobe {

/// What the kernels around a source count. The error is the bits of a float, which sort as numbers
/// do.
struct Tally {
  unsigned long long samples;
  /// A checksum of where they lie.
  unsigned places;
  unsigned sample_error;
};

/// The one parameter of every kernel that is compiled with a source.
struct VariantArguments {
  /// The texels in linear memory. `pitch` counts texels, and `slice` rows.
  void* memory;
  unsigned pitch;
  unsigned slice;
  /// A texture object, or a surface object.
  unsigned long long object;
  const unsigned* list;
  float* results;
  Tally* tally;
  /// The user's texels in the baseline's format, or null.
  const void* data;
  /// Fills the image with noise, and not with `data` or slow waves.
  bool noisy;
  /// Has a plain program change the last bit of each coordinate and sample.
  bool nudged;
};

}  // namespace texprobe
