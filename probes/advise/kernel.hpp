#pragma once

#include <algorithm>
#include <memory>

#include "probes/advise/thread_layout.hpp"
#include "probes/core/experiment/texel_formats.hpp"
#include "probes/core/experiment/whole_gpu.hpp"
#include "probes/core/study/number_array.hpp"

namespace texprobe::advise {

/// What the threads do. In one of texprobe's own patterns, each stores the mean of its samples.
enum class Pattern : std::uint8_t {
  stencil2d,
  stencil3d,
  rotate,
  raymarch,
  gather,
  trace,
  /// Reads the list of a `gather` or a `trace`, and fetches nothing.
  coordinates,
  /// The kernel of `--source`.
  user_kernel
};
constexpr auto names_of(Pattern /*tag*/) {
  return named("kernel", "stencil2d", "stencil3d", "rotate", "raymarch", "gather", "trace",
               "coordinates", "source");
}

constexpr bool is_pattern(Pattern kind) { return kind < Pattern::coordinates; }

inline constexpr std::uint32_t max_pattern_reads = 4096;
inline constexpr std::uint32_t max_stencil_radius = 64;
/// The slowest path takes about a second over a dozen passes of this many.
inline constexpr std::uint64_t max_pattern_samples = std::uint64_t{1} << 30U;
/// A grid has at most this many blocks along y and z.
inline constexpr std::uint32_t max_pattern_side = 65535;

/// A kernel as it is compiled to check results: with one set of macros, and with plain loads.
struct PlainProgram {
  std::shared_ptr<const std::string> code;
  Coord grid{};
  /// What the macros divide each side of the grid by, and so how many items a thread takes.
  Coord items{1, 1, 1};
};

/// What a GPU needs to run a variant. A recording keeps none of it, so nothing in one can ever be
/// run, and it makes no difference between two experiments.
struct Program {
  /// The machine code of this variant.
  std::shared_ptr<const std::string> code;
  /// What fills an image in its format, and one in the baseline's precision.
  std::shared_ptr<const std::string> fill;
  std::shared_ptr<const std::string> plain_fill;
  /// With its own macros, to count its samples, and with those of the baseline.
  PlainProgram plain;
  PlainProgram baseline;
  /// What `gather` and `trace` read: for each warp, read and axis in turn, its 32 lanes'
  /// coordinates. Each is a whole number, or the bits of a float if the variant interpolates.
  std::shared_ptr<const std::vector<std::uint32_t>> list;
  /// The texels of `--data`, in the baseline's format.
  std::shared_ptr<const NumberArray> data;

  bool operator==(const Program& /*other*/) const { return true; }
};

/// One way to feed a kernel: a path, a filter, a call, a format, a padding, a layout of the threads
/// and a set of macros.
struct Variant : WholeGpu {
  static const Kernel& kernel();

  Pattern kind = Pattern::user_kernel;
  Filter filter = Filter::point;
  /// Each thread's angles, steps or listed reads.
  std::uint32_t reads = 1;
  /// A stencil's radius, or how far a gather's neighbours lie.
  std::uint32_t reach = 0;
  /// The threads of its list of coordinates, and checksums of that list and of a user's kernel.
  std::uint32_t list_threads = 0;
  std::uint32_t list_digest = 0;
  std::uint32_t source_digest = 0;
  /// A checksum of the user's image; 0 without one.
  std::uint32_t data_digest = 0;

  /// For a pattern: the sectors that a warp's fetch touches, on average, and the median box around
  /// its lanes. They follow from its coordinates and the measured sector; 0 if that is unknown.
  double warp_sectors = 0;
  Coord warp_span{};

  Format format = Format::f32;
  Call call = Call::plain;
  /// The texels that are added to each row in linear or pitched memory.
  std::uint32_t padding = 0;
  Address address = Address::clamp;
  /// With 0, the image takes no layer.
  std::uint32_t layers = 0;
  /// The threads in all, and in a block.
  Coord grid{};
  Coord block{};
  ThreadOrder order = ThreadOrder::rows;
  /// Its macros, as "A=1 B=2".
  std::string defines{};
  /// The passes after which the image changes, and an array must be filled again; 0 for never.
  std::uint32_t refill_every = 0;
  /// The baseline gives the results that every variant is held to. It has these macros, and filters
  /// by hand. The image's values are those that this format can hold.
  Format baseline_format = Format::f32;
  std::string baseline_defines{};

  Program program{};

  bool operator==(const Variant&) const = default;
};

/// What a variant measures beside its time. One that is missing counts as 0.
struct Reading {
  const char* name;

