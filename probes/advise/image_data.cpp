#include "probes/advise/image_data.hpp"

#include "analysis/random.hpp"

namespace texprobe::advise {
namespace {

using ArrayShape = std::vector<std::uint64_t>;

constexpr std::uint64_t most_texel_channels = 4;

Channel channel_in(const ImageData& data) {
  switch (data.array.type) {
    case Number::float32: return Channel::f32;
    case Number::float16: return Channel::f16;
    case Number::uint8: return Channel::unorm8;
    case Number::uint16: return Channel::unorm16;
    default:
      throw InputError(data.file + " holds " + name_of(data.array.type) +
                       ", and an image must be float32, float16, uint8 or uint16; convert it with "
                       ".astype(numpy.float32)");
  }
}

ArrayShape without_ones(ArrayShape shape) {
  std::erase(shape, 1U);
  return shape;
}

/// The shape in NumPy's order of an image like `w` with this many `channels`.
ArrayShape shape_for(const Variant& w, std::uint32_t channels) {
  const Coord sides = with_layers(w);
  return without_ones({sides[2], sides[1], sides[0], channels});
}

std::uint32_t channels_in(const ImageData& data, const Variant& w) {
  for (const std::uint32_t channels : {1U, 2U, 4U})
    if (without_ones(data.array.shape) == shape_for(w, channels)) return channels;
  const std::string found = data.file + " has the shape " + data.array.shape_text();
  demand(without_ones(data.array.shape) != shape_for(w, 3),
         found + ", and a texel has 1, 2 or 4 channels; add a fourth with numpy.pad");
  throw InputError(found + ", but an image of " + short_shape(w.extent) + " texels" +
                   (w.layers > 0 ? " with --layers " + std::to_string(w.layers) : "") + " has " +
                   NumberArray{.shape = shape_for(w, 1)}.shape_text() +
                   ", with a last axis of 2 or 4 if it has channels");
}

}  // namespace

std::uint32_t digest_of_bytes(std::string_view bytes) {
  std::uint64_t digest = bytes.size();
  const auto take = [&](std::size_t count) {
    std::uint64_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), count);
    digest = ((digest ^ (digest >> 32U)) * golden_multiplier) + word;
    bytes.remove_prefix(count);
  };
  while (bytes.size() > sizeof(digest)) take(sizeof(digest));
  take(bytes.size());
  return std::max(1U, static_cast<std::uint32_t>(scramble(digest)));
}

Coord ImageData::guessed_extent(bool layered) const {
  ArrayShape sides = array.shape;
  if (sides.size() > (layered ? 2 : 1) && sides.back() <= most_texel_channels) sides.pop_back();
  demand(array.count() > 0 && sides.size() > (layered ? 1 : 0) && sides.size() <= 3 &&
             std::ranges::max(sides) <= UINT32_MAX,
         file + " has the shape " + array.shape_text() + ", and an image has " +
             (layered ? "(layers, width) or (layers, height, width)"
                      : "(width,), (height, width) or (depth, height, width)") +
             ", with a last axis of 2 or 4 if it has channels");
  if (layered && sides.size() == 2) sides.insert(sides.begin() + 1, 1);
  Coord extent{1, 1, 1};
  std::ranges::transform(sides.rbegin(), sides.rend(), extent.begin(),
                         [](std::uint64_t side) { return static_cast<std::uint32_t>(side); });
  return extent;
}

void use_data(const ImageData& data, Variant& common, std::vector<Format>& formats) {
  const Channel channel = channel_in(data);
  const std::uint32_t channels = channels_in(data, common);
  const Format own = format_with(channel, channels);
  if (formats.empty()) {
    formats = {own};
    if (channel == Channel::f32) formats.push_back(format_with(Channel::f16, channels));
  }
  const std::string holds = data.file + " holds texels of " + name_of(own);
  for (const Format format : formats)
    demand(channels_of(format) == channels,
           holds + ", so --format " + name_of(format) + " has the wrong number of channels");
  demand(widest_of(formats) == own, holds + ", which must be the widest in --format, but that is " +
                                        name_of(widest_of(formats)));
  common.data_digest = digest_of_bytes(data.array.bytes);
  common.program.data = std::make_shared<NumberArray>(data.array);
}

}  // namespace texprobe::advise
