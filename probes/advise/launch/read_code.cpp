// Writes the function that reads one image in one way.

#include "probes/advise/launch/read_code.hpp"

#include <fmt/format.h>

namespace texprobe::advise::launches {
namespace {

constexpr std::array side_names{"width", "height", "depth"};
constexpr std::string_view coordinate_names = "uvw";
constexpr std::string_view texel_names = "xyz";

/// CUDA's type for a texel as it is stored.
std::string stored_type(const LaunchImage& image) {
  constexpr std::array scalars{
      "signed char",    "unsigned char", "short", "unsigned short", "int", "unsigned", "", "",
      "unsigned short", "float"};
  constexpr std::array vectors{"char", "uchar", "short", "ushort", "int",
                               "uint", "",      "",      "ushort", "float"};
  const auto index = static_cast<std::size_t>(image.type);
  return image.channels == 1 ? scalars.at(index)
                             : vectors.at(index) + std::to_string(image.channels);
}

/// The type of the four channels that a texture gives.
std::string four_of(const LaunchImage& image) {
  if (gives_floats(image)) return "float4";
  return is_unsigned(image.type) ? "uint4" : "int4";
}

/// The stored value that stands for 1.
std::uint32_t unit_of(const LaunchImage& image) {
  return (1U << ((8 * bytes_of(image.type)) - (is_unsigned(image.type) ? 0 : 1))) - 1;
}

class ReadWriter {
 public:
  ReadWriter(const Image& image, const Read& read, bool coarse)
      : image_{image.shape},
        fetch_{image.fetch},
        read_{read},
        plan_{copy_plan(image, read)},
        coarse_{coarse} {
    // Beyond its ends, `tex1Dfetch` gives zeros.
    if (fetch_ == Fetch::tex1Dfetch) {
      image_.address[0] = Address::border;
      image_.border = {};
      image_.normalized_coordinates = false;
    }
  }

  [[nodiscard]] std::string sizes() const {
    return fmt::format("constexpr int width = {}, height = {}, depth = {};\n", plan_.width,
                       plan_.height, plan_.depth);
  }

  /// The function that gives one texel, in stored units.
  [[nodiscard]] std::string texel_function() const {
    const std::string stored = stored_type(image_);
    const std::uint64_t texels = std::uint64_t{plan_.pitch} * plan_.rows * plan_.depth;
    std::string code =
        fmt::format("constexpr {} pitch = {}, rows = {};\n",
                    texels > INT32_MAX ? "long long" : "int", plan_.pitch, plan_.rows);
    if (is_table())
      code += fmt::format("static __{}__ {} table[{}];\n", name_of(read_.path), stored, texels);
    code += fmt::format(
        "\n__device__ __forceinline__ {} texel(unsigned long long{}, int x, int y, int z) {{\n",
        four_of(image_), is_table() ? "" : " image");
    if (const std::string outside = outside_test(); !outside.empty())
      code += fmt::format("  if ({})\n    return {};\n", outside, border_texel());
    code += "  const auto index = (z * rows + y) * pitch + x;\n";
    if (read_.path == Path::tex1d)
      return code + fmt::format("  return ::tex1Dfetch<{}>(image, index);\n}}\n", four_of(image_));
    if (!is_table())
      code += fmt::format("  const auto* const texels = (const {}*)image;\n", stored);
    if (read_.path == Path::global) code += "  __builtin_assume(__isGlobal(texels));\n";
    const char* load = read_.path == Path::ldg ? "__ldg(texels + index)" : "texels[index]";
    code += fmt::format("  const {} t = {};\n", stored, is_table() ? "table[index]" : load);
    return code + "  return " + made([&](std::uint32_t channel) {
             return decoded(image_.channels == 1 ? "t" : fmt::format("t.{}", "xyzw"[channel]));
           }) +
           ";\n}\n";
  }