  [[nodiscard]] bool is_in(const Measurement& m) const { return m.readings.contains(name); }
  [[nodiscard]] double of(const Measurement& m) const {
    return is_in(m) ? m.readings.find(name)->second : 0;
  }
};

namespace reading {
/// The largest difference of its results from the baseline's, as a share of the largest result: on
/// an image of noise, and on the timed one if that was tried. That is the user's, or a smooth one.
inline constexpr Reading error{"error"};
inline constexpr Reading smooth_error{"smooth_error"};
/// The same two, for the baseline with the last bit of its coordinates and samples changed.
inline constexpr Reading rounding_error{"rounding_error"};
inline constexpr Reading smooth_rounding_error{"smooth_rounding_error"};
/// One sample's largest error, on values from 0 to 1.
inline constexpr Reading sample_error{"sample_error"};
/// If the values decide where a variant reads, and the user gave none: its fastest pass on noise.
inline constexpr Reading noise_pass_us{"noise_pass_us"};
}  // namespace reading

/// The first of `formats` with the most bits in a channel, and then with the most channels.
inline Format widest_of(const std::vector<Format>& formats) {
  return std::ranges::max(formats, {}, [](Format format) {
    return std::pair{channel_bytes_of(format), channels_of(format)};
  });
}

/// The format with 1, 2 or 4 such `channels`.
inline Format format_with(Channel channel, std::uint32_t channels) {
  const std::vector<Format> formats = uncompressed_formats();
  return *std::ranges::find_if(formats, [&](Format format) {
    return traits_of(format).channel == channel && channels_of(format) == channels;
  });
}

/// Whether a variant stores its channels as the baseline does, and leaves no filtering to the
/// hardware. Its samples are then the baseline's, up to rounding.
constexpr bool has_full_precision(const Variant& w) {
  return traits_of(w.format).channel == traits_of(w.baseline_format).channel &&
         w.filter != Filter::linear;
}

/// Neither a texture nor a surface.
constexpr bool is_plain_load(Path path) { return is_linear(path) && !is_texture(path); }

constexpr ThreadLayout layout_of(const Variant& e) { return {e.block, e.order}; }

/// The image's sides, with its layers, if any, as the third.
constexpr Coord with_layers(const Variant& w) {
  return {w.extent[0], w.extent[1], std::max(w.extent[2], w.layers)};
}

/// The block that every variant is timed with first.
constexpr Coord usual_block(const Coord& grid) {
  return grid[1] > 1 || grid[2] > 1 ? Coord{32, 8, 1} : Coord{256, 1, 1};
}

/// Whether it differs from the baseline at most in how it reaches the same values, and in its
/// macros.
constexpr bool reads_as_baseline(const Variant& e) {
  return e.format == e.baseline_format && has_full_precision(e);
}

/// `e` as the baseline reads its image: with plain loads, and with channels of the widest format.
Variant as_plain(Variant e);

/// The texels from one row to the next, where the image lies in linear or pitched memory. Pitched
/// rows start as `cudaMallocPitch` would place them.
constexpr std::uint64_t pitch_texels(const Variant& e) {
  const std::uint64_t width = e.extent[0];
  const bool pitched = memory_of(e.path) == Memory::pitched;
  return (pitched ? usual_pitch(width * e.texel_bytes) / e.texel_bytes : width) + e.padding;
}

/// The rows from one slice or layer to the next.
constexpr std::uint32_t slice_rows(const Variant& e) {
  // In a stack of layers, a row of zeros lies between each and the next.
  if (axes_of(e.path) == 2 && e.layers > 0) return e.extent[1] + 1;
  // An even number of padded rows would bring the slices back into the same banks.
  return e.padding > 0 && e.extent[2] > 1 ? e.extent[1] | 1U : e.extent[1];
}

/// The texels of the image with its padding.
constexpr std::uint64_t stored_texels(const Variant& e) {
  return (std::uint64_t{e.extent[0]} + e.padding) * slice_rows(e) * with_layers(e)[2];
}

/// The image as a texture on `e`'s path sees it: a linear one has all the rows end to end.
constexpr Coord extent_on_path(const Variant& e) {
  const Coord extent = with_layers(e);
  if (axes_of(e.path) == 2 && e.layers > 0) return {extent[0], (slice_rows(e) * extent[2]) - 1, 1};
  if (axes_of(e.path) == 1)
    return {static_cast<std::uint32_t>(std::min<std::uint64_t>(stored_texels(e), UINT32_MAX)), 1,
            1};
  return {extent[0], extent[1], axes_of(e.path) == 3 ? extent[2] : 1};
}

/// The most that a kernel may declare in shared memory, which constant memory holds too.
inline constexpr std::uint64_t most_table_bytes = 48 * kib;

/// Whether each sample is one fetch, which is the fewest instructions that a read can take.
constexpr bool samples_in_one_fetch(const Variant& e) {
  return is_texture(e.path) && (e.filter == Filter::point || e.filter == Filter::linear);
}

/// Whether `tex2Dgather` can read the image of `w` on `path`.
constexpr bool can_gather(Path path, const Variant& w) {
  return is_texture(path) && memory_of(path) == Memory::flat_array && axes_in(w.extent) == 2;
}

/// Whether `e` can name a mipmap level. A gather has no such form.
constexpr bool can_name_level(const Variant& e) {
  return is_image_texture(e.path) && e.filter != Filter::gather;
}

/// Whether the image has rows, and the kernel or the texture can take any distance between them.
constexpr bool can_pad(const Variant& e) {
  return axes_in(e.extent) > 1 &&
         (is_plain_load(e.path) || is_uncached(e.path) || memory_of(e.path) == Memory::pitched);
}

/// Whether the hardware can interpolate the image of `w` on `path`. It never mixes layers.
constexpr bool filters_in_hardware(Path path, const Variant& w) {
  return w.layers > 0 ? is_image_texture(path) : can_filter(path);
}

/// What one of texprobe's own patterns needs on any path.
void check_pattern(const Variant& w);

/// As a recording keeps them, but for its `kind`.
std::vector<Field> pattern_fields();

void validate(const Variant& e);
UserInput input_of(const Variant& e);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Variant& e);

/// Copies linear memory into an array.
struct Upload : WholeGpu {
  static const Kernel& kernel();
};

void validate(const Upload& e);
Measurement time_on_gpu(gpu::LaunchTimer& timer, const Upload& e);

}  // namespace texprobe::advise
