#include "probes/advise/launch/variant_code.hpp"

#include <fmt/format.h>

#include <numeric>

#include "probes/advise/compile/device_code.hpp"
#include "probes/advise/launch/read_code.hpp"

namespace texprobe::advise::launches {
namespace {

constexpr auto position_functions = R"(
// The threads run in {layout}.
__device__ __forceinline__ uint3 position_in_block() {{
{code}}}

__device__ __forceinline__ uint3 position() {{
  const uint3 p = position_in_block();
  return make_uint3(blockIdx.x * {x} + p.x, blockIdx.y * {y} + p.y, blockIdx.z * {z} + p.z);
}}
)";

constexpr auto index_functions = R"(
// Your kernel still sees its own blocks of {shape}. Its helpers may serve other kernels too, which
// must see their real threads. So the kernel below is launched in blocks of a shape that tells it
// from them, and has no other effect.
__device__ __forceinline__ bool is_tuned() {{
  return blockDim.x == {lx} && blockDim.y == {ly} && blockDim.z == {lz};
}}

__device__ __forceinline__ uint3 thread_index() {{
  const uint3 p = position();
  return is_tuned() ? make_uint3(p.x % {x}, p.y % {y}, p.z % {z}) : threadIdx;
}}

__device__ __forceinline__ uint3 block_index() {{
  const uint3 p = position();
  return is_tuned() ? make_uint3(p.x / {x}, p.y / {y}, p.z / {z}) : blockIdx;
}}

__device__ __forceinline__ dim3 block_size() {{ return is_tuned() ? dim3({x}, {y}, {z}) : blockDim; }}
)";

constexpr auto fetch_functions = R"(
template <class T, {types}>
__device__ __forceinline__ T {name}(cudaTextureObject_t image, {parameters}) {{
{choices}  return ::{name}<T>(image, {arguments});
}}

template <class T, {types}>
__device__ __forceinline__ void {name}(T* to, cudaTextureObject_t image, {parameters}) {{
  *to = {space}::{name}<T>(image, {arguments});
}}
)";

/// Images that are read by the same code share a mark, so that a kernel which chooses between them
/// as it runs needs no branch. An image that keeps its own read has the mark 0.
struct Readers {
  std::vector<std::size_t> marks;
  /// For each mark from 1.
  std::vector<std::string> codes;
  std::vector<std::vector<const Image*>> images;
};

Readers readers_of(const std::vector<Image>& images, const Choice& choice, bool coarse) {
  Readers readers;
  for (std::size_t i = 0; i < images.size(); ++i) {
    const Read& read = choice.reads[i];
    if (read.how == Read::How::plain && !finds_texels(images[i], read)) {
      readers.marks.push_back(0);
      continue;
    }
    const std::string code = read_code(images[i], read, coarse);
    if (!goes_through_l1(read.path)) readers.codes.push_back(code);
    const std::size_t place =
        goes_through_l1(read.path) ? find_or_add(readers.codes, code) : readers.codes.size() - 1;
    readers.images.resize(readers.codes.size());
    readers.images[place].push_back(&images[i]);
    readers.marks.push_back(place + 1);
  }
  return readers;
}

/// The shape in which `layout` is launched. If it is not the user's own, that is one which no
/// kernel would choose for itself: one thread along x, and as many as can be along z.
Coord launched_block(const ThreadLayout& layout, const KernelLaunch& launch) {
  if (layout == ThreadLayout{launch.block}) return launch.block;
  const auto threads = static_cast<std::uint32_t>(volume(layout.block));
  const std::uint32_t depth = std::gcd(threads, most_block_depth);
  return {1, threads / depth, depth};
}

std::string number_code(const Coord& launched) {
  if (launched[0] == 1) return fmt::format("threadIdx.y + {} * threadIdx.z", launched[1]);
  return fmt::format("threadIdx.x + {} * (threadIdx.y + {} * threadIdx.z)", launched[0],
                     launched[1]);
}

std::string with_block(const char* text, const ThreadLayout& layout, const Coord& launched) {
  const auto [x, y, z] = layout.block;
  return fmt::format(
      fmt::runtime(text), fmt::arg("x", x), fmt::arg("y", y), fmt::arg("z", z),
      fmt::arg("lx", launched[0]), fmt::arg("ly", launched[1]), fmt::arg("lz", launched[2]),
      fmt::arg("layout", layout_text(layout)), fmt::arg("shape", short_shape(layout.block)),
      fmt::arg("code", position_code(
                           layout, layout == ThreadLayout{launched} ? "" : number_code(launched))));
}

