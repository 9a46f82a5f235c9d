#include "probes/advise/launch/emitted_code.hpp"

#include <fmt/format.h>

#include "probes/advise/launch/read_code.hpp"

namespace texprobe::advise::launches {
namespace {

constexpr auto whole_file =
    R"(// The fastest way to run the kernel {kernel} that texprobe advise has found.
// It runs in {layout}, and reads {reading}.
//
// 1. Include this file twice in the file that has the kernel, outside any namespace: once above
//    and once below these, with no other kernel in between:
//      {readers}
//    A function that reads a texture or threadIdx above the first #include gives wrong results.
// 2. In place of <<<grid, block>>>, whose block was {own_block}, write:
//      {space}::Launcher launcher;
{copy_usage}//      launcher.launch(grid, ...);  // with the kernel's arguments, as before
//    Each call returns a cudaError_t. After the arguments, `launch` also takes the bytes of dynamic
//    shared memory and a stream.
{sizes}
#ifndef {space}_above
#define {space}_above
#define TEXPROBE_EMITTED

{above}
#elif !defined({space}_below)
#define {space}_below

{below}
namespace {space} {{
{copying}
class Launcher {{
 public:
{copy_function}  cudaError_t launch(dim3 grid, {parameters}{comma}
      size_t shared_bytes = {shared_bytes}, cudaStream_t stream = nullptr) const {{
{replacing}    const dim3 blocks({blocks});
    kernel<<<blocks, dim3({block}), shared_bytes, stream>>>({arguments}{comma} grid);
    return cudaGetLastError();
  }}
{members}}};

}}  // namespace {space}

#endif
)";

constexpr auto copy_function =
    R"(  // Call this before the first launch, and again whenever one of these textures has changed.
  cudaError_t copy_textures({parameters}, cudaStream_t stream = nullptr) {{
    cudaError_t error = cudaSuccess;
{lines}    return error;
  }}

)";

constexpr auto border_check = R"(
// CUDA does not tell a texture's border colour, so this reads it.
static __device__ bool {name}_fits;
static __global__ void check_{name}(cudaTextureObject_t image) {{
  const auto c = ::{fetch}<{four}>(image, {outside});
  {name}_fits = {tests};
}}

static inline cudaError_t check_border_of_{name}(cudaTextureObject_t image, cudaStream_t stream) {{
  bool fits = false;
  check_{name}<<<1, 1, 0, stream>>>(image);
  cudaError_t error = cudaMemcpyFromSymbolAsync(&fits, {name}_fits, sizeof fits, 0,
                                                cudaMemcpyDeviceToHost, stream);
  if (error == cudaSuccess) error = cudaStreamSynchronize(stream);
  return error == cudaSuccess && !fits ? cudaErrorInvalidValue : error;
}}
)";

/// Nothing unless `image` has a border.
std::string border_code(const Image& image, const std::string& name) {
  const LaunchImage& shape = image.shape;
  const std::uint32_t axes = axes_of(image.fetch);
  if (image.fetch == Fetch::tex1Dfetch ||
      std::count(shape.address.begin(), shape.address.begin() + axes, Address::border) == 0)
    return "";
  std::vector<std::string> outside(axes, "-9.F");
  if (is_layered(image.fetch)) outside.emplace_back("0");
  std::vector<std::string> tests;
  for (std::uint32_t i = 0; i < shape.channels; ++i) {
    // A narrow format rounds the colour.
    const float colour = shape.border[i];
    tests.push_back(
        fmt::format("fabs(c.{} - {:#}) <= {:#}", "xyzw"[i], colour, std::abs(colour) / 128));
  }
  return fmt::format(border_check, fmt::arg("name", name), fmt::arg("fetch", name_of(image.fetch)),
                     fmt::arg("four", gives_floats(shape) ? "float4" : "int4"),
                     fmt::arg("outside", joined(outside)),
                     fmt::arg("tests", joined(tests, {}, " &&\n      ")));
}

/// What the Launcher needs for the textures that are copied.
struct CopyParts {
  std::string usage;
  std::string sizes;
  std::string checks;
  std::string function;
  std::string replacing;
  std::string members;
};

