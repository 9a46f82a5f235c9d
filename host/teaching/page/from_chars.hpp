#pragma once

// Emscripten 4's C++ library has std::from_chars only for whole numbers. The page's build includes
// this in every file.

#include <fast_float/fast_float.h>

#include <charconv>

namespace std {

inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  const auto [rest, error] = fast_float::from_chars(first, last, value);
  return {rest, error};
}

}  // namespace std