  [[nodiscard]] std::string body() const {
    std::string code;
    for (std::uint32_t axis = 0; axis < axes_of(fetch_); ++axis) code += axis_line(axis);
    if (is_layered(fetch_)) code += "  const int z = min(unsigned(layer), depth - 1U);\n";
    const std::string four = four_of(image_);
    if (read_.how == Read::How::gather) return code + gathered();
    code += fmt::format(
        "  const {} t ={};\n", four,
        image_.interpolates ? "\n      " + blend(axes_of(fetch_), {}, 6) : " " + corner({}));
    if (!is_in_units()) return code + "  return as<T>(t);\n";
    return code + "  return as<T>(" + made([&](std::uint32_t channel) {
             return fmt::format(fmt::runtime(image_.interpolates ? "__fmul_rn(t.{1}, 1.F / {0})"
                                                                 : "over<{}>(t.{})"),
                                unit_of(image_), "xyzw"[channel]);
           }) +
           ");\n";
  }

 private:
  [[nodiscard]] bool is_table() const { return !goes_through_l1(read_.path); }

  /// Whether `texel` leaves whole numbers that stand for 0 to 1 as they are stored.
  [[nodiscard]] bool is_in_units() const {
    return image_.normalized_values && !is_texture(read_.path);
  }

  /// Four channels, of which those that the image lacks are 0.
  [[nodiscard]] std::string made(const std::function<std::string(std::uint32_t)>& channel) const {
    const auto part = [&](std::uint32_t i) { return i < image_.channels ? channel(i) : "0"; };
    return "make_" + four_of(image_) + "(" + joined(std::array{0U, 1U, 2U, 3U}, part) + ")";
  }

  [[nodiscard]] std::string decoded(const std::string& part) const {
    if (image_.type == Number::float16) return "from_half(" + part + ")";
    if (!image_.normalized_values) return part;
    return is_unsigned(image_.type)
               ? "to_float(" + part + ")"
               : fmt::format("to_float(max(int({}), -{}))", part, unit_of(image_));
  }

  [[nodiscard]] std::string outside_test() const {
    std::vector<std::string> tests;
    for (std::uint32_t axis = 0; axis < axes_of(fetch_); ++axis)
      if (image_.address[axis] == Address::border)
        tests.push_back(fmt::format("unsigned({}) >= {}", texel_names[axis], side_names[axis]));
    return joined(tests, {}, " || ");
  }

  [[nodiscard]] std::string border_texel() const {
    return made([&](std::uint32_t channel) {
      const double unit = is_in_units() ? unit_of(image_) : 1;
      return fmt::format("{}({})", gives_floats(image_) ? "float" : "int",
                         image_.border[channel] * unit);
    });
  }

  /// Turns the coordinate of `axis` into a texel's number, or into a Pair.
  [[nodiscard]] std::string axis_line(std::uint32_t axis) const {
    const Address mode = image_.address[axis];
    const std::string side = side_names[axis];
    std::string place{coordinate_names[axis]};
    if (repeats(mode)) place = (mode == Address::wrap ? "wrapped(" : "mirrored(") + place + ")";
    const std::string range = mode == Address::border ? "-1, " + side : "0, " + side + " - 1";
    const bool scaled = image_.normalized_coordinates;
    if (fetch_ == Fetch::tex1Dfetch) return "  const int x = u;\n";
    if (!image_.interpolates) {
      if (scaled) place = fmt::format("__fmul_rn({}, {})", place, side);
      // The texture unit clamps a gather.
      return fmt::format(
          "  const int {} = {}({});\n", texel_names[axis],
          read_.how == Read::How::gather ? "any_texel_at" : "texel_at<" + range + ">", place);
    }
    place = scaled ? fmt::format("__fmaf_rn({}, {}, -0.5F)", place, side)
                   : fmt::format("__fsub_rn({}, 0.5F)", place);
    if (coarse_) place = "(rintf(256 * " + place + ") / 256)";
    return fmt::format(
        "  const Pair {} = {}({});\n", texel_names[axis],
        mode == Address::wrap ? "wrapped_pair_at<" + side + ">" : "pair_at<" + range + ">", place);
  }

  /// The texel at the first or the `second` of each axis's Pair.
  [[nodiscard]] std::string corner(std::array<bool, 3> second) const {
    std::string call = "texel(image";
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      std::string place{texel_names[axis]};
      if (axis >= axes_of(fetch_) && (axis < 2 || !is_layered(fetch_))) place = "0";
      if (axis < axes_of(fetch_) && image_.interpolates)
        place += second[axis] ? ".second" : ".first";
      call += ", " + place;
    }
    return call + ")";
  }

