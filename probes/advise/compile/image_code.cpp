#include "probes/advise/compile/image_code.hpp"

#include <fmt/format.h>

#include <bit>
#include <functional>

namespace texprobe::advise {
namespace {

/// Each bit says whether a corner of a cell lies one texel further along x, y or z.
using CornerCode = std::function<std::string(unsigned corner)>;

constexpr auto nearest_helper = R"(
/// Texel centres lie at whole numbers.
template <class T>
__device__ int nearest(T at) {
  if constexpr (T(0.5) == 0)
    return int(at);
  else
    return __float2int_rd(float(at) + 0.5f);
}
)";

constexpr auto repeating_body = R"(  constexpr unsigned period = {}u * Side;
  int within = i & (period - 1);
  if constexpr ((period & (period - 1)) != 0) {{
    within = i % int(period);
    if (within < 0) within += period;
  }}
  return {};
)";

constexpr auto half_helper = R"(
__device__ inline float from_half(unsigned short half) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
}
)";

constexpr auto integer_helper = R"(
/// In the low bits of 2^23, an integer needs no conversion, which is four times as slow.
__device__ inline float from_integer(unsigned word, unsigned bytes) {
  return __uint_as_float(__byte_perm(word, 0x4B000000, bytes)) - 8388608.f;
}
)";

constexpr auto open_cell_helper = R"(
/// The first texel of the cell around `at`, and the share of the second.
__device__ inline int cell(float at, float& share) {
  const float first = floorf(at);
  share = at - first;
  return int(first);
}
)";

constexpr auto clamped_cell_helper = R"(
/// The first texel of the cell around `at`, and the share of the second. Clamped once, the whole
/// cell lies inside the image.
template <int Side>
__device__ int cell(float at, float& share) {
  at = fminf(fmaxf(at, 0.f), float(Side - 1));
  const float first = fminf(floorf(at), float(Side - 2));
  share = at - first;
  return int(first);
}
)";

constexpr auto shared_helper = R"(
/// The block's own copy of the image, which `start_thread` fills.
__device__ inline Stored* block_copy() {{
  __shared__ Stored copy[{}];
  return copy;
}}
)";

constexpr auto constant_helper = R"(
// Include this header in only one source file, since it defines this table.
__constant__ Stored table[{}];
)";

class ImageWriter {
 public:
  explicit ImageWriter(const Variant& e)
      : e_{e},
        axes_{axes_in(e.extent)},
        raw_{!is_texture(e.path)},
        bounded_{!is_image_texture(e.path)},
        slices_as_layers_{memory_of(e.path) == Memory::layered_array && e.layers == 0},
        has_inner_cells_{bounded_ &&
                         *std::min_element(e.extent.begin(), e.extent.begin() + axes_) > 1},
        clamps_cells_{has_inner_cells_ && e.address == Address::clamp} {}

