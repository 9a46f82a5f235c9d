#include "probes/advise/launch/survey.hpp"

#include <fmt/format.h>

#include <future>
#include <set>
#include <sstream>

#include "probes/advise/compile/ptx_words.hpp"
#include "probes/advise/compile/surroundings.hpp"
#include "probes/advise/compile/user_text.hpp"
#include "probes/advise/launch/signature.hpp"

namespace texprobe::advise::launches {
namespace {

/// CUDA's texture functions that name a level, a gradient, a channel or a face. An image that any
/// of them reads stays as it is.
constexpr std::array other_fetches{"tex1DLod",         "tex2DLod",        "tex3DLod",
                                   "tex1DGrad",        "tex2DGrad",       "tex3DGrad",
                                   "tex1DLayeredLod",  "tex2DLayeredLod", "tex1DLayeredGrad",
                                   "tex2DLayeredGrad", "tex2Dgather"};

/// What the comments of device/survey.cuh say.
struct Notes {
  std::vector<ValueType> types;
  /// For each mark: the functions that may read it, each with the kind of number that it returns.
  std::map<std::size_t, std::set<std::pair<Fetch, int>>> fetches;
  /// For each mark: the most channels that a fetch takes.
  std::map<std::size_t, std::size_t> channels;
  /// A fetch may have a handle without a mark, so the compiler could not follow them all.
  bool strays = false;
};

Notes notes_in(const std::string& ptx) {
  Notes notes;
  const std::vector<std::string> parts = split(ptx, "// texprobe ");
  for (const std::string& part : std::span{parts}.subspan(1)) {
    std::istringstream words{part.substr(0, part.find('\n'))};
    std::string kind;
    std::size_t first = 0;
    int second = 0;
    int number = 0;
    std::size_t bytes = 0;
    words >> kind >> first >> second >> number >> bytes;
    if (kind == "value")
      notes.types.push_back({first, static_cast<ValueType::Role>(second), number});
    if (kind == "fetch") notes.fetches[first].emplace(static_cast<Fetch>(second), number);
    if (kind == "fetch" && number != 0 && static_cast<Fetch>(second) != Fetch::other)
      notes.channels[first] =
          std::max(notes.channels[first], bytes / static_cast<std::size_t>(std::abs(number)));
    notes.strays |= kind == "stray";
  }
  return notes;
}

std::vector<Image> textures_among(const KernelLaunch& launch) {
  std::vector<Image> images;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const LaunchValue& value = launch.arguments[i];
    for (const LaunchLink& link : value.links) {
      const LaunchMemory& memory = launch.memories[link.memory];
      if (memory.kind != LaunchMemory::Kind::texture) continue;
      images.push_back({i, value.opaque, link.at_byte, link.memory, memory.image});
    }
  }
  return images;
}

Compiled compile_survey(const KernelSource& source, const KernelLaunch& launch,
                        const std::vector<Image>& images) {
  std::string hooks;
  Surrounding code;
  const auto hook = [&](const std::string& name, Fetch fetch) {
    hooks += fmt::format("TEXPROBE_SURVEY({}, {})\n", name, static_cast<int>(fetch));
    code.macros.emplace_back(name, "texprobe::" + name);
  };
  for (const Fetch fetch : all_of<Fetch>()) hook(name_of(fetch), fetch);
  for (const char* const name : other_fetches) hook(name, Fetch::other);
  for (const std::string name : {"threadIdx", "blockIdx", "blockDim"})
    code.macros.emplace_back(name, "texprobe::own_" + name + "()");
  code.above = fmt::format(
      "#define TEXPROBE_IMAGES {}\n#include \"survey.cuh\"\nnamespace texprobe {{\n{}}}\n",
      images.size(), hooks);

  // The launch may have too few arguments or too many, so the kernel's own are counted.
  std::string marks;
  for (std::size_t i = 0; i < images.size(); ++i)
    marks += fmt::format("  if constexpr (N == {} && sizeof(T) >= {}) mark<{}, {}>(value);\n",
                         images[i].argument, images[i].at_byte + 8, i + 1, images[i].at_byte);
  std::string constants;
  for (const LaunchValue& constant : launch.constants)
    constants += fmt::format("  describe_value<decltype(::{})>();\n", constant.name);
  code.below = fmt::format(R"(
namespace texprobe {{
constexpr decltype(&::{0}) like_kernel = nullptr;
template <int N, class T> __device__ __forceinline__ T with_marks(T value) {{
{1}  return value;
}}
template <int N, class... Done> struct Marker {{
  static __device__ __forceinline__ void call(Done... done) {{ ::{0}(done...); }}
  template <class T, class... Rest>
  static __device__ __forceinline__ void call(Done... done, T next, Rest... rest) {{
    Marker<N + 1, Done..., T>::call(done..., with_marks<N>(next), rest...);
  }}
}};
template <class... T> __global__ void survey(T... arguments) {{
  describe_parameters(like_kernel);
{2}  Marker<0>::call(arguments...);
}}
template <class... T> constexpr auto survey_for(void (*)(T...)) {{ return &survey<T...>; }}
}}
)",
                           source.kernel, marks, constants);
  std::vector<std::string> names = names_in("texprobe::survey_for(texprobe::like_kernel)", launch);
  names.emplace_back("&texprobe_stray");
  return source.compile(names, code);
}

