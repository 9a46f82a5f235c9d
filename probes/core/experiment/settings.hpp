#pragma once

#include <cstdint>

#include "probes/core/experiment/setting.hpp"
#include "probes/core/experiment/texel_formats.hpp"

/// The settings that several probes sweep. One that a single probe has is in its folder.
namespace texprobe::setting {

inline constexpr SettingOf<Path> path{
    {"path", "path", "how the kernel reads memory; all is every one that goes through L1"}};
inline constexpr SettingOf<std::uint32_t> texel_bytes{
    {"texel_bytes", "texel-bytes", "the size of a texel. Choose from 1, 2, 4, 8, 16."}};
inline constexpr SettingOf<std::uint64_t> footprint{
    {"footprint_bytes", "footprint", "bytes walked, such as 16KiB:512KiB:4KiB", Unit::bytes}};
inline constexpr SettingOf<std::uint32_t> stride{
    {"stride", "stride",
     "texels between fetches along x, or between lanes; bytes if a unit is given, as in 128B",
     Unit::texels}};
inline constexpr SettingOf<Walk> walk{{"walk", "walk", "the order of the fetches"}};
inline constexpr SettingOf<std::uint32_t> spread{
    {"spread", "spread", "texels across which a warp's 32 lanes lie, such as 1:1024:x2"}};
inline constexpr SettingOf<Axis> axis{{"axis", "axis", "the direction of the spread"}};
inline constexpr SettingOf<std::uint32_t> warps{
    {"warps", "warps", "warps on the SM, such as 1,8,max", Unit::count_or_max}};
inline constexpr SettingOf<Level> level{{"level", "level", "where the data lie"}};
inline constexpr SettingOf<std::uint32_t> carveout{
    {"carveout_bytes", "carveout",
     "bytes of shared memory, rounded up to a size that the GPU grants (default: the smallest)",
     Unit::bytes}};
inline constexpr SettingOf<std::uint32_t> offset{
    {"offset", "offset",
     "texels by which each warp's first lane is misaligned; spread also takes any",
     Unit::count_or_any, 0}};
inline constexpr SettingOf<std::uint32_t> sm{
    {"sm", "sm", "the one SM that runs the chases, from 0; only l2 takes several", Unit::count, 0}};
inline constexpr SettingOf<Filter> filter{
    {"filter", "filter",
     "whether the hardware interpolates; gather is tex2Dgather, and manual is for advise alone"}};
inline constexpr SettingOf<Format> format{
    {"format", "format", "how a texel is stored, in place of --texel-bytes"}};

}  // namespace texprobe::setting
