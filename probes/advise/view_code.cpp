

#include <fmt/format.h>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"

namespace texprobe::advise {
namespace {

constexpr auto for_array = R"(  cudaArray_t array;
  const cudaExtent extent{{{w}, {h}, {array_depth}}};
  cudaMalloc3DArray(&array, &format, extent{flags});
  cudaMemcpy3DParms copy{{}};
  copy.srcPtr = {{texels, {w} * {bytes}, {w}, {h}}};
  copy.dstArray = array;
  copy.extent = {{{w}, {h}, {d}}};
  copy.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&copy);
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
)";

constexpr auto for_pitched = R"(  void* memory;
  size_t pitch;
  cudaMallocPitch(&memory, &pitch, {w} * {bytes}, {h});
  cudaMemcpy2D(memory, pitch, texels, {w} * {bytes}, {w} * {bytes}, {h},
               cudaMemcpyDefault);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {{memory, format, {w}, {h}, pitch}};
)";

constexpr auto for_stacked =
    R"(  // The layers lie below each other, with a row of zeros between them.
  char* memory;
  size_t pitch;
  cudaMallocPitch(&memory, &pitch, {w} * {bytes}, {rows});
  cudaMemset(memory, 0, pitch * {rows});
  for (size_t layer = 0; layer < {d}; ++layer)
    cudaMemcpy2D(memory + layer * ({h} + 1) * pitch, pitch,
                 (char*)texels + layer * {h} * {w} * {bytes}, {w} * {bytes},
                 {w} * {bytes}, {h}, cudaMemcpyDefault);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {{memory, format, {w}, {rows}, pitch}};
)";

constexpr auto for_linear = R"(  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {{texels, format, size_t{{{w}}} * {h} * {d} * {bytes}}};
)";

std::string resource_code(const Variant& e) {
  const Coord sides = with_layers(e);
  const char* code = is_array(e.path) ? for_array : for_pitched;
  if (!is_array(e.path) && e.layers > 0) code = for_stacked;
  if (is_linear(e.path)) code = for_linear;
  const char* flags = is_texture(e.path) ? "" : ", cudaArraySurfaceLoadStore";
  if (memory_of(e.path) == Memory::layered_array) flags = ", cudaArrayLayered";
  return fmt::format(
      fmt::runtime(code), fmt::arg("w", sides[0]), fmt::arg("h", sides[1]), fmt::arg("d", sides[2]),
      fmt::arg("bytes", e.texel_bytes), fmt::arg("rows", extent_on_path(e)[1]),
      fmt::arg("array_depth", axes_of(e.path) == 3 ? sides[2] : 0), fmt::arg("flags", flags));
}

std::string sampling_code(const Variant& e) {
  if (!is_texture(e.path))
    return "  cudaSurfaceObject_t image = 0;\n  cudaCreateSurfaceObject(&image, &resource);\n";
  std::string code = "  cudaTextureDesc sampling{};\n";
  if (!is_linear(e.path)) {
    std::string mode = name_of(e.address);
    mode[0] = static_cast<char>(std::toupper(mode[0]));
    code += "  for (auto& mode : sampling.addressMode) mode = cudaAddressMode" + mode + ";\n";
    if (repeats(e.address)) code += "  sampling.normalizedCoords = 1;\n";
  }
  if (e.filter == Filter::linear) code += "  sampling.filterMode = cudaFilterModeLinear;\n";
  if (is_normalized(e.format)) code += "  sampling.readMode = cudaReadModeNormalizedFloat;\n";
  return code +
         "  cudaTextureObject_t image = 0;\n"
         "  cudaCreateTextureObject(&image, &resource, &sampling, nullptr);\n";
}

/// "float4", for the `scalar` float and four channels.
std::string vector_of(const std::string& scalar, Format format) {
  return channels_of(format) == 1 ? scalar : scalar + std::to_string(channels_of(format));
}

/// A surface gives a texel as it is stored.
std::string surface_read(Format format) {
  const std::uint32_t bytes = channel_bytes_of(format);
  const char* const stored = std::array{"uchar", "ushort", "float"}[bytes / 2];
  std::vector<std::string> channels;
  for (std::uint32_t c = 0; c < channels_of(format); ++c) {
    const std::string part = fmt::format("texel.{}", "xyzw"[c]);
    if (is_normalized(format))
      channels.push_back(part + (bytes == 1 ? " / 255.f" : " / 65535.f"));
    else
      channels.push_back(bytes == 4 ? part : "__half2float(__ushort_as_half(" + part + "))");
  }
  const std::string all = joined(channels, {}, ",\n          ");
  return fmt::format("  const auto texel = surf2Dread<{}{}>(image, x * {}, y);\n  return {};\n",
                     stored, channels.size(), bytes_of(format),
                     channels.size() == 1 ? all : "{" + all + "}");
}

