// Which variants give the results that the baseline gives.

#include <algorithm>
#include <cmath>
#include <map>

#include "probes/advise/advise.hpp"
#include "probes/advise/variants_found.hpp"

namespace texprobe::advise {
namespace {

/// A few units in the last place of a float.
constexpr double float_rounding = 1e-6;

/// Other macros may round a coordinate or a sample differently several times, and not just once.
constexpr double most_roundings = 4;

/// Where rounding alone changes results by more than this, a fault could hide behind it.
constexpr double most_telling_rounding = 0.01;

/// Samples were once counted in only some threads, and a kernel's loops may depend on rounding.
constexpr double same_work = 0.98;

const Measurement& measured(const Trial& v) { return v.runs.any().measurement(); }

double samples_in(const Measurement& m) { return static_cast<double>(m.operations) / m.passes; }

/// The numbers that a pass reads.
double values_read(const Trial& v) {
  return samples_in(measured(v)) * channels_of(v.experiment.format);
}

/// The error on the user's own image is the one that matters to them.
double worst_error(const Trial& v) {
  const double on_noise = v.experiment.data_digest == 0 ? reading::error.of(measured(v)) : 0;
  return std::max(on_noise, reading::smooth_error.of(measured(v)));
}

/// A variant that differs from the baseline only in having these `defines`, or null.
const Trial* plain_with(std::span<const Trial> variants, const std::string& defines) {
  const auto plain = std::ranges::find_if(variants, [&](const Trial& v) {
    const Variant& w = v.experiment;
    return v.pass_us.status == Status::ok && reads_as_baseline(w) && w.defines == defines;
  });
  return plain == variants.end() ? nullptr : &*plain;
}

bool is_only_rounding(double error, double rounding_error) {
  return error <= reordered_sum ||
         (rounding_error <= most_telling_rounding && error <= most_roundings * rounding_error);
}

/// What the macros of `plain` make of the results of `baseline`. A recording without the smooth
/// image has not compared those either, and can only show that one takes fewer samples.
Accuracy accuracy_of_macros(const Trial* plain, const Trial* baseline) {
  if (plain == nullptr || baseline == nullptr) return Accuracy::unchecked;
  const Measurement& m = measured(*plain);
  if (!reading::smooth_error.is_in(m)) {
    const bool skips = values_read(*plain) < same_work * values_read(*baseline);
    return skips ? Accuracy::different : Accuracy::unchecked;
  }
  const bool same =
      is_only_rounding(reading::error.of(m), reading::rounding_error.of(m)) &&
      is_only_rounding(reading::smooth_error.of(m), reading::smooth_rounding_error.of(m));
  return same ? Accuracy::exact : Accuracy::different;
}

Accuracy accuracy_of(const Trial& v, std::span<const Trial> variants) {
  const Variant& w = v.experiment;
  const Measurement& m = measured(v);
  const Trial* const plain = plain_with(variants, w.defines);
  if (w.defines != w.baseline_defines) {
    const Accuracy macros = accuracy_of_macros(plain, plain_with(variants, w.baseline_defines));
    if (macros != Accuracy::exact) return macros;
  }
  // With other channels it reads another image, so only the amount of its work can be compared.
  if (channels_of(w.format) != channels_of(w.baseline_format)) {
    if (plain == nullptr) return Accuracy::unchecked;
    if (values_read(v) < same_work * values_read(*plain)) return Accuracy::different;
  }
  if (has_full_precision(w)) return Accuracy::exact;
  // A pattern takes a mean, which magnifies no error, so noise is its worst case.
  if (!reading::smooth_error.is_in(m))
    return is_pattern(w.kind) ? Accuracy::inexact : Accuracy::unchecked;
  // The filter's weights are exact at some places, such as midway between two texels. A narrower
  // format never is, whatever these two images made of it.
  const bool same_channel = traits_of(w.format).channel == traits_of(w.baseline_format).channel;
  const double error = std::max(reading::error.of(m), w.data_digest == 0 ? 0 : worst_error(v));
  return same_channel && error <= float_rounding ? Accuracy::exact : Accuracy::inexact;
}

}  // namespace

double rounded_up(double error) {
  if (!std::isnormal(error)) return 0;
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(error)));
  const double scale = std::pow(10, std::max(0, decimals));
  return std::ceil(error * scale) / scale;
}

void judge_accuracy(std::span<Trial> variants) {
  for (Trial& v : variants) {
    if (!v.is_timed()) continue;
    v.accuracy = accuracy_of(v, variants);
    const double least = v.accuracy == Accuracy::inexact ? float_rounding : 0;
    v.error = rounded_up(std::max(least, worst_error(v)));
  }
}

std::string why_incomparable(std::span<const Trial> variants) {
  const Trial* worst = nullptr;
  for (const Trial& v : variants) {
    const Variant& w = v.experiment;
    if (v.is_timed() && has_full_precision(w) && w.defines == w.baseline_defines &&
        v.error > (worst == nullptr ? most_telling_rounding : worst->error))
      worst = &v;
  }
  if (worst == nullptr) return "";
  const Measurement& m = measured(*worst);
  const double rounding =
      std::max(reading::rounding_error.of(m), reading::smooth_rounding_error.of(m));
  return "the results cannot be compared, since even " + full_variant_name(worst->time) +
         ", which reads the image in full precision, is off by " + percent_text(worst->error) +
         "; " +
         (rounding > most_telling_rounding
              ? "the last bit of a sample or a coordinate decides them, as when a kernel picks the "
                "best of nearly equal matches"
              : "they depend on more than a thread's samples, or on their last bits") +
         ". Only the variants that read in full precision count as exact";
}

std::string fullest_defines(std::span<const Run> runs) {
  std::vector<std::string> names;
  std::map<std::string, const Measurement*> firsts;
  for (const Run& run : runs) {
    if (!run.experiment.is<Variant>()) continue;
    const auto& w = run.experiment.as<Variant>();
    if (!reads_as_baseline(w)) continue;
    find_or_add(names, w.defines);
    if (!run.measurement.launch_ns.empty()) firsts.emplace(w.defines, &run.measurement);
  }
  if (firsts.empty()) return names.empty() ? "" : names.front();
  double most_samples = 0;
  for (const auto& [defines, m] : firsts) most_samples = std::max(most_samples, samples_in(*m));
  return std::ranges::max_element(
             firsts, {},
             [&](const auto& first) {
               const Measurement& m = *first.second;
               return std::pair{samples_in(m) >= most_samples,
                                static_cast<double>(std::ranges::min(m.launch_ns)) / m.passes};
             })
      ->first;
}

}  // namespace texprobe::advise