std::string fetch_code(const Readers& readers, const std::string& space, Surrounding& around) {
  std::string code;
  std::map<Fetch, std::string> choices;
  for (std::size_t i = 0; i < readers.codes.size(); ++i) {
    const Image& image = *readers.images[i].front();
    code += fmt::format("\n// For {}: {}.\nnamespace image{} {{\n\n{}\n}}  // namespace image{}\n",
                        names_text(readers.images[i]), image_text(image.shape), i + 1,
                        readers.codes[i], i + 1);
    choices[image.fetch] += fmt::format(
        "  if (image >> 56 == {0}) return image{0}::read<T>(image & handle_bits, {1});\n", i + 1,
        coordinates_of(image.fetch).arguments);
  }
  for (const auto& [fetch, lines] : choices) {
    const Coordinates c = coordinates_of(fetch);
    code += fmt::format(fetch_functions, fmt::arg("name", name_of(fetch)), fmt::arg("space", space),
                        fmt::arg("types", c.types), fmt::arg("parameters", c.parameters),
                        fmt::arg("arguments", c.arguments), fmt::arg("choices", lines));
    around.macros.emplace_back(name_of(fetch), space + "::" + name_of(fetch));
  }
  return code;
}

/// Copies the tables that are read from shared memory.
std::string filling_code(const Survey& survey, const Choice& choice, const Readers& readers) {
  const Coord& block = choice.layout.block;
  std::string code;
  for (std::size_t i = 0; i < survey.images.size(); ++i) {
    if (choice.reads[i].path != Path::shared) continue;
    const Image& image = survey.images[i];
    code += fmt::format(
        "  for (unsigned i = {}; i < {}; i += "
        "{})\n"
        "    image{mark}::table[i] = ((decltype(+image{mark}::table))handle_in<{at}>(a{a}))[i];\n",
        number_code(launched_block(choice.layout, *survey.launch)), volume(image.shape.extent),
        volume(block), fmt::arg("mark", readers.marks[i]), fmt::arg("at", image.at_byte),
        fmt::arg("a", image.argument));
  }
  return code.empty() ? "" : code + "  __syncthreads();\n";
}

/// Marks the handles, and calls the user's kernel in the threads that it has.
std::string calling_code(const std::string& kernel, const Survey& survey, const Choice& choice,
                         const Readers& readers) {
  const Coord& block = choice.layout.block;
  const Coord& own = survey.launch->block;
  const bool marks = std::ranges::count(readers.marks, 0U) < std::ssize(readers.marks);
  std::string code;
  if (choice.layout != ThreadLayout{own})
    code = with_block(
        "  __builtin_assume(blockDim.x == {lx});\n  __builtin_assume(blockDim.y == {ly});\n"
        "  __builtin_assume(blockDim.z == {lz});\n",
        choice.layout, launched_block(choice.layout, *survey.launch));
  for (std::size_t axis = 0; axis < block.size(); ++axis)
    if (own[axis] % block[axis] != 0)
      code +=
          fmt::format("  if (position().{0} >= grid.{0} * {1}) return;\n", "xyz"[axis], own[axis]);
  for (std::size_t i = 0; marks && i < survey.images.size(); ++i) {
    const Image& image = survey.images[i];
    code += fmt::format("  mark<{1}{2}>(a{0});\n", image.argument, readers.marks[i],
                        image.at_byte == 0 ? "" : fmt::format(", {}", image.at_byte));
  }
  return code + fmt::format("  ::{}({});\n", kernel, argument_list(*survey.launch));
}

std::string numbered(const KernelLaunch& launch, const char* pattern) {
  std::vector<std::string> items;
  items.reserve(launch.arguments.size());
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    items.push_back((i % 5 == 0 && i > 0 ? "\n    " : "") + fmt::format(fmt::runtime(pattern), i));
  return joined(items);
}

}  // namespace

std::string namespace_for(const std::string& kernel) { return "tuned_" + plain_name(kernel); }

