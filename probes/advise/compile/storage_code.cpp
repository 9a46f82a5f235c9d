// The host's part of the header that `--emit` writes.

#include <fmt/format.h>

#include <cctype>

#include "probes/advise/compile/image_code.hpp"

namespace texprobe::advise {
namespace {

constexpr auto storage_outline = R"({converter}
/// Owns all that `image` reads.{advice}
class Storage {{
 public:
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() {{
{release}  }}

  cudaError_t create() {{
{create}    return cudaSuccess;
  }}

  /// Takes {given} from device memory, with the rows end to end.
  cudaError_t fill(const {scalar}* texels, cudaStream_t stream = nullptr) {{
{fill}  }}

  Image image{{}};

 private:
  static constexpr size_t row_bytes = Image::width * sizeof(Stored);
  static constexpr size_t bytes = row_bytes * Image::height * {slices};
{members}}};
)";

constexpr auto converter_outline = R"(
static __global__ void convert(const {}* from, {}* to, size_t count) {{
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {{
    const float value = {};
    to[i] = {};
  }}
}}
)";

/// One channel's type, the code that reads `from[i]` as a float, and the code that stores `value`.
struct ChannelCode {
  const char* type;
  const char* to_float;
  const char* from_float;
};

ChannelCode channel_code(Format format) {
  constexpr std::array<ChannelCode, 4> all{
      {{"float", "from[i]", "value"},
       {"__half", "__half2float(from[i])", "__float2half_rn(value)"},
       {"unsigned char", "from[i] * (1.f / 255)", "__float2uint_rn(__saturatef(value) * 255)"},
       {"unsigned short", "from[i] * (1.f / 65535)",
        "__float2uint_rn(__saturatef(value) * 65535)"}}};
  return all.at(static_cast<std::size_t>(traits_of(format).channel));
}

std::string checked_call(const std::string& call) {
  return "    if (cudaError_t error = " + call + ")\n      return error;\n";
}

/// The statements of each part of the class.
struct StorageParts {
  std::string create;
  std::string release;
  std::string members;
};

void add_memory(StorageParts& parts, const Variant& e) {
  const Coord sides = with_layers(e);
  if (is_array(e.path)) {
    std::string flags = is_texture(e.path) ? "0" : "cudaArraySurfaceLoadStore";
    if (e.filter == Filter::gather) flags = "cudaArrayTextureGather";
    if (memory_of(e.path) == Memory::layered_array) flags = "cudaArrayLayered";
    parts.create += fmt::format("    const cudaExtent extent{{{}, {}, {}}};\n", sides[0], sides[1],
                                axes_of(e.path) == 3 ? sides[2] : 0) +
                    checked_call("cudaMalloc3DArray(&array_, &format, extent, " + flags + ")");
    parts.release += "    cudaFreeArray(array_);\n";
    parts.members += "  cudaArray_t array_ = nullptr;\n";
    return;
  }
  parts.members += fmt::format(
      "  /// In `memory_`: the bytes from one row to the next, and the rows of a slice or layer.\n"
      "  static constexpr size_t pitch = {}, rows = {};\n  void* memory_ = nullptr;\n",
      pitch_texels(e) * e.texel_bytes, slice_rows(e));
  if (e.path == Path::constant) {
    parts.create += checked_call("cudaGetSymbolAddress(&memory_, table)");
    return;
  }
  const std::string bytes = fmt::format("pitch * rows * {}", sides[2]);
  parts.create += checked_call("cudaMalloc(&memory_, " + bytes + ")");
  if (memory_of(e.path) == Memory::pitched && e.layers > 0)
    parts.create += checked_call("cudaMemset(memory_, 0, " + bytes + ")");
  parts.release += "    cudaFree(memory_);\n";
  if (!is_texture(e.path))
    parts.create += "    image.texels = static_cast<const Stored*>(memory_);\n";
}

std::string resource_lines(const Variant& e) {
  std::string kind = "Array";
  std::string fields = "array.array = array_";
  if (is_linear(e.path)) {
    kind = "Linear";
    fields = "linear = {memory_, format, bytes}";
  } else if (!is_array(e.path)) {
    kind = "Pitch2D";
    fields =
        fmt::format("pitch2D = {{memory_, format, Image::width, {}, pitch}}", extent_on_path(e)[1]);
  }
  return fmt::format(
      "    cudaResourceDesc resource{{}};\n    resource.resType = cudaResourceType{};\n"
      "    resource.res.{};\n",
      kind, fields);
}

