#include "probes/advise/launch/reads.hpp"

#include <fmt/format.h>

namespace texprobe::advise::launches {
namespace {

/// Every block copies a table into its shared memory, so a larger one costs more than it saves. It
/// also leaves room in constant memory for the user's own variables.
constexpr std::uint64_t most_copied_table_bytes = 16 * kib;

/// device/by_hand.cuh interpolates along no longer an axis.
constexpr std::uint32_t most_interpolated_texels = (1U << 22U) - 1;

/// What every GPU allows a texture in linear memory, a gather, and a pitched texture along y.
constexpr std::uint64_t most_linear_texels = std::uint64_t{1} << 27U;
constexpr std::uint32_t most_gathered_side = 16384;
constexpr std::uint32_t most_pitched_side = 65000;

constexpr std::uint64_t line_bytes = 128;
constexpr std::uint64_t sector_bytes = 32;

constexpr std::uint64_t in_whole(std::uint64_t bytes, std::uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// The digits that `settings_of` in device/image_copy.cuh gives, from CUDA's own numbers.
unsigned settings_for(const LaunchImage& image, std::uint32_t axes) {
  const bool linear = image.storage == Storage::linear;
  unsigned digits = is_unsigned(image.type) ? 1 : 0;
  if (is_float(image.type)) digits = 2;
  const auto add = [&](unsigned digit) { digits = (16 * digits) + digit; };
  add(bytes_of(image.type));
  for (const bool flag :
       {image.interpolates, image.normalized_values, image.normalized_coordinates && !linear})
    add(flag ? 1 : 0);
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const bool counts = !linear && axis < axes && image.extent[axis] > 1;
    add(counts ? std::array{1U, 3U, 0U, 2U}[static_cast<std::size_t>(image.address[axis])] : 1);
  }
  return digits;
}

std::string read_text(const Image& image, const Read& read) {
  std::string text;
  if (read.path == Path::shared || read.path == Path::constant)
    text = " from " + name_of(read.path) + " memory";
  else if (needs_copy(image, read) && read.how != Read::How::gather)
    text = (read.padded ? " from padded rows through " : " through ") + name_of(read.path);
  if (read.how == Read::How::lod0) text += " with " + name_of(image.fetch) + "Lod";
  if (read.how == Read::How::gather) text += " with tex2Dgather";
  return text;
}

}  // namespace

Read own_read(const Image& image) {
  const LaunchImage& shape = image.shape;
  if (shape.storage == Storage::linear) return {Path::tex1d};
  if (shape.storage == Storage::pitched) return {Path::pitch2d};
  if (shape.layered) return {Path::layered};
  return {shape.axes == 3 ? Path::array3d : Path::array2d};
}

std::vector<Read> reads_for(const Image& image) {
  using enum Read::How;
  const LaunchImage& shape = image.shape;
  const Read own = own_read(image);
  std::vector reads{own};
  if (image.fetch == Fetch::other) return reads;
  if (image.fetch != Fetch::tex1Dfetch) reads.push_back({own.path, lod0});

  const std::uint32_t longest = std::ranges::max(shape.extent);
  // A copy is sampled as CUDA says that the original is, which leaves out the border's colour.
  if (image.fetch == Fetch::tex2D && shape.axes == 2 && longest <= most_pitched_side &&
      shape.border == std::array<float, 4>{}) {
    for (const Read::How how : {plain, lod0})
      for (const Read& read :
           {Read{Path::array2d, how}, Read{Path::pitch2d, how}, Read{Path::pitch2d, how, true}})
        find_or_add(reads, read);
    if (shape.address[0] == Address::clamp && shape.address[1] == Address::clamp &&
        longest <= most_gathered_side)
      reads.push_back({Path::array2d, gather});
  }
  // With a border, the texture unit mixes an image of one axis with the border above it.
  if (shape.interpolates && (longest > most_interpolated_texels ||
                             (axes_of(image.fetch) == 1 && shape.address[1] == Address::border)))
    return reads;
  for (const Path path : {Path::ldg, Path::global}) {
    reads.push_back({path});
    if (axes_in(shape.extent) > 1) reads.push_back({path, plain, true});
  }
  // It would normalize each texel before mixing them, and so round unlike every other variant.
  if (volume(shape.extent) <= most_linear_texels &&
      !(shape.interpolates && shape.normalized_values))
    find_or_add(reads, {Path::tex1d});
  if (volume(shape.extent) * shape.texel_bytes() <= most_copied_table_bytes)
    append(reads, {{Path::shared}, {Path::constant}});
  return reads;
}

bool needs_copy(const Image& image, const Read& read) {
  return read.path != own_read(image).path || read.padded || read.how == Read::How::gather;
}

bool finds_texels(const Image& image, const Read& read) {
  return needs_copy(image, read) &&
         (texprobe::axes_of(read.path) == 1 || read.how == Read::How::gather);
}

CopyPlan copy_plan(const Image& image, const Read& read) {
  const LaunchImage& shape = image.shape;
  const auto [width, height, depth] = shape.extent;
  CopyPlan::Memory memory = CopyPlan::plain;
  if (read.path == Path::tex1d) memory = CopyPlan::linear;
  if (read.path == Path::pitch2d) memory = CopyPlan::pitched;
  if (is_array(read.path))
    memory = read.how == Read::How::gather ? CopyPlan::gathered : CopyPlan::array;
  std::uint64_t row_bytes = std::uint64_t{width} * shape.texel_bytes();
  if (is_plain_load(read.path) && !read.padded && shape.storage != Storage::array) {
    memory = CopyPlan::in_place;
    if (shape.storage == Storage::pitched) row_bytes = shape.pitch_bytes;
  }
  if (memory == CopyPlan::pitched) row_bytes = usual_pitch(row_bytes);
  // An odd number of lines and a sector more put successive rows into other banks of both kinds.
  if (read.padded) row_bytes = (in_whole(row_bytes, line_bytes) | line_bytes) + sector_bytes;
  const std::uint32_t axes = axes_of(image.fetch);
  return {memory,
          width,
          height,
          depth,
          axes,
          shape.texel_bytes(),
          static_cast<unsigned>(row_bytes / shape.texel_bytes()),
          read.padded && depth > 1 ? height | 1U : height,
          settings_for(shape, axes)};
}

std::string names_text(const std::vector<const Image*>& images) {
  if (images.size() == 1) return images.front()->name();
  const bool whole = std::ranges::none_of(images, &Image::is_field);
  std::vector<std::string> names(images.size());
  std::ranges::transform(images, names.begin(), [&](const Image* image) {
    return whole ? std::to_string(image->argument) : image->name();
  });
  return (whole ? "arguments " : "") + joined_with_and(names);
}

std::string reading_text(const std::vector<Image>& images, const std::vector<Read>& reads) {
  std::vector<std::string> ways;
  std::vector<std::vector<const Image*>> readers;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (reads[i] == own_read(images[i])) continue;
    const std::size_t way = find_or_add(ways, read_text(images[i], reads[i]));
    readers.resize(ways.size());
    readers[way].push_back(&images[i]);
  }
  for (std::size_t way = 0; way < ways.size(); ++way) {
    const bool all = images.size() > 1 && readers[way].size() == images.size();
    ways[way].insert(0, all ? "every texture" : names_text(readers[way]));
  }
  return joined(ways, {}, "; ");
}

}  // namespace texprobe::advise::launches
