#pragma once

#include <array>
#include <cstdint>

#include <tuple>

#include "checks.hpp"
#include "setting.hpp"
#include "texprobe/recording.hpp"

namespace texprobe {

/// The experiment of `run`, with the carve-out that it got in place of the one that it asked for.
inline Experiment as_granted(const Run& run) {
  Experiment e = run.experiment;
  e.carveout_bytes = run.measurement.carveout_bytes;
  return e;
}

/// What `probe bandwidth` does with the data. `mixed` reads by texture and by global loads at once.
enum class Transfer : std::uint8_t { read, write, copy, mixed };

template <>
struct Names<Transfer> {
  static constexpr auto noun = "transfer";
  static constexpr std::array values{"read", "write", "copy", "mixed"};
};

/// Whose image `probe store` writes.
enum class Target : std::uint8_t { cuda, gl };

template <>
struct Names<Target> {
  static constexpr auto noun = "target";
  static constexpr std::array values{"cuda", "gl"};
};

}  // namespace texprobe

/// A row for each setting of an experiment. Its option, help, completion and limits, its field in a
/// recording, its columns in the CSV and under `--raw`, and a replay's refusal all follow from it.
namespace texprobe::setting {

using E = Experiment;
using W = Workload;

constexpr bool always(const E& /*e*/) { return true; }
constexpr bool one_lane(const E& e) { return is_chase(e) && e.spread == 0; }
constexpr bool whole_gpu(const E& e) { return !is_chase(e); }
constexpr bool pattern(const E& e) { return is_pattern(e.workload.kernel); }
constexpr bool variant(const E& e) { return is_compiled(e.workload.kernel); }

template <Kernel Of>
constexpr bool runs(const E& e) {
  return e.workload.kernel == Of;
}

constexpr bool has_offset(const E& e) {
  return whole_gpu(e) || (e.spread != 0 && e.workload.offset != 0);
}
constexpr bool has_footprint(const E& e) { return is_chase(e) || runs<Kernel::link>(e); }
constexpr bool has_sm(const E& e) { return e.sm.has_value(); }

constexpr bool has_format(const E& e) {
  return variant(e) || e.workload.kernel == Kernel::format_rate;
}

inline constexpr Row<&E::path> path{{"path", always, "path",
                                     "how the kernel reads memory; all is every one but constant "
                                     "and shared, which only some probes take"}};
inline constexpr Row<&E::texel_bytes> texel_bytes{
    {"texel_bytes", always, "texel-bytes", "the size of a texel. Choose from 1, 2, 4, 8, 16."}};
inline constexpr Row<&E::footprint_bytes> footprint{{"footprint_bytes", has_footprint, "footprint",
                                                     "bytes walked, such as 16KiB:512KiB:4KiB",
                                                     Unit::bytes}};
inline constexpr Row<&E::stride, std::uint32_t> stride{
    {"stride", always, "stride",
     "texels between fetches along x, or between lanes; bytes if a unit is given, as in 128B",
     Unit::texels}};
inline constexpr Row<&E::walk> walk{{"walk", is_chase, "walk", "the order of the fetches"}};
inline constexpr Row<&E::spread> spread{
    {"spread", always, "spread", "texels across which a warp's 32 lanes lie, such as 1:1024:x2"}};
inline constexpr Row<&E::axis> axis{{"axis", is_chase, "axis", "the direction of the spread"}};
inline constexpr Row<&E::warps> warps{
    {"warps", is_chase, "warps", "warps on the SM, such as 1,8,max", Unit::count_or_max}};
inline constexpr Row<&E::level> level{{"level", always, "level", "where the data lie"}};
inline constexpr Row<&E::carveout_bytes> carveout{
    {"carveout_bytes", is_chase, "carveout",
     "bytes of shared memory, rounded up to a size that the GPU grants (default: the smallest)",
     Unit::bytes}};
inline constexpr Row<&W::lanes> lanes{{"lanes", whole_gpu, "lanes",
                                       "the lanes of each warp that work, from 1 to 32",
                                       Unit::count, 1, warp_lanes}};
inline constexpr auto offset = [] {
  Row<&W::offset> row{
      {"offset", has_offset, "offset",
       "texels by which each warp's first lane is misaligned; spread also takes any",
       Unit::count_or_any, 0}};
  row.value_in = [](const E& e) {
    return e.workload.offset == any_offset ? Value{"any"} : as_value(e.workload.offset);
  };
  return row;
}();
inline constexpr Row<&E::sm, std::uint32_t> sm{
    {"sm", has_sm, "sm", "the one SM that runs the chases, from 0; only l2 takes several",
     Unit::count, 0}};
inline constexpr Row<&W::filter> filter{
    {"filter", whole_gpu, "filter",
     "whether the hardware interpolates; gather is tex2Dgather, and manual is for advise alone"}};
inline constexpr Row<&W::order> order{
    {"order", whole_gpu, "order", "where successive threads write; in a run, each has 100 texels"}};
inline constexpr Row<&W::binding> binding{
    {"binding", whole_gpu, "binding",
     "where a handle is kept; with lane, each lane has a different one"}};
inline constexpr Row<&W::objects> objects{{"objects", whole_gpu, "objects",
                                           "texture objects in rotation, from 1 to 16384",
                                           Unit::count, 1, max_objects}};

inline constexpr Row<&W::format> format{
    {"format", has_format, "format", "how a texel is stored, in place of --texel-bytes"}};

inline constexpr Row<&W::method> method{
    {"method", runs<Kernel::staging>, "method",
     "how a tile gets into shared memory; tensor is the tensor copy engine"}};
inline constexpr Row<&W::direction> direction{
    {"direction", runs<Kernel::link>, "direction", "to the GPU, or back"}};
inline constexpr Row<&W::memory> memory{
    {"memory", runs<Kernel::link>, "memory", "the kind of memory on the host"}};

/// These two have no field of their own: their studies turn them into a kernel and a rival.
inline constexpr SettingOf<Target> target{
    {"target", nullptr, "target",
     "whose image is written; gl is a render buffer of OpenGL, beside a plain surface"}};
inline constexpr SettingOf<Transfer> transfer{
    {"transfer", nullptr, "transfer",
     "what is done with the data; mixed reads by tex1d and global at once"}};

/// Every field of an Experiment, in the order of a recording.
inline constexpr std::tuple fields{path,
                                   texel_bytes,
                                   footprint,
                                   stride,
                                   Row<&E::flat>{{"flat", is_chase}},
                                   walk,
                                   Row<&E::places>{{"places", one_lane}},
                                   Row<&E::partner>{{"partner", is_chase}},
                                   Row<&E::partner_lag>{{"partner_lag", is_chase}},
                                   Row<&E::neighbours>{{"neighbours"}},
                                   spread,
                                   axis,
                                   warps,
                                   level,
                                   carveout,
                                   Row<&E::rival>{{"rival", always}},
                                   Row<&E::rival_bytes>{{"rival_bytes", is_chase}},
                                   Row<&E::warm_fetches>{{"warm_fetches"}},
                                   Row<&E::window_cycles>{{"window_cycles"}},
                                   Row<&E::timed_fetches>{{"timed_fetches"}},
                                   Row<&E::keep>{{"keep"}},
                                   Row<&E::seed>{{"seed"}},
                                   Row<&E::broken_timer>{{"broken_timer"}},
                                   Row<&W::kernel>{{"kernel", always}},
                                   Row<&W::extent>{{"extent", pattern}},
                                   lanes,
                                   offset,
                                   filter,
                                   Row<&W::level_zero>{{"level_zero", whole_gpu}},
                                   Row<&W::reads>{{"reads", whole_gpu}},
                                   Row<&W::reach>{{"reach", whole_gpu}},
                                   order,
                                   binding,
                                   objects,
                                   Row<&CoordinateList::threads>{{"list_threads"}},
                                   Row<&CoordinateList::digest>{{"list_digest"}},
                                   Row<&W::warp_sectors>{{"warp_sectors"}},
                                   Row<&W::warp_span>{{"warp_span"}},
                                   Row<&Program::digest>{{"source_digest"}},
                                   format,
                                   Row<&W::address>{{"address", variant}},
                                   Row<&W::layers>{{"layers", variant}},
                                   Row<&W::grid>{{"grid", variant}},
                                   Row<&W::block>{{"block", variant}},
                                   Row<&W::defines>{{"defines", variant}},
                                   Row<&W::refill_every>{{"refill_every", variant}},
                                   Row<&W::baseline_format>{{"baseline_format"}},
                                   Row<&W::baseline_defines>{{"baseline_defines"}},
                                   Row<&E::listed>{{"listed"}},
                                   Row<&E::image>{{"image"}},
                                   Row<&E::slow_cycles>{{"slow_cycles"}},
                                   Row<&E::period>{{"period", is_chase}},
                                   Row<&E::padding>{{"padding", is_chase}},
                                   Row<&E::trace_rows>{{"trace_rows"}},
                                   Row<&E::trace_digest>{{"trace_digest"}},
                                   Row<&E::first_row>{{"first_row"}},
                                   Row<&E::lead_fetches>{{"lead_fetches"}},
                                   sm,
                                   Row<&E::l2_fetch_bytes>{{"l2_fetch_bytes", is_chase}},
                                   method,
                                   direction,
                                   memory};

/// The same without their types.
inline constexpr auto all =
    std::apply([](const auto&... row) { return std::array{Setting{row}...}; }, fields);

}  // namespace texprobe::setting
