#pragma once

#include "probes/core/probe.hpp"
#include "probes/handles/kernel.hpp"

namespace texprobe::handles {

inline constexpr Sweep handles_sweep{"handles"};

inline constexpr SettingOf<Binding> binding_option{
    {"binding", "binding", "where a handle is kept; with lane, each lane has a different one"}};
inline constexpr SettingOf<std::uint32_t> objects_option{
    {"objects", "objects", "texture objects in rotation, from 1 to 16384", Unit::count, 1,
     max_objects}};

inline constexpr Key<Binding> binding_key{"binding"};
inline constexpr Key<std::uint32_t> objects_key{"objects"};
inline constexpr Key<std::uint32_t> cliff_key{"cliff"};
inline constexpr KeyedQuantity handles_cost{"handles.cost", "cycles", binding_key, objects_key};
inline constexpr auto handles_lane_slowdown =
    handles_cost.renamed("handles.lane_slowdown", "times");
inline constexpr KeyedQuantity handles_cliff{"handles.cliff", "objects", binding_key, cliff_key};

}  // namespace texprobe::handles
