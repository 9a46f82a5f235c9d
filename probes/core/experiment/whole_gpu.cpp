#include "probes/core/experiment/whole_gpu.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {

void check_size(const Coord& extent, std::uint32_t texel_bytes) {
  const double bytes = static_cast<double>(extent[0]) * extent[1] * extent[2] * texel_bytes;
  demand(bytes > 0 && bytes <= max_workload_bytes, "--size " + format_shape(extent) +
                                                       " must hold something, and at most " +
                                                       format_bytes(max_workload_bytes));
}

void check_limits(const WholeGpu& e, const Coord& on_path, const Device& device) {
  const Coord limit = device.max_extent(e.path, e.texel_bytes);
  for (const Axis axis : all_of<Axis>()) {
    demand(on_path[index_of(axis)] <= limit[index_of(axis)], [&] {
      return "an image of " + format_shape(e.extent) + " exceeds this device's limit for " +
             name_of(e.path) + " (" + std::to_string(limit[index_of(axis)]) + " texels along " +
             name_of(axis) + "); make it smaller, or name the other paths with --path";
    });
  }
}

void check_path_among(const WholeGpu& e, const std::string& what, bool (*takes)(Path)) {
  if (takes(e.path)) return;
  throw InputError(what + " does not run on " + name_of(e.path) + "; choose from " +
                   joined(paths_where(takes), name_of<Path>));
}

}  // namespace texprobe