  [[nodiscard]] std::string code() const {
    return fmt::format(
        R"({}
struct Image {{
  static constexpr int width = {}, height = {}, depth = {};
  static constexpr int layers = {}, channels = {};
{}{}{}
 private:{}}};
)",
        types() + helpers(), e_.extent[0], e_.extent[1], e_.extent[2], e_.layers,
        channels_of(e_.format), handle(), point(), linear(),
        bounded_ ? inner_load() + addressed_texel() : texture_texel());
  }

 private:
  static constexpr std::array side_names{"width", "height", "depth"};

  /// `pattern` for each axis, with its name as {0}, its side as {1} and its capital as {2}.
  [[nodiscard]] std::string each_axis(const std::string& pattern,
                                      std::string_view separator = ", ") const {
    std::vector<std::string> parts(axes_);
    for (std::size_t i = 0; i < axes_; ++i)
      parts[i] = fmt::format(fmt::runtime(pattern), "xyz"[i], side_names[i], "XYZ"[i]);
    return joined(parts, {}, separator);
  }

  [[nodiscard]] std::string if_layered(const char* text) const { return e_.layers > 0 ? text : ""; }

  /// A sample, from the code of each channel by its number and its member, such as ".x".
  [[nodiscard]] std::string sample_of(
      const std::function<std::string(unsigned, const std::string&)>& channel) const {
    const std::uint32_t count = channels_of(e_.format);
    if (count == 1) return channel(0, "");
    std::vector<std::string> parts(count);
    for (unsigned c = 0; c < count; ++c) parts[c] = channel(c, std::string{'.', "xyzw"[c]});
    return "{" + joined(parts, {}, ",\n          ") + "}";
  }

  [[nodiscard]] bool stores_floats() const { return traits_of(e_.format).channel == Channel::f32; }
  [[nodiscard]] bool mixes() const {
    return e_.filter == Filter::manual || e_.filter == Filter::gather;
  }

  [[nodiscard]] std::string types() const {
    const std::uint32_t count = channels_of(e_.format);
    const std::string sample = count == 1 ? "float" : fmt::format("float{}", count);
    constexpr std::array bits{"unsigned char", "unsigned short", "unsigned", "uint2", "uint4"};
    return fmt::format("using Sample = {};\n/// One texel of {} in memory.\nusing Stored = {};\n",
                       sample, name_of(e_.format),
                       stores_floats()
                           ? sample
                           : bits.at(static_cast<std::size_t>(std::countr_zero(e_.texel_bytes))));
  }

  [[nodiscard]] std::string helpers() const {
    std::string code = nearest_helper;
    if (e_.path == Path::shared) code += fmt::format(shared_helper, stored_texels(e_));
    if (e_.path == Path::constant) code += fmt::format(constant_helper, stored_texels(e_));
    if ((bounded_ || slices_as_layers_) && e_.address != Address::border) code += addressing();
    if (raw_ && !stores_floats()) code += decoding();
    if (e_.filter == Filter::manual) code += clamps_cells_ ? clamped_cell_helper : open_cell_helper;
    if (!mixes()) return code;
    return code + fmt::format(
                      "\n__device__ inline Sample mix(Sample a, Sample b, float share) {{\n"
                      "  return {};\n}}\n",
                      sample_of([](unsigned, const std::string& member) {
                        return fmt::format("fmaf(share, b{0} - a{0}, a{0})", member);
                      }));
  }

  [[nodiscard]] std::string addressing() const {
    std::string body = "  return min(max(i, 0), Side - 1);\n";
    if (e_.address == Address::wrap) body = fmt::format(repeating_body, 1, "within");
    if (e_.address == Address::mirror)
      body = fmt::format(repeating_body, 2, "within < Side ? within : period - 1 - within");
    return fmt::format(
        "\n/// The texel that `i` stands for, with the address mode {}.\n"
        "template <int Side>\n__device__ int addressed(int i) {{\n{}}}\n",
        name_of(e_.address), body);
  }

  [[nodiscard]] std::string decoding() const {
    const Channel kind = traits_of(e_.format).channel;
    const std::string decoded = sample_of([&](unsigned c, const std::string&) {
      const std::string word = e_.texel_bytes <= 4 ? "texel" : fmt::format("texel.{}", "xy"[c / 2]);
      if (kind == Channel::f16) return "from_half(" + word + (c % 2 == 0 ? ")" : " >> 16)");
      return fmt::format("from_integer({}, {:#x})", word,
                         kind == Channel::unorm8 ? 0x7440 + c : 0x7410 + (c % 2 * 0x22));
    });
    std::string code =
        fmt::format("{}\n__device__ inline Sample decoded(Stored texel) {{\n  return {};\n}}\n",
                    kind == Channel::f16 ? half_helper : integer_helper, decoded);
    if (kind == Channel::f16) return code;
    return code + fmt::format(
                      "\n/// From 0 to 1. Doing this last saves multiplications.\n"
                      "__device__ inline Sample scaled(Sample s) {{\n"
                      "  constexpr float unit = 1.f / {};\n  return {};\n}}\n",
                      kind == Channel::unorm8 ? 255 : 65535,
                      sample_of([](unsigned, const std::string& member) {
                        return "s" + member + " * unit";
                      }));
  }

  [[nodiscard]] std::string finished(const std::string& sample) const {
    return raw_ && is_normalized(e_.format) ? "scaled(" + sample + ")" : sample;
  }

  [[nodiscard]] std::string handle() const {
    if (e_.path == Path::constant) return "";
    if (is_texture(e_.path)) return "\n  cudaTextureObject_t object;\n";
    return is_array(e_.path) ? "\n  cudaSurfaceObject_t object;\n" : "\n  const Stored* texels;\n";
  }

  [[nodiscard]] bool is_stacked() const { return axes_of(e_.path) == 2 && e_.layers > 0; }

  [[nodiscard]] std::string point() const {
    // A texture that does not filter finds the nearest texel itself, which saves two conversions
    // along each axis. Scaling or shifting a coordinate first could round it into another texel.
    const bool rounds_itself =
        !bounded_ && e_.filter != Filter::linear && !repeats(e_.address) && !is_stacked();
    std::string place = each_axis(rounds_itself ? "float({0})" : "nearest({0})");
    if (rounds_itself && slices_as_layers_) place = "float(x), float(y), nearest(z)";
    return fmt::format(R"(
  /// The nearest texel.
  template <{}>
  __device__ Sample point({}) const {{
    return {};
  }}
)",
                       each_axis("class {2}") + if_layered(", class Layer"),
                       each_axis("{2} {0}") + if_layered(", Layer layer"),
                       finished("texel(" + place + if_layered(", nearest(layer)") + ")"));
  }

  [[nodiscard]] std::string linear() const {
    if (e_.filter == Filter::point) return "";
    return fmt::format(
        "\n  /// Interpolates {}.\n{}  __device__ Sample linear({}) const {{\n{}{}  }}\n",
        mixes() ? "by hand, in full precision" : "in hardware, with weights of 8 bits",
        if_layered("  template <class Layer>\n"), each_axis("float {0}") + if_layered(", Layer of"),
        if_layered("    const int layer = nearest(of);\n"),
        mixes() ? by_hand()
                : "    return texel(" + each_axis("{0}") + if_layered(", layer") + ");\n");
  }

  /// The statements that mix the corners of a cell, and return the sample.
  [[nodiscard]] std::string blend(const CornerCode& corner, const std::string& indent) const {
    std::string code;
    const auto mixed = [](const std::string& a, const std::string& b, char axis) {
      return fmt::format("mix({}, {}, share_{})", a, b, axis);
    };
    const auto row = [&](unsigned i) { return mixed(corner(2 * i), corner((2 * i) + 1), 'x'); };
    for (unsigned i = 0; axes_ > 1 && i < 1U << (axes_ - 1); ++i)
      code += fmt::format("{}const Sample row{} = {};\n", indent, i, row(i));
    std::string sample = axes_ == 1 ? row(0) : mixed("row0", "row1", 'y');
    if (axes_ == 3) sample = mixed(sample, mixed("row2", "row3", 'y'), 'z');
    return code + indent + "return " + finished(sample) + ";\n";
  }

  /// "x0 + 1, y0"
  [[nodiscard]] std::string corner_place(unsigned corner) const {
    std::vector<std::string> parts(axes_);
    for (std::size_t i = 0; i < axes_; ++i)
      parts[i] = fmt::format("{}0{}", "xyz"[i], (corner >> i) % 2 == 0 ? "" : " + 1");
    return joined(parts) + if_layered(", layer");
  }

  [[nodiscard]] std::string inner_cell(const std::string& indent) const {
    if (is_array(e_.path))
      return blend([&](unsigned corner) { return "load(" + corner_place(corner) + ")"; }, indent);
    const auto from_first = [](unsigned corner) {
      const std::string step =
          joined(std::array{corner / 4 == 0 ? "" : "slice", corner / 2 % 2 == 0 ? "" : "pitch",
                            corner % 2 == 0 ? "" : "1"},
                 {}, " + ");
      return "load(first, " + (step.empty() ? "0" : step) + ")";
    };
    return indent + "const Index first = index(" + corner_place(0) + ");\n" +
           blend(from_first, indent);
  }

  [[nodiscard]] std::string gathered_cell() const {
    const std::uint32_t count = channels_of(e_.format);
    std::string code = fmt::format(
        R"(    const float x0 = floorf(x), y0 = floorf(y);
    const float share_x = x - x0, share_y = y - y0;
    // A gather gives one channel of the four texels that meet here.
    const float u = {}, v = {};
)",
        repeats(e_.address) ? "(x0 + 1) * (1.f / width)" : "x0 + 1",
        repeats(e_.address) ? "(y0 + 1) * (1.f / height)" : "y0 + 1");
    for (unsigned c = 0; c < count; ++c)
      code += fmt::format("    const float4 c{0} = tex2Dgather<float4>(object, u, v, {0});\n", c);
    const auto corner = [&](unsigned which) {
      std::vector<std::string> parts(count);
      for (unsigned c = 0; c < count; ++c) parts[c] = fmt::format("c{}.{}", c, "wzxy"[which]);
      return count == 1 ? parts.front() : "{" + joined(parts) + "}";
    };
    return code + blend(corner, "    ");
  }

  [[nodiscard]] std::string by_hand() const {
    if (e_.filter == Filter::gather) return gathered_cell();
    std::string code = "    float " + each_axis("share_{0}") + ";\n";
    code += each_axis(clamps_cells_ ? "    const int {0}0 = cell<{1}>({0}, share_{0});\n"
                                    : "    const int {0}0 = cell({0}, share_{0});\n",
                      "");
    if (clamps_cells_) return code + inner_cell("    ");
    if (has_inner_cells_) {
      code += "    // Most cells lie inside the image, and need no addressing.\n    if (" +
              each_axis("unsigned({0}0) < {1} - 1", " && ") + ") {\n" + inner_cell("      ") +
              "    }\n";
    }
    return code +
           blend([&](unsigned corner) { return "texel(" + corner_place(corner) + ")"; }, "    ");
  }

  /// `load`, which reads a texel inside the image.
  [[nodiscard]] std::string inner_load() const {
    const auto decoded = [&](const std::string& stored) {
      return raw_ && !stores_floats() ? "decoded(" + stored + ")" : stored;
    };
    const std::string parameters = each_axis("int {0}") + if_layered(", int layer");
    if (is_array(e_.path)) {
      return fmt::format("\n  __device__ Sample load({}) const {{\n    return {};\n  }}\n",
                         parameters,
                         decoded(fmt::format("surf2Dread<Stored>(object, x * sizeof(Stored), {})",
                                             axes_ > 1 ? "y" : "0")));
    }
    std::string read = "(texels + first)[step]";
    if (e_.path == Path::ldg) read = "__ldg(texels + first + step)";
    if (e_.path == Path::shared) read = "block_copy()[first + step]";
    if (e_.path == Path::constant) read = "table[first + step]";
    if (is_texture(e_.path)) read = "tex1Dfetch<Sample>(object, first + step)";
    return fmt::format(
        R"(
  using Index = {};
  /// The texels from one row to the next, and from one slice or layer to the next.
  static constexpr Index pitch = {}, slice = {} * pitch;

  static __device__ Index index({}) {{
    return {};
  }}

  __device__ Sample load(Index first, Index step) const {{
    return {};
  }}
)",
        stored_texels(e_) > INT32_MAX ? "long long" : "int", pitch_texels(e_), slice_rows(e_),
        parameters,
        joined(
            std::array<std::string, 4>{if_layered("int(min(unsigned(layer), layers - 1u)) * slice"),
                                       axes_ > 2 ? "z * slice" : "", axes_ > 1 ? "y * pitch" : "",
                                       "x"},
            {}, " + "),
        decoded(read));
  }

  /// `texel`, where the kernel must keep within the image.
  [[nodiscard]] std::string addressed_texel() const {
    const std::string place = each_axis("{0}") + if_layered(", layer");
    return fmt::format(
        "\n  /// Any texel, inside the image or not.\n"
        "  __device__ Sample texel({}) const {{\n{}    return load({});\n  }}\n",
        each_axis("int {0}") + if_layered(", int layer"),
        e_.address == Address::border
            ? "    if (" + each_axis("unsigned({0}) >= {1}", " || ") + ") return {};\n"
            : each_axis("    {0} = addressed<{1}>({0});\n", ""),
        is_array(e_.path) ? place : "index(" + place + "), 0");
  }

  /// A texture's coordinate for the centre of the texel `at`.
  [[nodiscard]] std::string centred(const std::string& at, const std::string& side) const {
    // Textures repeat only with normalized coordinates.
    return repeats(e_.address) ? fmt::format("fmaf({0}, 1.f / {1}, 0.5f / {1})", at, side)
                               : at + " + 0.5f";
  }

  /// `texel`, where a texture of two or three axes does the addressing.
  [[nodiscard]] std::string texture_texel() const {
    const std::string layer = "min(unsigned(layer), layers - 1u)";
    const bool border = e_.address == Address::border;
    std::string parameters = each_axis("float {0}") + if_layered(", int layer");
    std::string before;
    std::string v = axes_ > 1 ? centred("y", "height") : "0.5f";
    std::string third;
    if (slices_as_layers_) {
      parameters = "float x, float y, int z";
      before = "    // The slices are layers, which no address mode applies to.\n";
      before +=
          border ? "    if (unsigned(z) >= depth) return {};\n" : "    z = addressed<depth>(z);\n";
    }
    if (memory_of(e_.path) == Memory::layered_array) {
      third = slices_as_layers_ ? "z" : "layer";
    } else if (axes_of(e_.path) == 3) {
      third = e_.layers > 0 ? centred("float(" + layer + ")", "layers") : centred("z", "depth");
    } else if (is_stacked()) {
      before = "    // The layers lie below each other, with a row of zeros between them.\n";
      before += "    const float top = int(" + layer + ") * (height + 1) + 0.5f;\n";
      v = border ? "fminf(fmaxf(y, -1.f), height) + top" : "fminf(fmaxf(y, 0.f), height - 1) + top";
      if (axes_ == 1) v = "top";
    }
    const bool lod0 = e_.call == Call::lod0;
    if (lod0)
      before += "    // Naming the mipmap level lets the texture unit take more lanes at a time.\n";
    return fmt::format(
        "\n  __device__ Sample texel({}) const {{\n{}    return {}{}<Sample>(object, {});\n  }}\n",
        parameters, before, name_of(fetch_of(e_)), lod0 ? "Lod" : "",
        joined(std::array<std::string, 4>{centred("x", "width"), v, third, lod0 ? "0" : ""}));
  }

  Variant e_;
  std::size_t axes_;
  /// Whether the texels come as they are stored, which leaves decoding them to the kernel.
  bool raw_;
  /// Whether only texels inside the image can be read, which leaves the addressing to the kernel.
  bool bounded_;
  bool slices_as_layers_;
  /// Whether cells inside the image are read without addressing, and whether all cells are.
  bool has_inner_cells_;
  bool clamps_cells_;
};

}  // namespace

std::string image_code(const Variant& e) { return ImageWriter{e}.code(); }

}  // namespace texprobe::advise
