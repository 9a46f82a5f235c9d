#include <algorithm>
#include <bit>
#include <regex>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"

namespace texprobe::advise {
namespace {

/// Only names and simple values, so that they are safe in a command and in a spreadsheet.
bool are_defines(const std::string& text) {
  static const std::regex define{"[A-Za-z_]\\w*=[\\w.+-]+"};
  return text.empty() ||
         (text.size() <= 1000 && std::ranges::all_of(split(text, " "), [](const std::string& one) {
            return std::regex_match(one, define);
          }));
}

}  // namespace

void check_pattern(const Variant& w) {
  const Coord sides = with_layers(w);
  const std::string size = "--size " + format_shape(sides);
  const bool listed =
      w.kind == Pattern::gather || w.kind == Pattern::trace || w.kind == Pattern::coordinates;
  const bool stencil = w.kind == Pattern::stencil2d || w.kind == Pattern::stencil3d;
  check_size(w.extent, 1);
  demand(w.reads >= 1 && w.reads <= max_pattern_reads,
         "a thread makes from 1 to " + std::to_string(max_pattern_reads) + " reads");
  demand(!stencil || (w.reach >= 1 && w.reach <= max_stencil_radius),
         "--radius must be from 1 to " + std::to_string(max_stencil_radius));
  demand(!listed || (w.list_threads > 0 && w.list_threads % warp_lanes == 0),
         "a list of coordinates must fill whole warps");
  with_pattern(w, nullptr, [&]<class Threads>(const Threads& pattern) {
    demand(volume(pattern.threads) * sizeof(float) <= max_workload_bytes,
           size + " makes over " + format_bytes(max_workload_bytes) + " of results");
    demand(axes_in(sides) == Threads::axes, size + " does not have the " +
                                                std::to_string(Threads::axes) + " axes of " +
                                                name_of(w.kind));
    demand(Threads::interpolates == (w.filter != Filter::point),
           name_of(w.kind) + " cannot run with the filter " + name_of(w.filter));
    demand(!Threads::interpolates ||
               *std::min_element(sides.begin(), sides.begin() + Threads::axes) >= 2,
           size + " has no two texels to interpolate between");
  });
  demand(w.filter == Filter::point || sides[0] <= max_pattern_side,
         size + " is too wide for a float to hold a position between its texels");
  demand(std::max(sides[1], sides[2]) <= max_pattern_side,
         size + " exceeds " + std::to_string(max_pattern_side) + " texels along y or z");
  demand(samples_in_pass(w) <= max_pattern_samples,
         size + " makes " + std::to_string(samples_in_pass(w)) +
             " samples in one pass, and the limit is " + std::to_string(max_pattern_samples));
}

void validate(const Variant& e) {
  const std::string path = name_of(e.path);
  const bool deep = axes_in(e.extent) == 3;
  check_through_l1(e.path);
  demand(
      !is_compressed(e.format) && !is_compressed(e.baseline_format) && e.filter != Filter::gather,
      "compressed formats and gather are for `probe rate`");
  demand(e.layers == 0 || !deep, "an image with three axes has no --layers");
  if (e.layers > 0) {
    demand(memory_of(e.path) != Memory::flat_array, path + " has no layers");
    demand(axes_of(e.path) != 2 || !repeats(e.address),
           "layers that are stacked on " + path + " cannot " + name_of(e.address));
  } else {
    demand(memory_of(e.path) != Memory::layered_array || deep, path + " needs --layers");
    demand(axes_of(e.path) == 1 || (axes_of(e.path) == 3) == deep,
           path + " cannot read an image of --size " + format_shape(e.extent));
  }
  demand(e.filter != Filter::linear || filters_in_hardware(e.path, e), path + " cannot filter");
  demand(e.texel_bytes == bytes_of(e.format),
         "a texel of " + name_of(e.format) + " has another size");
  demand(static_cast<double>(volume(e.extent)) * e.layers * e.texel_bytes <= max_workload_bytes,
         "--layers " + std::to_string(e.layers) + " of " + name_of(e.format) + " take over " +
             format_bytes(max_workload_bytes));
  if (e.kind != Pattern::user_kernel) check_pattern(e);
  const auto threads_in = [](const Coord& c) { return 1.0 * c[0] * c[1] * c[2]; };
  demand(threads_in(e.grid) >= 1 && threads_in(e.grid) * sizeof(float) <= max_workload_bytes,
         "--grid " + format_shape(e.grid) + " must have from 1 to 2^28 threads");
  demand(threads_in(e.block) >= 1 && threads_in(e.block) <= 1024 && e.block[2] <= 64,
         "--block " + format_shape(e.block) + " must have at most 1024 threads, and 64 along z");
  demand(e.grid[1] <= max_pattern_side * e.block[1] && e.grid[2] <= max_pattern_side * e.block[2],
         "--grid " + format_shape(e.grid) + " needs over 65535 blocks along y or z");
  demand(are_defines(e.defines) && are_defines(e.baseline_defines),
         "--define takes NAME=VALUE, where a value is a number or a name");
}

UserInput input_of(const Variant& e) {
  if (e.kind == Pattern::trace) return {"trace", std::to_string(e.list_digest)};
  return e.kind == Pattern::user_kernel ? UserInput{"source", std::to_string(e.source_digest)}
                                        : UserInput{};
}

const Kernel& Variant::kernel() {
  static const Kernel kernel = [] {
    using V = Variant;
    Kernel made = whole_gpu_kernel<V>(
        spellings<Pattern>.values,
        {shown<&V::extent>("extent"), shown<&V::filter>(setting::filter), shown<&V::reads>("reads"),
         shown<&V::reach>("reach"), hidden<&V::list_threads>("list_threads"),
         hidden<&V::list_digest>("list_digest"), hidden<&V::warp_sectors>("warp_sectors"),
         hidden<&V::warp_span>("warp_span"), hidden<&V::source_digest>("source_digest"),
         shown<&V::format>(setting::format), shown<&V::address>("address"),
         shown<&V::layers>("layers"), shown<&V::grid>("grid"), shown<&V::block>("block"),
         shown<&V::defines>("defines"), shown<&V::refill_every>("refill_every"),
         hidden<&V::baseline_format>("baseline_format"),
         hidden<&V::baseline_defines>("baseline_defines")});
    using namespace reading;
    made.readings = {error.name,          sample_error.name,          smooth_error.name,
                     rounding_error.name, smooth_rounding_error.name, smooth_pass_us.name};
    return made;
  }();
  return kernel;
}

void validate(const Upload& e) { demand(is_array(e.path), name_of(e.path) + " is not an array"); }

const Kernel& Upload::kernel() {
  static constexpr std::array names{"upload"};
  static const Kernel kernel = whole_gpu_kernel<Upload>(names, {});
  return kernel;
}

}  // namespace texprobe::advise
