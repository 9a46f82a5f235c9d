#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "texprobe/findings.hpp"

/// The words in which the analysis and the views speak of the variants of `advise`.
namespace texprobe {

/// How a variant's results stand to the baseline's.
enum class Accuracy : std::uint8_t {
  /// They differ only by rounding.
  exact,
  /// A narrower format or the hardware's filter adds a known error.
  inexact,
  /// The runs do not show how large its error can be.
  unchecked,
  /// Its macros or channels make it do another job.
  different
};

template <>
struct Names<Accuracy> {
  static constexpr auto noun = "accuracy";
  static constexpr std::array values{"exact", "inexact", "unchecked", "different"};
};

/// "global", or "array2d (linear)" for a variant that interpolates.
std::string variant_name(const Estimate& estimate);

/// "layered (linear), f16x4, blocks of 16x16, VOXELS=4", for an `advise.time`.
std::string full_variant_name(const Estimate& time);

/// "16x16": without the sides of 1 at its end.
std::string short_shape(const Coord& shape);

/// An error of two digits without an exponent, as "0.00064" and as "0.064%".
std::string decimal_text(double error);
std::string percent_text(double error);

}  // namespace texprobe
