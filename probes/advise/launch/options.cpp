// The options of `advise` for a real kernel, and the search that they ask for.

#include <fmt/format.h>

#include <regex>

#include "probes/advise/compile/device_code.hpp"
#include "probes/advise/compile/surroundings.hpp"
#include "probes/advise/compile/user_text.hpp"
#include "probes/advise/image_data.hpp"
#include "probes/advise/launch/emitted_code.hpp"
#include "probes/advise/launch/search.hpp"
#include "probes/advise/study_options.hpp"

namespace texprobe::advise::launches {
namespace {

constexpr std::size_t most_launches = 8;

/// The options of `advise` that apply, beside its own.
constexpr std::array shared_options{"source", "define",    "block", "refill-every",
                                    "path",   "max-error", "seed"};

void check_options(const Request& request) {
  demand(request.has("source") && request.has("kernel") && request.has("launch"),
         "a real kernel needs all of --source FILE.cu, --kernel NAME and --launch FILE.json");
  const std::vector<Option> own = options();
  for (const auto& option : request.options) {
    const std::string& name = option.first;
    demand(
        std::ranges::count(shared_options, name) + std::ranges::count(own, name, &Option::name) > 0,
        name == "pattern" ? "give only one of a pattern and --kernel"
                          : "--" + name +
                                " does not apply to a --kernel, whose launch has its "
                                "images, its grid and its data");
  }
  static const std::regex kernel{R"([A-Za-z_]\w*(::[A-Za-z_]\w*)*(<[\w:<>, *.+-]*>)?)"};
  demand(request.text("kernel")->size() <= 500 && std::regex_match(*request.text("kernel"), kernel),
         "--kernel takes a name as C++ spells it, such as render or 'blur<float, 4>'");
  for (const std::string& folder : request.texts("include")) {
    std::error_code absent;
    demand(std::filesystem::is_directory(folder, absent),
           "--include " + folder + " is not a folder");
  }
  demand(request.texts("launch").size() <= most_launches,
         fmt::format("give at most {} launches", most_launches));
}

std::vector<std::string> compiler_options(const Request& request) {
  static const std::regex define{R"([A-Za-z_]\w*(=[^,\n]*)?)"};
  // Warnings would only hide the errors.
  std::vector<std::string> all{"-w"};
  for (const std::string& word : request.texts("define")) {
    demand(word.size() <= 1000 && std::regex_match(word, define),
           "with --kernel, --define takes NAME or NAME=VALUE, with the one value that your program "
           "has");
    all.push_back("-D" + word);
  }
  if (request.has("fast-math")) all.emplace_back("--use_fast_math");
  return all;
}

/// A checksum of everything that decides what the launches do.
std::uint32_t digest_of(const std::vector<KernelLaunch>& launches) {
  std::uint32_t digest = 0;
  const auto add = [&](std::string_view bytes) { digest = (31 * digest) + digest_of_bytes(bytes); };
  for (const KernelLaunch& launch : launches) {
    add(fmt::format("{} {} {}", format_shape(launch.grid), format_shape(launch.block),
                    launch.shared_bytes));
    for (const auto* values : {&launch.arguments, &launch.constants})
      for (const LaunchValue& value : *values) add(value.bytes);
    for (const LaunchMemory& memory : launch.memories) {
      const LaunchImage& image = memory.image;
      add(fmt::format("{} {} {} {} {} {}", memory.numbers.shape_text(), image.interpolates,
                      image.normalized_values, image.normalized_coordinates, image.pitch_bytes,
                      joined(image.address, name_of<Address>)));
      add(image.storage ? name_of(*image.storage) : "");
      add(memory.numbers.bytes);
    }
  }
  return digest;
}

/// One variant must serve them all.
void check_alike(const Survey& first, const Survey& other) {
  const auto kind_of = [](const Image& image) {
    LaunchImage shape = image.shape;
    shape.extent = {};
    shape.pitch_bytes = 0;
    return std::tuple{image.name(), image.fetch, shape};
  };
  const std::string files = other.launch->file + " and " + first.launch->file;
  demand(other.launch->block == first.launch->block, files + " must have the same block");
  demand(std::ranges::equal(first.images, other.images, {}, kind_of, kind_of),
         files + " must have the same textures, apart from their sizes and their texels");
}

void survey_all(KernelSearch& search, const std::vector<KernelLaunch>& launches, const Log& log) {
  for (const KernelLaunch& launch : launches) {
    for (const LaunchValue& constant : launch.constants)
      demand(mentions(search.source.text, plain_name(constant.name)),
             launch.file + ": " + search.source.file + " has no variable " + constant.name);
    search.surveys.push_back(survey_of(search.source, launch, log));
    check_alike(search.surveys.front(), search.surveys.back());
  }
}

}  // namespace

std::vector<Option> options() {
  return {{"kernel", "NAME", "a __global__ function of --source, such as render or 'blur<float>'"},
          {"launch", "FILE",
           "its grid, arguments and data, as texprobe::capture writes them; with several, one "
           "variant must serve them all",
           true},
          {"include", "DIR", "a folder of headers that it needs; this may be repeated", true},
          {"fast-math", "", "compile it as nvcc's --use_fast_math does"},
          {"keep-filter", "", "leave all its interpolating to the texture unit, bit for bit"}};
}

Plan prepare(const Request& request, const Axes& axes, const Inputs& inputs) {
  check_options(request);
  const std::string file = *request.text("source");
  KernelSearch asked{{file, *request.text("kernel"),
                      with_own_headers(file, inputs.text, request.texts("include")),
                      compiler_options(request)}};
  asked.source_digest =
      digest_of_text(asked.source.text + asked.source.kernel + joined(asked.source.options));
  asked.paths = axes.of(setting::path);
  asked.keeps_filter = request.has("keep-filter");
  request.read_into(asked.blocks, "block", each_of(parse_size));
  request.read_into(asked.refill_every, "refill-every",
                    [](const std::string& text) { return parse_positive(text); });
  for (const Coord& block : asked.blocks)
    demand(1.0 * block[0] * block[1] * block[2] <= max_block_threads && volume(block) >= warp_lanes,
           "--block " + short_shape(block) + " must have from 32 to 1024 threads");
  std::vector<KernelLaunch> launches;
  for (const std::string& name : request.texts("launch")) launches.push_back(inputs.launch(name));
  asked.launch_digest = digest_of(launches);

  return [asked, launches, emit = inputs.emit](Campaign& campaign) {
    KernelSearch of = asked;
    KernelSource& source = of.source;
    append(source.options, usual_options(campaign.source().compute_capability));
    const PrecompiledHeaders precompiled;
    const auto take = [&](const DeviceCode& code, KernelSource into) {
      into.text = code.text;
      into.libraries = code.libraries;
      if (!code.libraries.empty()) append(into.options, precompiled.options());
      return into;
    };
    const DeviceCode code = device_code_of(
        source.file, source.text, source.kernel,
        [&](const DeviceCode& trial) { static_cast<void>(take(trial, source).compile({})); });
    source = take(code, source);
    // A header of the program's own may set macros that change the kernel.
    for (const std::string& header : code.left_out)
      if (header.starts_with('"'))
        campaign.log(Severity::warning,
                     fmt::format("the kernel is compiled without {}, which was not found; if it "
                                 "needs that header, name its folder with --include",
                                 header));
    try {
      survey_all(of, launches, campaign.log);
    } catch (const CompileError& error) {
      demand(mentions(source.text, plain_name(source.kernel)),
             source.file + " has no kernel " + source.kernel);
      show_lines(error, campaign.log);
      throw InputError(source.file + " does not compile with --kernel " + source.kernel +
                       "; name a kernel with its namespace and its template's arguments" +
                       (code.left_out.empty()
                            ? ""
                            : ". These headers were left out, and --include may find them: " +
                                  joined(code.left_out)));
    }
    const std::optional<Choice> winner = search(campaign, of);
    if (winner && emit)
      emit(emitted_code(source.kernel, of.surveys.front(), *winner, code.readers));
  };
}

}  // namespace texprobe::advise::launches