std::string declarations_in(std::string_view header) {
  const std::string_view text = *find_file(embedded::device_headers(), header);
  const std::size_t from = text.find('\n', text.find("\nnamespace ") + 1) + 1;
  return std::string{text.substr(from, text.rfind("\n}") - from)};
}

std::string parameter_list(const KernelLaunch& launch) {
  return numbered(launch, "Parameter<{0}> a{0}");
}

std::string argument_list(const KernelLaunch& launch) { return numbered(launch, "a{}"); }

VariantCode variant_code(const std::string& kernel, const Survey& survey, const Choice& choice,
                         Purpose purpose) {
  const KernelLaunch& launch = *survey.launch;
  const std::string space = namespace_for(kernel);
  Readers readers = readers_of(survey.images, choice, purpose == Purpose::coarse);
  for (std::size_t i = 0; purpose == Purpose::watching && i < survey.images.size(); ++i)
    readers.marks[i] = survey.images[i].fetch == Fetch::other ? 0 : i + 1;
  VariantCode made{.names = names_in(space + "::kernel", launch)};
  made.build.block = launched_block(choice.layout, launch);
  for (std::size_t axis = 0; axis < launch.grid.size(); ++axis) {
    const std::uint64_t threads = std::uint64_t{launch.grid[axis]} * launch.block[axis];
    made.build.grid[axis] =
        static_cast<std::uint32_t>(((threads - 1) / choice.layout.block[axis]) + 1);
  }
  bool by_hand = false;
  for (std::size_t i = 0; i < survey.images.size(); ++i) {
    const Image& image = survey.images[i];
    const Read& read = choice.reads[i];
    const bool to_table = read.path == Path::constant;
    by_hand |= finds_texels(image, read);
    if (needs_copy(image, read))
      made.build.copies.push_back(
          {image.argument, image.at_byte, image.memory, copy_plan(image, read), to_table});
    if (to_table) made.names.push_back(fmt::format("&{}::image{}::table", space, readers.marks[i]));
  }

  auto& macros = made.around.macros;
  std::string code = declarations_in("handles.cuh") +
                     (by_hand ? declarations_in("by_hand.cuh") : "") +
                     with_block(position_functions, choice.layout, made.build.block);
  if (choice.layout != ThreadLayout{launch.block}) {
    code += with_block(index_functions, {launch.block}, made.build.block);
    append(macros, {{"threadIdx", space + "::thread_index()"},
                    {"blockIdx", space + "::block_index()"},
                    {"blockDim", space + "::block_size()"}});
  }
  code += fetch_code(readers, space, made.around);
  made.around.above = fmt::format("namespace {0} {{\n{1}\n}}  // namespace {0}\n\n", space, code);
  const std::string filling = filling_code(survey, choice, readers);
  std::string body = calling_code(kernel, survey, choice, readers);
  body = purpose == Purpose::rivals
             ? "  texprobe::beside(plan, [&] {\n" + filling + "}, [&] {\n" + body + "});\n"
             : filling + body;
  if (purpose == Purpose::rivals) made.around.above.insert(0, "#include \"rivals.cuh\"\n");
  if (purpose == Purpose::watching) {
    made.around.above.insert(0, "#include \"watching.cuh\"\n");
    made.names.emplace_back("&texprobe_log");
    for (const Fetch fetch : all_of<Fetch>())
      macros.emplace_back(name_of(fetch), "texprobe::AtLine<__LINE__>::" + name_of(fetch));
  }
  made.around.below = fmt::format(
      R"(
namespace {space} {{

template <int N>
using Parameter = typename ParameterOf<N, decltype(&{kernel})>::Type;

static __global__ void __launch_bounds__({threads})
kernel({parameters}{comma}dim3 grid{plan}) {{
{body}}}

}}  // namespace {space}
)",
      fmt::arg("space", space), fmt::arg("kernel", "::" + kernel),
      fmt::arg("threads", volume(choice.layout.block)),
      fmt::arg("parameters", parameter_list(launch)),
      fmt::arg("comma", launch.arguments.empty() ? "" : ", "),
      fmt::arg("plan", purpose == Purpose::rivals ? ", texprobe::RivalPlan plan" : ""),
      fmt::arg("body", body));
  return made;
}

}  // namespace texprobe::advise::launches
