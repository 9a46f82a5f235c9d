#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "probes/advise/kernel.hpp"
#include "probes/advise/thread_layout.hpp"
#include "probes/core/probe.hpp"

/// The estimates of `advise`, and the words in which its verdict and its view speak of a variant.
namespace texprobe::advise {

inline constexpr Sweep advise_sweep{"advise"};

inline constexpr Key<Pattern> pattern_key{"pattern"};
inline constexpr Key<Coord> size_key{"size"};
inline constexpr Key<Coord> block_key{"block"};
inline constexpr Key<std::string> defines_key{"defines"};
inline constexpr Key<std::uint32_t> padding_key{"padding"};
inline constexpr KeyedQuantity advise_best{"advise.best", "", pattern_key, size_key};
inline constexpr KeyedQuantity advise_throughput{"advise.throughput", "Gsamples/s", pattern_key,
                                                 size_key, key::filter};
inline constexpr auto advise_repay = advise_throughput.renamed("advise.repay", "passes");
inline constexpr KeyedQuantity advise_time{"advise.time", "us",      key::filter,
                                           key::format,   block_key, defines_key,
                                           key::call,     order_key, padding_key};
inline constexpr KeyedQuantity advise_list{"advise.list", "us", pattern_key, size_key};
inline constexpr KeyedQuantity advise_copy{"advise.copy", "us", size_key};

/// How a variant's results stand to the baseline's.
enum class Accuracy : std::uint8_t {
  /// They differ only by rounding.
  exact,
  /// A narrower format or the hardware's filter adds a known error.
  inexact,
  /// The runs do not show how large its error can be.
  unchecked,
  /// Its macros or channels make it do another job.
  different,
  /// It interpolates in full precision, where the baseline has the texture unit do it.
  finer
};
constexpr auto names_of(Accuracy /*tag*/) {
  return named("accuracy", "exact", "inexact", "unchecked", "different", "finer");
}

/// "global", or "array2d (linear)" for a variant that interpolates.
std::string variant_name(const Estimate& estimate);

/// "rows padded by 8 texels", or nothing, for an `advise.time`.
std::string padding_text(const Estimate& time);

/// "layered (linear), lod0, f16x4, blocks of 16x16, VOXELS=4", for an `advise.time`.
std::string full_variant_name(const Estimate& time);

/// The panel of `chart` with `label`, whose command is the one that made the recording.
Panel& panel_of(Chart& chart, const std::string& label, const Results& results);

/// An error of two digits without an exponent, as "0.00064" and as "0.064%".
std::string decimal_text(double error);
std::string percent_text(double error);

}  // namespace texprobe::advise