/// The parameters of `fetch` after the image, and its body.
std::pair<std::string, std::string> fetch_code(const Variant& e) {
  const Coord sides = with_layers(e);
  const auto call = [&](const char* name, const std::string& arguments) {
    return fmt::format("  return {}<{}>(image,\n      {});\n", name, vector_of("float", e.format),
                       arguments);
  };
  if (!is_texture(e.path)) return {"int x, int y", surface_read(e.format)};
  if (is_linear(e.path)) return {"int texel", call("tex1Dfetch", "texel")};
  const auto centred = [&](const std::string& name, std::size_t axis) {
    return repeats(e.address) ? fmt::format("({} + 0.5f) / {}", name, sides[axis])
                              : name + " + 0.5f";
  };
  const std::string flat = centred("x", 0) + ", " + centred("y", 1);
  const std::string layered = "float x, float y, int layer";
  if (memory_of(e.path) == Memory::layered_array)
    return {layered, call("tex2DLayered", flat + ", layer")};
  if (e.layers == 0 && axes_of(e.path) == 2) return {"float x, float y", call("tex2D", flat)};
  if (e.layers == 0)
    return {"float x, float y, float z", call("tex3D", flat + ", " + centred("z", 2))};
  const std::string clamp = fmt::format("  layer = min(unsigned(layer), {}u);\n", e.layers - 1);
  if (axes_of(e.path) == 3)
    return {layered, clamp + call("tex3D", flat + ", " + centred("layer", 2))};
  const int beyond = e.address == Address::border ? 1 : 0;
  return {
      layered,
      clamp + call("tex2D", fmt::format("x + 0.5f, fminf(fmaxf(y, {}), {}) + (layer * {} + 0.5f)",
                                        -beyond, sides[1] - 1 + beyond, sides[1] + 1))};
}

/// What `fetch` gives, and what it leaves to the kernel.
std::string fetch_comment(const Variant& e) {
  if (e.filter == Filter::linear)
    return "// One interpolated sample, with texel centres at whole numbers.";
  std::string comment = is_linear(e.path) ? "// One texel, by its number in row order."
                                          : "// One texel, at whole coordinates.";
  if (!is_image_texture(e.path))
    comment += " It must lie inside the image.";
  else if (memory_of(e.path) == Memory::layered_array && e.layers == 0)
    comment += " The layer is z, from 0 to " + std::to_string(e.extent[2] - 1) + ".";
  if (e.filter == Filter::manual) comment += "\n// Your kernel interpolates between these.";
  return comment;
}

}  // namespace

std::string setup_code(const Variant& variant) {
  if (is_plain_load(variant.path)) return "";
  const Format format = variant.format;
  const bool texture = is_texture(variant.path);
  const auto bits = [&](std::uint32_t channel) {
    return std::to_string(channel < channels_of(format) ? 8 * channel_bytes_of(format) : 0);
  };
  const auto [parameters, body] = fetch_code(variant);
  return fmt::format(
      R"({header}// texels: {format} in device memory, with the rows end to end.
{object} make_{noun}(void* texels) {{
  const cudaChannelFormatDesc format =
      cudaCreateChannelDesc({bits}, cudaChannelFormatKind{kind});
  cudaResourceDesc resource{{}};
{resource}{sampling}  return image;
}}

{comment}
__device__ {sample} fetch({object} image,
    {parameters}) {{
{body}}}
)",
      fmt::arg("header", !texture && traits_of(format).channel == Channel::f16
                             ? "#include <cuda_fp16.h>\n\n"
                             : ""),
      fmt::arg("format", name_of(format)),
      fmt::arg("object", texture ? "cudaTextureObject_t" : "cudaSurfaceObject_t"),
      fmt::arg("noun", texture ? "texture" : "surface"),
      fmt::arg("bits", joined(std::array{0U, 1U, 2U, 3U}, bits)),
      fmt::arg("kind", is_normalized(format) ? "Unsigned" : "Float"),
      fmt::arg("resource", resource_code(variant)), fmt::arg("sampling", sampling_code(variant)),
      fmt::arg("comment", fetch_comment(variant)), fmt::arg("sample", vector_of("float", format)),
      fmt::arg("parameters", parameters), fmt::arg("body", body));
}

}  // namespace texprobe::advise
