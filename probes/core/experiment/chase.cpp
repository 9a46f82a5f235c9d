#include <algorithm>
#include <bit>
#include <cmath>

#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/kernel.hpp"
#include "probes/core/experiment/listing.hpp"
#include "probes/core/experiment/route.hpp"
#include "probes/core/experiment/settings.hpp"

namespace texprobe {
namespace {

/// Links are 32 bits, which must tell all the texels of an image apart.
constexpr std::uint64_t max_image_bytes = 4 * gib;

/// A chain over wider texels can span more, up to 2^31 of them.
constexpr std::uint64_t max_chain_bytes(const Chase& e) {
  return e.texel_bytes > link_bytes ? 2 * gib * e.texel_bytes : max_image_bytes;
}

/// Lane fetches for one SM in one launch. At 16 cycles each they take under 200 ms at 1 GHz.
constexpr std::uint64_t max_lane_fetches = 8'000'000;

/// Dependent fetches for one warp. At 1,000 cycles each they take under 200 ms at 1 GHz.
constexpr std::uint64_t max_chained_fetches = 140'000;

/// 10 ms at 1 GHz, which leaves the rest of a launch's time to the other phases.
constexpr std::uint32_t max_window_cycles = 10'000'000;

bool has_one_lane(const Chase& e) { return e.spread == 0; }
bool is_misaligned(const Chase& e) { return e.offset != 0; }

void check_places(const Chase& e) {
  const std::uint32_t link = link_texels(e.texel_bytes) / pieces_of(e);
  for (std::size_t axis = 0; axis < e.stride.size(); ++axis) {
    const std::uint64_t most = axis < axes_of(e.path) ? max_image_bytes / 4 : 1;
    demand(e.stride[axis] > 0 && e.stride[axis] <= most, [&] {
      return "--stride " + format_shape(e.stride) + " does not suit " + name_of(e.path);
    });
    demand(e.partner[axis] < e.stride[axis] && e.neighbours[axis] <= e.stride[axis], [&] {
      return "a partner lies outside its place of " + format_shape(e.stride) + " texels";
    });
  }
  demand((e.stride[0] | e.partner[0] | e.neighbours[0]) % link == 0, [&] {
    return "--stride " + std::to_string(e.stride[0]) + " must be a multiple of " +
           std::to_string(link) + " texels, which together hold one link";
  });
  demand(e.neighbours == Coord{} || volume(e.neighbours) / link >= 2,
         [&] { return "a box of " + format_shape(e.neighbours) + " texels holds no neighbour"; });
  demand(
      std::uint64_t{e.stride[0]} * e.stride[1] <= e.footprint_bytes && places_in_footprint(e) > 0,
      [&] {
        return "--footprint " + format_bytes(e.footprint_bytes) +
               " is smaller than one step of the walk";
      });
  const std::uint64_t all = places_in_footprint(e);
  const std::uint64_t visited = e.places == 0 ? all : std::min<std::uint64_t>(all, e.places);
  demand(e.partner_lag > 0 && visited % e.partner_lag == 0, [&] {
    return "the partners' lag must divide the " + std::to_string(visited) + " places";
  });
}

void check_work(const Chase& e) {
  const std::uint32_t most = e.keep == Keep::ordered ? max_ordered_samples : max_timed_fetches;
  demand(e.timed_fetches <= most, [&] {
    return "a warp can keep " + std::to_string(most) + " timed fetches, not " +
           std::to_string(e.timed_fetches) + "; lower --footprint or raise --stride";
  });
  if (e.warps == 0) throw InputError("--warps must be at least 1");
  if (e.keep == Keep::ordered && e.warps != 1) throw InputError("ordered samples need one warp");
  const Route route{e};
  const std::uint64_t chained = (std::uint64_t{e.warm_fetches} + e.timed_fetches) * route.pieces();
  demand(chained <= max_chained_fetches && e.window_cycles <= max_window_cycles &&
             chained * route.lanes() <= max_lane_fetches / e.warps &&
             std::uint64_t{route.length()} * route.lanes() * route.pieces() <= max_chain_texels,
         [&] {
           return "a walk over --footprint " + format_bytes(e.footprint_bytes) +
                  " could hold the GPU for over 200 ms; lower it or raise --stride";
         });
  demand(!e.broken_timer || (e.texel_bytes == link_bytes && !e.rival),
         "--broken-timer needs --texel-bytes 4");
  if (!e.rival) return;
  demand(is_linear(*e.rival) && is_linear(e.path) && e.texel_bytes == link_bytes, [&] {
    return "a rival and its victim must be " + linear_paths_text() + ", with 4-byte texels";
  });
}

void check_list(const Chase& e) {
  double bytes = e.texel_bytes;
  for (std::size_t axis = 0; axis < e.image.size(); ++axis) {
    const double texels = 1.0 * e.image[axis] * e.stride[axis];
    const bool pads = e.period != 0 && axis == index_of(e.axis);
    bytes *= texels + (pads ? std::floor(texels / e.period) * e.padding : 0);
    demand(axis < axes_of(e.path) || 1.0 * e.image[axis] * e.stride[axis] == 1, [&] {
      return name_of(e.path) + " cannot read an image of " + format_shape(listed_extent(e));
    });
  }
  demand(
      bytes > 0 && bytes < max_image_bytes && bytes == static_cast<double>(e.footprint_bytes), [&] {
        return "a list's image must be its footprint, and under " + format_bytes(max_image_bytes);
      });
  demand(e.spread == 0 && e.warps == 1 && e.level == Level::l1 && e.keep == Keep::ordered &&
             !e.rival && !e.broken_timer && e.warm_fetches == 0 && e.window_cycles == 0,
         "a list is for one lane, which times every fetch");
  demand(e.timed_fetches > 0 && e.timed_fetches <= max_listed_fetches, [&] {
    return "a list makes from 1 to " + std::to_string(max_listed_fetches) + " fetches";
  });
  demand(e.lead_fetches < e.timed_fetches, "a list must have fetches after its lead_fetches");
  const std::uint64_t count = listed_count(e);
  demand(count <= UINT32_MAX && e.places <= count,
         "a list has fewer places than are taken from it");
}

void check_table(const Chase& e, const Device* device) {
  const std::string path = "--path " + name_of(e.path);
  demand(e.texel_bytes == link_bytes, path + " is chased with --texel-bytes 4 only");
  demand(!is_listed(e) && !e.broken_timer && e.offset == 0,
         path + " takes no list, --offset or --broken-timer");
  demand(e.level <= furthest_level(e.path), path + " has no --level " + name_of(e.level));
  demand(Route{e}.extent(0) * link_bytes <= chased_table_bytes(e.path),
         path + " has " + format_bytes(chased_table_bytes(e.path)) + " for a chase; lower " +
             (e.spread == 0 ? "--footprint" : "--spread"));
  demand(!is_uncached(e.path) || device == nullptr ||
             e.carveout_bytes == device->source().carveouts.back(),
         path + " always has the largest carve-out");
}

void check_image(const Chase& e, const Device& device) {
  const Coord limit = device.max_extent(e.path, e.texel_bytes);
  const std::string asked =
      is_listed(e) ? "an image of " + format_shape(listed_extent(e))
                   : "--footprint " + format_bytes(e.footprint_bytes) +
                         (e.spread > 0 ? " at --spread " + std::to_string(e.spread) : "");
  std::uint64_t bytes = e.texel_bytes;
  for (const Axis axis : all_of<Axis>()) {
    const std::uint64_t extent =
        is_listed(e) ? listed_extent(e)[index_of(axis)] : Route{e}.extent(index_of(axis));
    demand(extent <= limit[index_of(axis)], [&] {
      return asked + " exceeds this device's limit for " + name_of(e.path) + " (" +
             std::to_string(limit[index_of(axis)]) + " texels of " + format_bytes(e.texel_bytes) +
             " along " + name_of(axis) + ")";
    });
    bytes *= std::bit_ceil(extent);
  }
  const std::uint64_t most = std::min(max_chain_bytes(e), device.source().memory_bytes);
  demand(bytes <= most, [&] {
    return asked + " spans " + format_bytes(bytes) + " on " + name_of(e.path) +
           ", and an image can span " + format_bytes(most);
  });
}

}  // namespace

void check_lanes(const Chase& e) {
  demand(index_of(e.axis) < axes_of(e.path),
         [&] { return "--axis " + name_of(e.axis) + " does not exist on " + name_of(e.path); });
  demand(e.spread > 0 || e.offset == 0, "only a whole warp has an offset");
  if (e.spread == 0) return;
  demand(e.spread <= max_image_bytes / link_bytes,
         [&] { return "--spread " + std::to_string(e.spread) + " is wider than any image"; });
  if (e.stride != Coord{1, 1, 1}) throw InputError("--stride applies to one lane, not to a spread");
}

void check_chase(const Chase& e, const Device* device) {
  check_texel_bytes(e.texel_bytes);
  demand(e.footprint_bytes <= max_chain_bytes(e), [&] {
    return "--footprint " + format_bytes(e.footprint_bytes) + " exceeds the " +
           format_bytes(max_chain_bytes(e)) + " that a chain can address";
  });
  demand(e.l2_fetch_bytes == 0 || (e.l2_fetch_bytes <= 128 && e.level == Level::dram),
         "l2_fetch_bytes is at most 128, and for a chase through DRAM");
  check_lanes(e);
  demand(is_listed(e) || (e.image == Coord{} && e.slow_cycles == 0 && e.period == 0),
         "only a list has an image, slow_cycles or a period");
  (is_listed(e) ? check_list : check_places)(e);
  if (!goes_through_l1(e.path)) check_table(e, device);
  if (device != nullptr) check_image(e, *device);
  if (!is_listed(e)) check_work(e);
  if (device == nullptr) return;
  const Source& source = device->source();
  demand(e.warps <= source.max_warps, [&] {
    return "--warps " + std::to_string(e.warps) + " exceeds the " +
           std::to_string(source.max_warps) + " that an SM of this device holds";
  });
  demand(!e.sm || *e.sm < source.sm_count, [&] {
    return "--sm " + std::to_string(e.sm.value_or(0)) +
           " does not exist; this device has SMs 0 to " + std::to_string(source.sm_count - 1);
  });
  granted_carveout(e.carveout_bytes, source);
}

const Kernel& Chase::kernel() {
  static constexpr std::array names{"chase"};
  static const Kernel kernel = [] {
    using C = Chase;
    Kernel made = kernel_with<C>(names, {shown<&C::footprint_bytes>(setting::footprint),
                                         shown<&C::stride>(setting::stride),
                                         shown<&C::flat>("flat"),
                                         shown<&C::walk>(setting::walk),
                                         shown_if<&C::places, has_one_lane>({"places"}),
                                         shown<&C::partner>("partner"),
                                         shown<&C::partner_lag>("partner_lag"),
                                         hidden<&C::neighbours>("neighbours"),
                                         shown<&C::spread>(setting::spread),
                                         shown<&C::axis>(setting::axis),
                                         shown<&C::warps>(setting::warps),
                                         shown<&C::level>(setting::level),
                                         shown<&C::carveout_bytes>(setting::carveout),
                                         shown<&C::rival>("rival"),
                                         shown<&C::rival_bytes>("rival_bytes"),
                                         hidden<&C::warm_fetches>("warm_fetches"),
                                         hidden<&C::window_cycles>("window_cycles"),
                                         hidden<&C::timed_fetches>("timed_fetches"),
                                         hidden<&C::keep>("keep"),
                                         hidden<&C::broken_timer>("broken_timer"),
                                         shown_if<&C::offset, is_misaligned>(setting::offset),
                                         hidden<&C::listed>("listed"),
                                         hidden<&C::image>("image"),
                                         hidden<&C::slow_cycles>("slow_cycles"),
                                         shown<&C::period>("period"),
                                         shown<&C::padding>("padding"),
                                         hidden<&C::trace_rows>("trace_rows"),
                                         hidden<&C::trace_digest>("trace_digest"),
                                         hidden<&C::first_row>("first_row"),
                                         hidden<&C::lead_fetches>("lead_fetches"),
                                         shown<&C::sm>(setting::sm),
                                         shown<&C::l2_fetch_bytes>("l2_fetch_bytes")});
    made.check = [](const Parameters& e, const Device* device) {
      check_chase(static_cast<const C&>(e), device);
    };
    // Lists that a study makes up have a threshold, and a user's trace has none.
    made.input = [](const Parameters& parameters) {
      const auto& e = static_cast<const C&>(parameters);
      return is_listed(e) && e.slow_cycles == 0 ? UserInput{"trace", e.listed} : UserInput{};
    };
    return made;
  }();
  return kernel;
}

}  // namespace texprobe
