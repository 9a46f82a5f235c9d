#include "probes/advise/compile/built_in.hpp"

#include <fmt/format.h>

#include "probes/advise/patterns.hpp"

namespace texprobe::advise {
namespace {

std::string exactly(const std::array<float, 3>& values) {
  return fmt::format("{{{:a}F, {:a}F, {:a}F}}", values[0], values[1], values[2]);
}

/// A pattern's type, and the values of its fields after `threads` and `samples`.
using Spelling = std::pair<std::string, std::string>;

template <std::size_t Axes>
Spelling spelt(const Stencil<Axes>& p) {
  return {fmt::format("Stencil<{}>", Axes), std::to_string(p.radius)};
}

Spelling spelt(const Rotation& p) {
  return {"Rotation", fmt::format("{:a}F, {:a}F, {:a}F, {:a}F, {:a}F", p.centre_x, p.centre_y,
                                  p.middle, p.cosine, p.sine)};
}

Spelling spelt(const RayMarch& p) {
  return {"RayMarch", exactly(p.fifth) + ", " + exactly(p.pitch)};
}

template <std::size_t Axes, bool Interpolates>
Spelling spelt(const Listed<Axes, Interpolates>& p) {
  return {fmt::format("Listed<{}, {}>", Axes, Interpolates),
          fmt::format("{}, image.list", p.listed_threads)};
}

}  // namespace

std::string pattern_code(const Variant& pattern) {
  return with_pattern(pattern, nullptr, [](const auto& p) {
    const auto [type, fields] = spelt(p);
    return fmt::format(R"(#include "built_in.cuh"
template <class Image>
__device__ float pattern(uint3 thread, Image image) {{
  return texprobe::mean_of(texprobe::{}{{{{{}, {}, {}}}, {}, {}}}, thread, image);
}})",
                       type, p.threads[0], p.threads[1], p.threads[2], p.samples, fields);
  });
}

}  // namespace texprobe::advise