/// Whether `fetch` can read `image`: it has the fetch's axes, and no more that are longer than 1.
bool suits(Fetch fetch, const LaunchImage& image) {
  const std::uint32_t axes = axes_of(fetch);
  bool flat_beyond = true;
  for (std::uint32_t axis = axes; axis < image.axes; ++axis) flat_beyond &= image.extent[axis] == 1;
  const bool linear = fetch == Fetch::tex1Dfetch;
  return axes <= image.axes && flat_beyond && is_layered(fetch) == image.layered &&
         (!image.storage || linear == (image.storage == Storage::linear));
}

void check_fetch(Fetch fetch, int number, const LaunchMemory& memory) {
  const LaunchImage& image = memory.image;
  constexpr std::array shapes{"(width,), in linear memory",
                              "(width,), in an array",
                              "(height, width)",
                              "(depth, height, width)",
                              R"((layers, width), with "layered": true)",
                              R"((layers, height, width), with "layered": true)"};
  demand(
      !image.storage || (fetch == Fetch::tex1Dfetch) == (image.storage == Storage::linear),
      fmt::format(
          R"({} has "memory": "{}", and the kernel reads it with {}; tex1Dfetch alone reads linear memory)",
          memory.name, name_of(image.storage.value_or(Storage::array)), name_of(fetch)));
  demand(suits(fetch, image),
         fmt::format(R"({} has the shape {} and {}, and the kernel reads it with {}, )"
                     R"(which takes {}; "channels" adds a last axis)",
                     memory.name, memory.numbers.shape_text(), count_of(image.channels, "channel"),
                     name_of(fetch), shapes[static_cast<std::size_t>(fetch)]));
  demand(number == 0 || (number < 0) == gives_floats(image),
         fmt::format(
             "{} holds {}{}, and the kernel reads {} from it", memory.name, name_of(image.type),
             image.normalized_values ? ", read as normalized" : "",
             number < 0
                 ? R"(floats; save floats, or give integers of 8 or 16 bits "read": "normalized")"
                 : "whole numbers"));
}

/// Sets how the kernel reads `image`, or else says why it stays as it is.
std::string find_fetch(Image& image, const std::set<std::pair<Fetch, int>>& noted, bool certain,
                       const LaunchMemory& memory) {
  std::set<Fetch> fetches;
  for (const auto& [fetch, number] : noted) {
    if (fetch != Fetch::other && certain) check_fetch(fetch, number, memory);
    if (fetch == Fetch::other || suits(fetch, image.shape)) fetches.insert(fetch);
  }
  if (!image.shape.storage)
    image.shape.storage = fetches.contains(Fetch::tex1Dfetch) ? Storage::linear : Storage::array;
  if (image.shape.storage == Storage::linear) image.shape.interpolates = false;
  if (fetches.empty()) return "the kernel calls none of CUDA's texture functions on it";
  if (fetches.contains(Fetch::other))
    return "the kernel reads it with a level, a gradient or a gather of its own choice";
  if (fetches.size() > 1) return "the kernel reads it with several functions";
  image.fetch = *fetches.begin();
  return "";
}

/// A word of a struct that looked like a handle when it was captured may be just a number.
void unlink_numbers(LaunchValue& value, const KernelLaunch& launch,
                    const std::function<bool(const LaunchLink&)>& is_read) {
  std::erase_if(value.links, [&](const LaunchLink& link) {
    return value.opaque && launch.memories[link.memory].kind == LaunchMemory::Kind::texture &&
           !is_read(link);
  });
}

void find_freedom(Survey& survey, const PtxWords& ptx) {
  survey.cooperates = ptx.has_any({".shared", "bar.", "barrier."});
  survey.has_atomics = ptx.has_any({"atom.", "red."});
  const std::string block = short_shape(survey.launch->block);
  if (ptx.has_any({"%tid", "%ntid", "%ctaid", "shfl.", "vote.", "match.", "redux.", "activemask.",
                   "elect.", "mma.", "wmma.", "bar.warp.", "%laneid", "%lanemask", "%warpid"})) {
    survey.freedom = Freedom::none;
    survey.limits.push_back("left out: other blocks than " + block +
                            " and other orders of their threads, since the kernel's warps work "
                            "together, or it takes its position from cooperative groups or PTX");
  } else if (survey.cooperates || ptx.has_any({"%nctaid"})) {
    survey.freedom = Freedom::order;
    survey.limits.push_back(
        "left out: other blocks than " + block + ", since the kernel " +
        (survey.cooperates ? "shares memory or a barrier within each block" : "reads gridDim") +
        ", and would give other results");
  }
}