CopyParts copy_parts(const Survey& survey, const VariantCode& code) {
  CopyParts parts;
  std::vector<std::string> names;
  std::string lines;
  std::size_t table = 1 + survey.launch->constants.size();
  for (const CopiedImage& copy : code.build.copies) {
    const Image& image = *std::ranges::find(survey.images, copy.memory, &Image::memory);
    const bool inside = image.is_field;
    const std::string name = fmt::format("argument{}", copy.argument) +
                             (inside ? fmt::format("_byte{}", copy.at_byte) : "");
    const CopyPlan& p = copy.plan;
    names.push_back(name);
    parts.sizes += fmt::format(
        "//   {}: {}\n", image.name(),
        image_text(image.shape) + (p.memory == CopyPlan::in_place ? ", read where they lie" : ""));
    if (const std::string check = border_code(image, name); !check.empty()) {
      parts.checks += check;
      lines += fmt::format(
          "    if (error == cudaSuccess) error = check_border_of_{0}({0}, stream);\n", name);
    }
    lines += fmt::format("    if (error == cudaSuccess) error = {0}_.fill({0}, stream);\n", name);
    if (copy.to_table)
      lines += fmt::format(
          "    if (error == cudaSuccess)\n      error = cudaMemcpyToSymbolAsync({0}, "
          "{1}_.memory(),\n"
          "          sizeof {0}, 0, cudaMemcpyDeviceToDevice, stream);\n",
          code.names[table++].substr(1), name);
    parts.replacing += fmt::format(
        "    if (!{}_.replace({}&a{}{})) return cudaErrorInvalidValue;\n", name,
        inside ? "(char*)" : "", copy.argument, inside ? fmt::format(" + {}", copy.at_byte) : "");
    parts.members += fmt::format(
        "  ImageCopy {}_{{{{CopyPlan::{}, {}, {}, {}, {}, {}, {}, {}, {:#x}}}}};\n", name,
        std::array{"in_place", "plain", "linear", "pitched", "array", "gathered"}[p.memory],
        p.width, p.height, p.depth, p.axes, p.texel_bytes, p.pitch, p.rows, p.settings);
  }
  if (names.empty()) return parts;
  parts.usage =
      "//      launcher.copy_textures(" + joined(names) + ");  // again whenever they change\n";
  parts.sizes.insert(0,
                     "//\n// This code is for these textures alone, with the arguments counted "
                     "from 0. `copy_textures`\n"
                     "// refuses any of another size, format or sampling, and `launch` any that it "
                     "was not given.\n");
  parts.function = fmt::format(
      copy_function, fmt::arg("lines", lines),
      fmt::arg("parameters", joined(names, [](auto& n) { return "cudaTextureObject_t " + n; })));
  parts.members.insert(0, "\n private:\n");
  return parts;
}

}  // namespace

std::string emitted_code(const std::string& kernel, const Survey& survey, const Choice& choice,
                         const std::vector<std::string>& readers) {
  const KernelLaunch& launch = *survey.launch;
  const VariantCode code = variant_code(kernel, survey, choice);
  const auto [above, below] = texts_for_nvcc(code.around);
  const CopyParts copies = copy_parts(survey, code);
  const Coord& block = choice.layout.block;
  const auto blocks_along = [&](std::size_t axis) {
    return block[axis] == launch.block[axis]
               ? fmt::format("grid.{}", "xyz"[axis])
               : fmt::format("(grid.{} * {} + {}) / {}", "xyz"[axis], launch.block[axis],
                             block[axis] - 1, block[axis]);
  };
  const std::string reading = reading_text(survey.images, choice.reads);
  return fmt::format(
      whole_file, fmt::arg("kernel", kernel), fmt::arg("space", namespace_for(kernel)),
      fmt::arg("layout", layout_text(choice.layout)),
      fmt::arg("reading", reading.empty() ? "its textures as before" : reading),
      fmt::arg("readers", joined(readers)), fmt::arg("own_block", short_shape(launch.block)),
      fmt::arg("above", above), fmt::arg("below", below),
      fmt::arg("copying", code.build.copies.empty()
                              ? ""
                              : declarations_in("copy_plan.hpp") +
                                    declarations_in("image_copy.cuh") + copies.checks),
      fmt::arg("copy_usage", copies.usage), fmt::arg("sizes", copies.sizes),
      fmt::arg("copy_function", copies.function), fmt::arg("replacing", copies.replacing),
      fmt::arg("members", copies.members), fmt::arg("parameters", parameter_list(launch)),
      fmt::arg("comma", launch.arguments.empty() ? "" : ","),
      fmt::arg("arguments", argument_list(launch)), fmt::arg("shared_bytes", launch.shared_bytes),
      fmt::arg("blocks", joined(std::array<std::size_t, 3>{0, 1, 2}, blocks_along)),
      fmt::arg("block", joined(code.build.block, [](auto side) { return std::to_string(side); })));
}

}  // namespace texprobe::advise::launches
