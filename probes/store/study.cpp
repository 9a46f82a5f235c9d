#include <algorithm>
#include <bit>

#include "probes/store/store.hpp"

namespace texprobe::store {
namespace {

/// A launch writes the whole image, and the slowest orders would take tens of milliseconds over
/// the footprint of a stream. So it is cut to a quarter, where that is still four times L2.
constexpr std::uint64_t dram_fraction = 4;

std::uint64_t store_footprint(Level level, const Source& source) {
  const std::uint64_t stream_bytes = whole_gpu_footprint(level, source);
  if (level != Level::dram) return stream_bytes;
  return std::clamp(std::bit_ceil(dram_fraction * source.l2_bytes), stream_bytes / dram_fraction,
                    stream_bytes);
}

Stores store_to(const Campaign& campaign, const Subject& subject, Stores::Kind kind, Level level) {
  auto e = kernel_on<Stores>(campaign, subject);
  e.kind = kind;
  e.level = level;
  e.footprint_bytes = store_footprint(level, campaign.source());
  e.extent = even_extent(e.footprint_bytes / e.texel_bytes, 2);
  return e;
}

void measure_stores(Campaign& campaign, const Axes& axes, Stores::Kind kind,
                    const std::vector<Path>& usual_paths, const std::vector<Order>& usual_orders) {
  std::vector<Stores> batch;
  for (const Subject& subject : subjects_of(axes, usual_paths)) {
    for (const Level level : axes.of(setting::level, {Level::l2, Level::dram})) {
      for (const Order order : axes.of(order_option, usual_orders))
        batch.emplace_back(store_to(campaign, subject, kind, level)).order = order;
      if (kind == Stores::Kind::gl_store)
        batch.push_back(store_to(campaign, subject, Stores::Kind::gl_map, level));
    }
  }
  measure_possible(campaign, store_sweep, batch, axes);
}

void study_store(Campaign& campaign, const Axes& axes) {
  const std::vector<Target> targets = axes.of(target_option, {Target::cuda});
  const std::vector gl_orders{Order::row, Order::column, Order::tile};
  if (targets == std::vector{Target::gl})
    measure_stores(campaign, axes, Stores::Kind::store, {Path::surface}, gl_orders);
  else
    measure_stores(campaign, axes, Stores::Kind::store, paths_where(can_write), all_of<Order>());
  if (std::ranges::count(targets, Target::gl) > 0)
    measure_stores(campaign, axes, Stores::Kind::gl_store, {Path::surface}, gl_orders);
  if (!axes.characterizing || std::ranges::count(axes.of(setting::path), Path::surface) == 0)
    return;
  if (campaign.can_measure(
          store_to(campaign, {Path::surface, link_bytes}, Stores::Kind::gl_map, Level::l2))) {
    measure_stores(campaign, axes.with(setting::path, {}).with(setting::level, {Level::l2}),
                   Stores::Kind::gl_store, {Path::surface}, gl_orders);
  } else {
    campaign.note_lack("OpenGL (`probe store --target gl`)");
  }
}

}  // namespace

void validate(const Stores& e) {
  const Coord& extent = e.extent;
  demand(e.kind == Stores::Kind::store || (e.path == Path::surface && e.texel_bytes == 4),
         "--target gl is RGBA8, so it takes --path surface and --texel-bytes 4");
  check_path_among(e, "a store", can_write);
  demand(e.level != Level::l1, "L1 passes every store on to L2, so stores have no --level l1");
  demand(std::has_single_bit(extent[1]) && extent[1] >= warp_lanes && extent[2] == 1 &&
             (extent[0] == extent[1] || extent[0] == 2 * extent[1]),
         "stores cannot cover " + format_shape(extent) + " texels in every order");
}

const Kernel& Stores::kernel() {
  static const Kernel kernel = whole_gpu_kernel<Stores>(spellings<Stores::Kind>.values,
                                                        {shown<&Stores::order>(order_option)});
  return kernel;
}

Study study() {
  return {.question = "Do surface writes beat global stores, and in which order?",
          .example = "--order row,morton --level l2",
          .settings = {order_option, setting::level, target_option},
          .run = study_store,
          .characterized_paths = paths_where(can_write),
          .kernels = {&Stores::kernel()}};
}

}  // namespace texprobe::store
