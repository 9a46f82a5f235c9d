#include <algorithm>
#include <bit>
#include <regex>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/advise/usual_patterns.hpp"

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

/// A coordinate is an int, and a mirrored image repeats after twice its side.
constexpr std::uint32_t longest_image_side = (1U << 30U) - 1;

/// No GPU holds this much, and no count of bytes below it overflows.
constexpr std::uint64_t most_image_bytes = 1024 * gib;

/// Every GPU takes pitches that are multiples of this, and gathers from arrays up to this size.
constexpr std::uint32_t pitch_unit_bytes = 32;
constexpr std::uint32_t longest_gathered_side = 32768;

/// An image of `advise` is limited by the GPU's memory, and not by `max_workload_bytes`.
void check_image_size(const Coord& sides, std::uint32_t texel_bytes) {
  const double bytes = 1.0 * sides[0] * sides[1] * sides[2] * texel_bytes;
  demand(bytes > 0 && bytes <= most_image_bytes && std::ranges::max(sides) <= longest_image_side,
         "--size " + format_shape(sides) + " must hold something, and at most " +
             format_bytes(most_image_bytes) + ", with under 2^30 texels along a side");
}

/// A simulation runs no variant, and so needs no room for one.
void check_memory(const Variant& e, const Source& gpu) {
  if (gpu.kind == SourceKind::simulated || gpu.memory_bytes == 0) return;
  const std::uint64_t image = stored_texels(e) * e.texel_bytes;
  const std::uint64_t plain = volume(with_layers(e)) * as_plain(e).texel_bytes;
  const std::uint64_t needed = std::max(plain, is_array(e.path) ? 2 * image : image) +
                               (e.data_digest == 0 ? 0 : plain) +
                               (3 * volume(e.grid) * sizeof(float));
  const auto in_gib = [](std::uint64_t bytes) {
    return in_tenths(static_cast<double>(bytes) / gib) + " GiB";
  };
  demand(needed <= gpu.memory_bytes, [&] {
    return "an image of " + short_shape(with_layers(e)) + " texels of " + name_of(e.format) +
           " needs " + in_gib(needed) + " on " + name_of(e.path) +
           ", with the copies that fill and check it, and this GPU has " + in_gib(gpu.memory_bytes);
  });
}

void check_variant(const Parameters& parameters, const Device* device) {
  const auto& e = static_cast<const Variant&>(parameters);
  check_texel_bytes(e.texel_bytes);
  validate(e);
  if (device == nullptr) return;
  check_memory(e, device->source());
  if (is_texture(e.path) || is_array(e.path)) check_limits(e, extent_on_path(e), *device);
}

void check_upload(const Parameters& parameters, const Device* device) {
  const auto& e = static_cast<const Upload&>(parameters);
  check_texel_bytes(e.texel_bytes);
  validate(e);
  if (device != nullptr) check_limits(e, extent_on_path(e), *device);
}

/// How a pattern that makes too many samples can make fewer.
std::string fewer_samples(Variant w) {
  for (const PatternOption& option : pattern_options()) {
    if (std::ranges::count(option.patterns, w.kind) == 0 || w.list_threads > 0) continue;
    std::uint32_t& value = w.*option.field;
    while (value > 1 && samples_in_pass(w) > max_pattern_samples) --value;
    if (samples_in_pass(w) <= max_pattern_samples)
      return "it fits with --" + std::string{option.name} + " " + std::to_string(value) +
             ", or with a smaller size";
  }
  return w.kind == Pattern::trace ? "give fewer rows" : "give a smaller size";
}

/// What `e` asks of its path beyond reading the image.
void check_reading(const Variant& e) {
  const std::string path = name_of(e.path);
  demand(e.filter != Filter::linear || filters_in_hardware(e.path, e), path + " cannot filter");
  demand(e.filter != Filter::gather ||
             (can_gather(e.path, e) && std::ranges::max(e.extent) <= longest_gathered_side),
         "a gather reads a 2D array of at most " + std::to_string(longest_gathered_side) +
             " texels along a side");
  demand(e.call == Call::plain || can_name_level(e), path + " has no lod0 with this filter");
  demand(e.padding == 0 ||
             (can_pad(e) && e.padding <= pitch_unit_bytes * warp_lanes &&
              (axes_of(e.path) == 1 || e.padding * e.texel_bytes % pitch_unit_bytes == 0)),
         "the rows on " + path + " cannot be padded by " + std::to_string(e.padding) + " texels");
  demand(goes_through_l1(e.path) || stored_texels(e) * e.texel_bytes <= most_table_bytes,
         path + " holds an image of at most " + format_bytes(most_table_bytes));
  demand(!has_own_caches(e.path) || e.refill_every == 0,
         "the copy into " + path + " memory is not timed, so it takes no --refill-every");
}

}  // namespace

Variant as_plain(Variant e) {
  e.format = format_with(traits_of(e.baseline_format).channel, channels_of(e.format));
  e.texel_bytes = bytes_of(e.format);
  e.path = Path::global;
  e.filter = Filter::manual;
  e.call = Call::plain;
  e.padding = 0;
  e.order = ThreadOrder::rows;
  e.program.fill = e.program.plain_fill;
  return e;
}

