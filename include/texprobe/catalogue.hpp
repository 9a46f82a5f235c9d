#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "texprobe/detail/catalogue_types.hpp"
#include "texprobe/experiment.hpp"

/// The catalogue: every probe, the sweeps that they record, and the estimates that they give.
namespace texprobe {

/// In the order of the findings, the help and the report. No file keeps their numbers.
enum class Probe : std::uint8_t {
  size,
  carveout,
  latency,
  hierarchy,
  l2,
  tlb,
  sector,
  line,
  sets,
  replacement,
  trace,
  spread,
  occupancy,
  classic,
  reuse,
  sharing,
  bandwidth,
  rate,
  broadcast,
  store,
  handles,
  staging,
  link
};

template <>
struct Names<Probe> {
  static constexpr auto noun = "probe";
  static constexpr std::array values{
      "size",      "carveout", "latency", "hierarchy",   "l2",        "tlb",
      "sector",    "line",     "sets",    "replacement", "trace",     "spread",
      "occupancy", "classic",  "reuse",   "sharing",     "bandwidth", "rate",
      "broadcast", "store",    "handles", "staging",     "link"};
};

// A probe's three parts are defined in the files of its name under host/studies/, analysis/ and
// host/report/views/. The program does not build while one is missing.

namespace studies {
struct Study;
Study study_of(Parts<Probe::size> parts);
Study study_of(Parts<Probe::carveout> parts);
Study study_of(Parts<Probe::latency> parts);
Study study_of(Parts<Probe::hierarchy> parts);
Study study_of(Parts<Probe::l2> parts);
Study study_of(Parts<Probe::tlb> parts);
Study study_of(Parts<Probe::sector> parts);
Study study_of(Parts<Probe::line> parts);
Study study_of(Parts<Probe::sets> parts);
Study study_of(Parts<Probe::replacement> parts);
Study study_of(Parts<Probe::trace> parts);
Study study_of(Parts<Probe::spread> parts);
Study study_of(Parts<Probe::occupancy> parts);
Study study_of(Parts<Probe::classic> parts);
Study study_of(Parts<Probe::reuse> parts);
Study study_of(Parts<Probe::sharing> parts);
Study study_of(Parts<Probe::bandwidth> parts);
Study study_of(Parts<Probe::rate> parts);
Study study_of(Parts<Probe::broadcast> parts);
Study study_of(Parts<Probe::store> parts);
Study study_of(Parts<Probe::handles> parts);
Study study_of(Parts<Probe::staging> parts);
Study study_of(Parts<Probe::link> parts);
}  // namespace studies

namespace analysis {
Estimator estimator_of(Parts<Probe::size> parts);
Estimator estimator_of(Parts<Probe::carveout> parts);
Estimator estimator_of(Parts<Probe::latency> parts);
Estimator estimator_of(Parts<Probe::hierarchy> parts);
Estimator estimator_of(Parts<Probe::l2> parts);
Estimator estimator_of(Parts<Probe::tlb> parts);
Estimator estimator_of(Parts<Probe::sector> parts);
Estimator estimator_of(Parts<Probe::line> parts);
Estimator estimator_of(Parts<Probe::sets> parts);
Estimator estimator_of(Parts<Probe::replacement> parts);
Estimator estimator_of(Parts<Probe::trace> parts);
Estimator estimator_of(Parts<Probe::spread> parts);
Estimator estimator_of(Parts<Probe::occupancy> parts);
Estimator estimator_of(Parts<Probe::classic> parts);
Estimator estimator_of(Parts<Probe::reuse> parts);
Estimator estimator_of(Parts<Probe::sharing> parts);
Estimator estimator_of(Parts<Probe::bandwidth> parts);
Estimator estimator_of(Parts<Probe::rate> parts);
Estimator estimator_of(Parts<Probe::broadcast> parts);
Estimator estimator_of(Parts<Probe::store> parts);
Estimator estimator_of(Parts<Probe::handles> parts);
Estimator estimator_of(Parts<Probe::staging> parts);
Estimator estimator_of(Parts<Probe::link> parts);
}  // namespace analysis

namespace report {
struct View;
View view_of(Parts<Probe::size> parts);
View view_of(Parts<Probe::carveout> parts);
View view_of(Parts<Probe::latency> parts);
View view_of(Parts<Probe::hierarchy> parts);
View view_of(Parts<Probe::l2> parts);
View view_of(Parts<Probe::tlb> parts);
View view_of(Parts<Probe::sector> parts);
View view_of(Parts<Probe::line> parts);
View view_of(Parts<Probe::sets> parts);
View view_of(Parts<Probe::replacement> parts);
View view_of(Parts<Probe::trace> parts);
View view_of(Parts<Probe::spread> parts);
View view_of(Parts<Probe::occupancy> parts);
View view_of(Parts<Probe::classic> parts);
View view_of(Parts<Probe::reuse> parts);
View view_of(Parts<Probe::sharing> parts);
View view_of(Parts<Probe::bandwidth> parts);
View view_of(Parts<Probe::rate> parts);
View view_of(Parts<Probe::broadcast> parts);
View view_of(Parts<Probe::store> parts);
View view_of(Parts<Probe::handles> parts);
View view_of(Parts<Probe::staging> parts);
View view_of(Parts<Probe::link> parts);
}  // namespace report

/// The family of experiments that a run belongs to, which tells the analysis how to read it.
enum class Sweep : std::uint8_t {
  latency,
  size,
  spread,
  occupancy,
  sector,
  sector_map,
  line,
  sparse,
  hierarchy,
  replacement,
  reuse,
  sharing,
  /// Points that a user asked for, which appear in tables and bear on no estimate.
  custom,
  bandwidth,
  rate,
  broadcast,
  store,
  handles,
  classic,
  advise,
  set_search,
  set_bits,
  set_check,
  policy,
  data_store,
  hand,
  reclaim,
  trace,
  /// As `spread`, by warps that are misaligned.
  offset,
  l2_sector,
  l2_line,
  l2_sm,
  tlb,
  staging,
  link,
  /// A few lines over more memory than L2 seems to hold, which only translation can slow.
  translation,
  /// A stretch of a trace that is too long for one run.
  trace_part
};

template <>
struct Names<Sweep> {
  static constexpr auto noun = "sweep";
  static constexpr std::array values{
      "latency",    "size",      "spread",     "occupancy",   "sector",    "sector_map",
      "line",       "sparse",    "hierarchy",  "replacement", "reuse",     "sharing",
      "custom",     "bandwidth", "rate",       "broadcast",   "store",     "handles",
      "classic",    "advise",    "set_search", "set_bits",    "set_check", "policy",
      "data_store", "hand",      "reclaim",    "trace",       "offset",    "l2_sector",
      "l2_line",    "l2_sm",     "tlb",        "staging",     "link",      "translation",
      "trace_part"};
};

/// The conditions under which an estimate holds.
namespace key {
inline constexpr Key<Path> path{"path"};
inline constexpr Key<std::uint32_t> texel_bytes{"texel_bytes"};
inline constexpr Key<std::uint32_t> carveout{"carveout_bytes"};
inline constexpr Key<std::uint64_t> footprint{"footprint_bytes"};
inline constexpr Key<std::uint32_t> stride{"stride"};
inline constexpr Key<Walk> walk{"walk"};
inline constexpr Key<std::string> shape{"shape"};
inline constexpr Key<std::uint32_t> spread{"spread"};
inline constexpr Key<Axis> axis{"axis"};
inline constexpr Key<std::uint32_t> warps{"warps"};
inline constexpr Key<Level> level{"level"};
inline constexpr Key<std::uint32_t> distance{"distance"};
inline constexpr Key<Path> rival{"rival"};
inline constexpr Key<std::uint32_t> lanes{"lanes"};
inline constexpr Key<std::uint32_t> offset{"offset"};
inline constexpr Key<Filter> filter{"filter"};
inline constexpr Key<std::string> call{"call"};
inline constexpr Key<std::uint32_t> reads{"reads"};
inline constexpr Key<Order> order{"order"};
inline constexpr Key<Binding> binding{"binding"};
inline constexpr Key<std::uint32_t> objects{"objects"};
inline constexpr Key<std::uint32_t> cliff{"cliff"};
inline constexpr Key<std::uint32_t> plateau{"plateau"};
inline constexpr Key<Kernel> pattern{"pattern"};
inline constexpr Key<Coord> size{"size"};
inline constexpr Key<Format> format{"format"};
inline constexpr Key<Coord> block{"block"};
inline constexpr Key<std::string> defines{"defines"};
inline constexpr Key<std::uint32_t> period{"period"};
inline constexpr Key<std::uint32_t> padding{"padding"};
inline constexpr Key<std::uint32_t> sm{"sm"};
inline constexpr Key<std::uint32_t> tlb{"tlb"};
inline constexpr Key<Method> method{"method"};
inline constexpr Key<Direction> direction{"direction"};
inline constexpr Key<HostMemory> memory{"memory"};
inline constexpr Key<std::string> target{"target"};
}  // namespace key

/// The kinds of estimate. docs/formats.md says what each one means.
namespace quantity {
inline constexpr KeyedQuantity l1_capacity{"l1.capacity", "bytes", key::carveout};
inline constexpr KeyedQuantity l1_half_miss{"l1.half_miss", "bytes", key::carveout};
inline constexpr KeyedQuantity l1_shape_capacity{"l1.shape_capacity", "bytes", key::carveout};
inline constexpr KeyedQuantity l1_sparse_capacity{"l1.sparse_capacity", "texels", key::stride,
                                                  key::carveout};
inline constexpr KeyedQuantity l1_sector{"l1.sector", "texels"};
inline constexpr KeyedQuantity l1_line{"l1.line", "texels"};
inline constexpr KeyedQuantity l1_latency{"l1.latency", "cycles"};
inline constexpr KeyedQuantity l2_latency{"l2.latency", "cycles"};
inline constexpr KeyedQuantity dram_latency{"dram.latency", "cycles"};
inline constexpr KeyedQuantity l2_far_latency{"l2.far_latency", "cycles"};
inline constexpr KeyedQuantity l2_capacity{"l2.capacity", "bytes"};
inline constexpr KeyedQuantity l2_sector{"l2.sector", "bytes"};
inline constexpr KeyedQuantity l2_fetch{"l2.fetch", "bytes"};
inline constexpr KeyedQuantity l2_line{"l2.line", "bytes"};
inline constexpr KeyedQuantity l2_sm_latency{"l2.sm_latency", "cycles", key::sm};
inline constexpr KeyedQuantity tlb_reach{"tlb.reach", "bytes", key::tlb};
inline constexpr auto tlb_penalty = tlb_reach.renamed("tlb.penalty", "cycles");
inline constexpr KeyedQuantity plateau_latency{"plateau.latency", "cycles", key::plateau};
inline constexpr KeyedQuantity plateau_end{"plateau.end", "bytes", key::plateau};
inline constexpr KeyedQuantity l1_sets{"l1.sets", "sets"};
inline constexpr KeyedQuantity l1_set_hash{"l1.set_hash", ""};
inline constexpr KeyedQuantity l1_ways{"l1.ways", "ways"};
inline constexpr KeyedQuantity l1_policy{"l1.policy", ""};
inline constexpr KeyedQuantity l1_banks{"l1.banks", "banks"};
inline constexpr KeyedQuantity l1_reclaim{"l1.reclaim", ""};
inline constexpr KeyedQuantity l1_miss_share{"l1.miss_share", "share", key::carveout};
inline constexpr auto l1_conflict_share = l1_miss_share.renamed("l1.conflict_share", "share");
inline constexpr KeyedQuantity l1_padded_miss_share{
    "l1.padded_miss_share", "share", key::carveout, key::axis, key::period, key::padding};
inline constexpr KeyedQuantity l1_reuse{"l1.reuse", "share", key::warps, key::distance,
                                        key::carveout};
inline constexpr KeyedQuantity l1_evicted{"l1.evicted", "share", key::rival};
inline constexpr KeyedQuantity locality_window{
    "locality.window", "texels", key::axis, key::warps, key::level, key::footprint, key::carveout};
/// It also has an `offset`, which is a number or "any".
inline constexpr auto locality_offset_window =
    locality_window.renamed("locality.offset_window", "texels");
inline constexpr KeyedQuantity fetch_cost{"fetch.cost", "cycles",   key::axis,      key::spread,
                                          key::warps,   key::level, key::footprint, key::carveout};
inline constexpr auto fetch_latency = fetch_cost.renamed("fetch.latency", "cycles");
inline constexpr KeyedQuantity bandwidth_read{"bandwidth.read", "GB/s",      key::level,
                                              key::lanes,       key::stride, key::offset};
inline constexpr auto bandwidth_write = bandwidth_read.renamed("bandwidth.write", "GB/s");
inline constexpr auto bandwidth_copy = bandwidth_read.renamed("bandwidth.copy", "GB/s");
inline constexpr auto bandwidth_mixed = bandwidth_read.renamed("bandwidth.mixed", "GB/s");
inline constexpr auto bandwidth_texture_gain =
    bandwidth_read.renamed("bandwidth.texture_gain", "times");
inline constexpr auto bandwidth_mixed_gain =
    bandwidth_read.renamed("bandwidth.mixed_gain", "times");
inline constexpr KeyedQuantity fetch_rate{"fetch.rate", "fetches/cycle", key::filter, key::call,
                                          key::reads};
inline constexpr auto fetch_padding_gain = fetch_rate.renamed("fetch.padding_gain", "times");
inline constexpr KeyedQuantity table_cost{"table.cost", "cycles", key::spread, key::stride};
inline constexpr KeyedQuantity store_bandwidth{"store.bandwidth", "GB/s", key::level, key::order};
inline constexpr auto store_surface_gain = store_bandwidth.renamed("store.surface_gain", "times");
inline constexpr KeyedQuantity store_map_cost{"store.map_cost", "us", key::target, key::footprint};
inline constexpr KeyedQuantity staging_bandwidth{"staging.bandwidth", "GB/s", key::method,
                                                 key::level, key::stride};
inline constexpr KeyedQuantity link_bandwidth{"link.bandwidth", "GB/s", key::direction, key::memory,
                                              key::footprint};
inline constexpr KeyedQuantity handles_cost{"handles.cost", "cycles", key::binding, key::objects};
inline constexpr auto handles_lane_slowdown =
    handles_cost.renamed("handles.lane_slowdown", "times");
inline constexpr KeyedQuantity handles_cliff{"handles.cliff", "objects", key::binding, key::cliff};
inline constexpr KeyedQuantity advise_best{"advise.best", "", key::pattern, key::size};
inline constexpr KeyedQuantity advise_throughput{"advise.throughput", "Gsamples/s", key::pattern,
                                                 key::size, key::filter};
inline constexpr auto advise_repay = advise_throughput.renamed("advise.repay", "passes");
inline constexpr KeyedQuantity advise_time{"advise.time", "us",       key::filter,
                                           key::format,   key::block, key::defines};
inline constexpr KeyedQuantity advise_list{"advise.list", "us", key::pattern, key::size};
inline constexpr KeyedQuantity advise_copy{"advise.copy", "us", key::size};
}  // namespace quantity

}  // namespace texprobe