  // NOLINTNEXTLINE(misc-no-recursion): once for each axis.
  [[nodiscard]] std::string blend(std::uint32_t axes, std::array<bool, 3> second,
                                  std::size_t indent) const {
    if (axes == 0) return corner(second);
    const std::size_t inner = indent + std::string_view{"between("}.size();
    const std::string first = blend(axes - 1, second, inner);
    second[axes - 1] = true;
    return fmt::format("between({},\n{}{}, {}.share)", first, std::string(inner, ' '),
                       blend(axes - 1, second, inner), texel_names[axes - 1]);
  }

  /// A gather gives one channel of the four texels around a corner.
  [[nodiscard]] std::string gathered() const {
    std::string code;
    std::string place = "to_float(x.first + 1), to_float(y.first + 1)";
    if (!image_.interpolates) {
      code =
          "  // Cells of 2x2 start at the thread's own position, so that the compiler sees which\n"
          "  // reads share one, and fetches it once.\n"
          "  const int right = (x - position().x) & 1, below = (y - position().y) & 1;\n";
      place = "x - right + 1, y - below + 1";
    }
    for (std::uint32_t channel = 0; channel < image_.channels; ++channel)
      code += fmt::format("  const auto {} = ::tex2Dgather<{}>(image, {}, {});\n", "rgba"[channel],
                          four_of(image_), place, channel);
    const auto corner_of = [&](char part) {
      return made(
          [&](std::uint32_t channel) { return fmt::format("{}.{}", "rgba"[channel], part); });
    };
    const auto [a, b, c, d] =
        std::array{corner_of('w'), corner_of('z'), corner_of('x'), corner_of('y')};
    return code +
           fmt::format(
               fmt::runtime(image_.interpolates
                                ? "  return as<T>(between(between({}, {}, x.share),\n"
                                  "                       between({}, {}, x.share), y.share));\n"
                                : "  return as<T>(below ? (right ? {3} : {2})\n"
                                  "                     : (right ? {1} : {0}));\n"),
               a, b, c, d);
  }

  LaunchImage image_;
  Fetch fetch_;
  Read read_;
  CopyPlan plan_;
  bool coarse_;
};

}  // namespace

Coordinates coordinates_of(Fetch fetch) {
  const std::size_t count = axes_of(fetch);
  const bool layered = is_layered(fetch);
  return {std::string{"class U, class V, class W"}.substr(0, (9 * count) - 2),
          std::string{"U u, V v, W w"}.substr(0, (5 * count) - 2) + (layered ? ", int layer" : ""),
          std::string{"u, v, w"}.substr(0, (3 * count) - 2) + (layered ? ", layer" : "")};
}

std::string read_code(const Image& image, const Read& read, bool coarse) {
  const auto [types, parameters, arguments] = coordinates_of(image.fetch);
  const bool lod0 = read.how == Read::How::lod0;
  std::string helpers;
  std::string body = fmt::format("  return ::{}{}<T>(image, {}{});\n", name_of(image.fetch),
                                 lod0 ? "Lod" : "", arguments, lod0 ? ", 0.F" : "");
  if (finds_texels(image, read)) {
    const ReadWriter writer{image, read, coarse};
    helpers =
        writer.sizes() + (read.how == Read::How::gather ? "" : writer.texel_function()) + "\n";
    body = writer.body();
  }
  return fmt::format(
      "{}template <class T, {}>\n__device__ __forceinline__ T read(unsigned long long image, {}) "
      "{{\n{}}}\n",
      helpers, types, parameters, body);
}

std::string image_text(const LaunchImage& image) {
  return fmt::format("{} {}texels of {}{}{}", short_shape(image.extent),
                     image.layered ? "layered " : "",
                     image.channels == 1 ? "" : std::to_string(image.channels) + " ",
                     name_of(image.type), image.interpolates ? ", interpolated" : "");
}

}  // namespace texprobe::advise::launches