void check_pattern(const Variant& w) {
  const Coord sides = with_layers(w);
  const std::string size = "--size " + format_shape(sides);
  const bool listed =
      w.kind == Pattern::gather || w.kind == Pattern::trace || w.kind == Pattern::coordinates;
  const bool stencil = w.kind == Pattern::stencil2d || w.kind == Pattern::stencil3d;
  check_image_size(w.extent, 1);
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
  demand(samples_in_pass(w) <= max_pattern_samples, [&] {
    return size + " makes " + std::to_string(samples_in_pass(w)) +
           " samples in one pass, and the limit is " + std::to_string(max_pattern_samples) + "; " +
           fewer_samples(w);
  });
}

void validate(const Variant& e) {
  const std::string path = name_of(e.path);
  const bool deep = axes_in(e.extent) == 3;
  demand(!is_compressed(e.format) && !is_compressed(e.baseline_format),
         "compressed formats are for `probe rate`");
  demand(e.layers == 0 || !deep, "an image with three axes has no --layers");
  check_image_size(with_layers(e), e.texel_bytes);
  if (e.layers > 0) {
    demand(memory_of(e.path) != Memory::flat_array, path + " has no layers");
    demand(axes_of(e.path) != 2 || !repeats(e.address),
           "layers that are stacked on " + path + " cannot " + name_of(e.address));
  } else {
    demand(memory_of(e.path) != Memory::layered_array || deep, path + " needs --layers");
    demand(axes_of(e.path) == 1 || (axes_of(e.path) == 3) == deep,
           path + " cannot read an image of --size " + format_shape(e.extent));
  }
  check_reading(e);
  demand(e.texel_bytes == bytes_of(e.format),
         "a texel of " + name_of(e.format) + " has another size");
  if (e.kind != Pattern::user_kernel) check_pattern(e);
  const auto threads_in = [](const Coord& c) { return 1.0 * c[0] * c[1] * c[2]; };
  demand(threads_in(e.grid) >= 1 && threads_in(e.grid) * sizeof(float) <= max_workload_bytes,
         "--grid " + format_shape(e.grid) + " must have from 1 to 2^28 threads");
  demand(threads_in(e.block) >= 1 && threads_in(e.block) <= 1024 && e.block[2] <= 64,
         "--block " + format_shape(e.block) + " must have at most 1024 threads, and 64 along z");
  demand(e.grid[1] <= max_pattern_side * e.block[1] && e.grid[2] <= max_pattern_side * e.block[2],
         "--grid " + format_shape(e.grid) + " needs over 65535 blocks along y or z");
  demand(e.order == ThreadOrder::rows || std::has_single_bit(volume(e.block)),
         "only a block whose sides are powers of two has another order than rows");
  demand(are_defines(e.defines) && are_defines(e.baseline_defines),
         "--define takes NAME=VALUE, where a value is a number or a name");
}

UserInput input_of(const Variant& e) {
  if (e.kind == Pattern::trace) return {"trace", std::to_string(e.list_digest)};
  if (e.kind == Pattern::user_kernel) return {"source", std::to_string(e.source_digest)};
  return e.data_digest == 0 ? UserInput{} : UserInput{"data", std::to_string(e.data_digest)};
}

std::vector<Field> pattern_fields() {
  using V = Variant;
  return {shown<&V::extent>("extent"),
          shown<&V::filter>(setting::filter),
          shown<&V::reads>("reads"),
          shown<&V::reach>("reach"),
          hidden<&V::list_threads>("list_threads"),
          hidden<&V::list_digest>("list_digest"),
          hidden<&V::warp_sectors>("warp_sectors"),
          hidden<&V::warp_span>("warp_span"),
          hidden<&V::source_digest>("source_digest"),
          shown<&V::format>(setting::format),
          shown<&V::address>("address"),
          shown<&V::layers>("layers"),
          shown<&V::grid>("grid"),
          shown<&V::block>("block"),
          shown<&V::defines>("defines"),
          shown<&V::refill_every>("refill_every"),
          hidden<&V::baseline_format>("baseline_format"),
          hidden<&V::baseline_defines>("baseline_defines"),
          shown<&V::call>("call"),
          shown<&V::order>("thread_order"),
          shown<&V::padding>("padding"),
          hidden<&V::data_digest>("data_digest")};
}

const Kernel& Variant::kernel() {
  static const Kernel kernel = [] {
    Kernel made = whole_gpu_kernel<Variant>(spellings<Pattern>.values, pattern_fields());
    made.check = check_variant;
    using namespace reading;
    made.readings = {error.name,          sample_error.name,          smooth_error.name,
                     rounding_error.name, smooth_rounding_error.name, noise_pass_us.name};
    return made;
  }();
  return kernel;
}

void validate(const Upload& e) {
  check_image_size(e.extent, e.texel_bytes);
  demand(is_array(e.path), name_of(e.path) + " is not an array");
}

const Kernel& Upload::kernel() {
  static constexpr std::array names{"upload"};
  static const Kernel kernel = [] {
    Kernel made = whole_gpu_kernel<Upload>(names, {});
    made.check = check_upload;
    return made;
  }();
  return kernel;
}

}  // namespace texprobe::advise
