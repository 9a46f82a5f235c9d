#pragma once

#include <string>

#include "probes/advise/build.hpp"
#include "probes/advise/kernel.hpp"

/// The CUDA of one variant. The search compiles, checks and times the very text that `--emit`
/// writes, so it is C++17, and meant to be read.
namespace texprobe::advise {

/// The function with which that code reads a texture, unless it gathers.
constexpr Fetch fetch_of(const Variant& e) {
  if (memory_of(e.path) == Memory::layered_array) return Fetch::tex2DLayered;
  return std::array{Fetch::tex1Dfetch, Fetch::tex2D, Fetch::tex3D}[axes_of(e.path) - 1];
}

/// The type `Image`, whose `point` and `linear` read as `e` does, with the functions that it needs.
std::string image_code(const Variant& e);

/// `start_thread`, which gives a thread its position. It follows `image_code`. In row order it is
/// the same for every block.
std::string thread_code(const Variant& e);

/// The class `Storage`, with which the host makes and fills the image.
std::string storage_code(const Variant& e);

/// A header with all three, for the variant that the answer calls `name`.
std::string header_code(const Variant& e, const std::string& name);

}  // namespace texprobe::advise
