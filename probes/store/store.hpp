#pragma once

#include "probes/core/probe.hpp"
#include "probes/store/kernel.hpp"

namespace texprobe::store {

inline constexpr Sweep store_sweep{"store"};

/// Whose image `probe store` writes.
enum class Target : std::uint8_t { cuda, gl };
constexpr auto names_of(Target /*tag*/) { return named("target", "cuda", "gl"); }

inline constexpr SettingOf<Target> target_option{
    {"target", "target",
     "whose image is written; gl is a render buffer of OpenGL, beside a plain surface"}};
inline constexpr SettingOf<Order> order_option{
    {"order", "order", "where successive threads write; in a run, each has 100 texels"}};

inline constexpr Key<Order> order_key{"order"};
inline constexpr Key<std::string> target_key{"target"};
inline constexpr KeyedQuantity store_bandwidth{"store.bandwidth", "GB/s", key::level, order_key};
inline constexpr auto store_surface_gain = store_bandwidth.renamed("store.surface_gain", "times");
inline constexpr KeyedQuantity store_map_cost{"store.map_cost", "us", target_key, key::footprint};

}  // namespace texprobe::store