std::string sampling_lines(const Variant& e) {
  std::string code = "    cudaTextureDesc sampling{};\n";
  if (!is_linear(e.path)) {
    std::string mode = name_of(e.address);
    mode[0] = static_cast<char>(std::toupper(mode[0]));
    code += "    for (auto& mode : sampling.addressMode) mode = cudaAddressMode" + mode + ";\n";
    if (repeats(e.address)) code += "    sampling.normalizedCoords = 1;\n";
  }
  if (e.filter == Filter::linear) code += "    sampling.filterMode = cudaFilterModeLinear;\n";
  if (is_normalized(e.format)) code += "    sampling.readMode = cudaReadModeNormalizedFloat;\n";
  return code;
}

/// A texture or a surface, with the memory under it.
void add_object(StorageParts& parts, const Variant& e) {
  const auto bits = [&](std::uint32_t channel) {
    return std::to_string(channel < channels_of(e.format) ? 8 * channel_bytes_of(e.format) : 0);
  };
  const bool texture = is_texture(e.path);
  parts.create += fmt::format(
      "    const cudaChannelFormatDesc format{{{}, cudaChannelFormatKind{}}};\n",
      joined(std::array{0U, 1U, 2U, 3U}, bits), is_normalized(e.format) ? "Unsigned" : "Float");
  parts.release += fmt::format("    if (image.object != 0) cudaDestroy{}Object(image.object);\n",
                               texture ? "Texture" : "Surface");
  add_memory(parts, e);
  parts.create +=
      resource_lines(e) + (texture ? sampling_lines(e) : "") +
      checked_call(texture ? "cudaCreateTextureObject(&image.object, &resource, &sampling, nullptr)"
                           : "cudaCreateSurfaceObject(&image.object, &resource)");
}

bool keeps_rows_end_to_end(const Variant& e) { return axes_of(e.path) == 1 && e.padding == 0; }

/// The statements that copy `from` into the image.
std::string copy_lines(const Variant& e, const std::string& from) {
  if (keeps_rows_end_to_end(e))
    return "    return cudaMemcpyAsync(memory_, " + from + ", bytes, cudaMemcpyDefault, stream);\n";
  return fmt::format(
      R"(    cudaMemcpy3DParms copy{{}};
    copy.srcPtr = {{(void*){}, row_bytes, row_bytes, Image::height}};
    copy.{};
    copy.extent = {{{}, Image::height, {}}};
    copy.kind = cudaMemcpyDefault;
    return cudaMemcpy3DAsync(&copy, stream);
)",
      from, is_array(e.path) ? "dstArray = array_" : "dstPtr = {memory_, pitch, row_bytes, rows}",
      is_array(e.path) ? "Image::width" : "row_bytes", with_layers(e)[2]);
}

}  // namespace

std::string storage_code(const Variant& e) {
  StorageParts parts;
  if (is_texture(e.path) || is_array(e.path))
    add_object(parts, e);
  else
    add_memory(parts, e);

  const Format given = as_plain(e).format;
  const ChannelCode from = channel_code(given);
  const ChannelCode to = channel_code(e.format);
  std::string converter;
  std::string fill = copy_lines(e, given == e.format ? "texels" : "converted_");
  if (given != e.format) {
    converter = fmt::format(converter_outline, from.type, to.type, from.to_float, to.from_float);
    parts.members += fmt::format("  {}* converted_ = nullptr;\n", to.type);
    parts.create += checked_call("cudaMalloc(&converted_, bytes)");
    parts.release += "    cudaFree(converted_);\n";
    fill.insert(0,
                "    convert<<<1024, 256, 0, stream>>>(texels, converted_, bytes / "
                "sizeof(*converted_));\n" +
                    checked_call("cudaGetLastError()"));
  }
  const bool needs_none = keeps_rows_end_to_end(e) && given == e.format && !is_texture(e.path) &&
                          e.path != Path::constant;
  return fmt::format(
      storage_outline, fmt::arg("converter", converter),
      fmt::arg("advice", needs_none
                             ? " You can do without it, and point `image.texels` at your own\n"
                               "/// device memory."
                             : ""),
      fmt::arg("release", parts.release), fmt::arg("create", parts.create),
      fmt::arg("given", "texels of " + name_of(given)), fmt::arg("scalar", from.type),
      fmt::arg("fill", fill), fmt::arg("slices", with_layers(e)[2]),
      fmt::arg("members", parts.members));
}

}  // namespace texprobe::advise