void check_state(const PtxWords& ptx, const Compiled& compiled, const KernelLaunch& launch) {
  for (const std::string& symbol : ptx.unset_variables()) {
    const std::string name = name_of_symbol(symbol);
    demand(std::ranges::count(compiled.symbols, symbol) > 0,
           fmt::format(R"(the kernel uses `{0}`, and "constants" does not give its contents; add )"
                       R"(texprobe::constant("{0}", {0}) to the capture)",
                       name));
  }
  demand(
      !ptx.has_any({"sust.", "suld."}) ||
          std::ranges::count(launch.memories, LaunchMemory::Kind::surface, &LaunchMemory::kind) > 0,
      "the kernel uses a surface, and the launch has none; a surface's handle must be an "
      "argument of its own");
}

void find_images(Survey& survey, KernelLaunch& launch, Notes& notes, bool has_own_fetches) {
  std::size_t mark = 0;
  std::vector<Image> read;
  for (Image& image : survey.images) {
    const auto& noted = notes.fetches[++mark];
    LaunchValue& argument = launch.arguments[image.argument];
    if (argument.opaque && noted.empty() && !has_own_fetches) {
      unlink_numbers(argument, launch,
                     [&](const LaunchLink& link) { return link.at_byte != image.at_byte; });
      continue;
    }
    LaunchMemory& memory = launch.memories[image.memory];
    const std::string why = find_fetch(image, noted, !notes.strays, memory);
    if (!why.empty()) survey.limits.push_back(image.name() + " stays as it is, since " + why);
    memory.image = image.shape;
    read.push_back(image);
  }
  survey.images = read;
}

}  // namespace

Compiled KernelSource::compile(const std::vector<std::string>& names,
                               const std::optional<Surrounding>& code) const {
  const auto [before, after] =
      code ? texts_for_nvrtc(*code) : std::pair<std::string, std::string>{};
  return compile_named("#include <texprobe_as_nvcc>\n" + libraries + "#pragma nv_hdrstop\n" +
                           line_mark(1, "texprobe") + before + text + "\n" +
                           line_mark(1, "texprobe") + after,
                       known_headers(), options, names);
}

std::vector<std::string> names_in(const std::string& kernel, const KernelLaunch& launch) {
  std::vector<std::string> names{kernel};
  for (const LaunchValue& constant : launch.constants) names.push_back("&" + constant.name);
  return names;
}

Survey survey_of(const KernelSource& source, KernelLaunch launch, const Log& log) {
  Survey survey{.images = textures_among(launch)};
  auto untouched = std::async(std::launch::async,
                              [&] { return source.compile(names_in(source.kernel, launch)); });
  auto marked =
      std::async(std::launch::async, [&] { return compile_survey(source, launch, survey.images); });
  survey.baseline = {
      std::make_shared<Compiled>(untouched.get()), {}, launch.grid, launch.block, false};
  Build surveying = survey.baseline;
  surveying.compiled = std::make_shared<Compiled>(marked.get());

  const Compiled& compiled = *surveying.compiled;
  Notes notes = notes_in(compiled.ptx);
  std::vector<std::string> lines = split(compiled.ptx, "\n");
  std::erase_if(lines, [](const std::string& line) { return line.ends_with("// own"); });
  const PtxWords ptx{joined(lines, {}, "\n"), compiled.symbols.front()};
  for (const auto& [mark, channels] : notes.channels) {
    const Image& image = survey.images.at(mark - 1);
    if (!notes.strays && channels > image.shape.channels)
      survey.limits.push_back(fmt::format("the kernel reads {} channels of {}, which has {}",
                                          channels, image.name(), image.shape.channels));
  }
  const bool has_own_fetches = mentions(source.text, "asm");
  detail::within(launch.file, [&] {
    fit_to(notes.types, launch, log);
    check_state(ptx, compiled, launch);
    find_images(survey, launch, notes, has_own_fetches);
    bool in_constants = false;
    for (LaunchValue& constant : launch.constants) {
      unlink_numbers(constant, launch, [&](auto&) { return notes.strays || has_own_fetches; });
      for (const LaunchLink& link : constant.links) {
        if (launch.memories[link.memory].kind != LaunchMemory::Kind::texture) continue;
        in_constants = true;
        find_or_add(survey.limits, "the texture in the variable " + constant.name +
                                       " stays as it is; only those among the arguments can vary");
      }
    }
    demand(!survey.images.empty() || in_constants || !notes.strays, unknown_handle);
    survey.hides_fetches = in_constants;
    if (!notes.strays || in_constants) return;
    survey.runs_first = surveying;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
      if (notes.types[i].role == ValueType::Role::handle && launch.arguments[i].links.empty())
        survey.limits.push_back(fmt::format(
            R"(argument {} is a number; if the kernel reads it as a texture, give "texture")", i));
  });
  survey.launch = std::make_shared<KernelLaunch>(std::move(launch));
  find_freedom(survey, ptx);
  return survey;
}

}  // namespace texprobe::advise::launches
