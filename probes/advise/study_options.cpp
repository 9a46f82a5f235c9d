// The options of `advise`, and the search that they ask for.

#include "probes/advise/study_options.hpp"

#include <boost/crc.hpp>
#include <regex>

#include "probes/advise/advise.hpp"
#include "probes/advise/compile/built_in.hpp"
#include "probes/advise/compile/compiler.hpp"
#include "probes/advise/compile/image_code.hpp"
#include "probes/advise/compile/user_text.hpp"
#include "probes/advise/launch/search.hpp"
#include "probes/advise/limits/kernel.hpp"
#include "probes/advise/search.hpp"
#include "probes/advise/usual_patterns.hpp"
#include "probes/advise/variants_found.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::advise {
namespace {

using Macros = std::map<std::string, std::string>;

constexpr std::size_t most_macro_sets = 256;

/// Every combination of the values in `words`, each of which is NAME=LIST.
std::vector<Macros> macro_sets(const std::vector<std::string>& words) {
  std::vector<Macros> sets(1);
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    demand(equals != std::string::npos,
           "--define " + word + " lacks its values, as in VOXELS=1,2,4");
    const std::string name = word.substr(0, equals);
    demand(!sets.front().contains(name), "--define names " + name + " twice; list its values once");
    std::vector<Macros> longer;
    for (const Macros& set : sets)
      for (const std::string& value : split(word.substr(equals + 1), ","))
        longer.emplace_back(set)[name] = value;
    demand(!longer.empty() && longer.size() <= most_macro_sets,
           "--define must make from 1 to 256 combinations");
    sets = longer;
  }
  return sets;
}

/// As a size, but a side such as 512/VOXELS is divided by a macro, and rounded up.
void parse_grid(const std::string& text, const Macros& macros, MacroSet& set) {
  static const std::regex quotient{R"((\d{1,10})/([A-Za-z_]\w{0,99}?)(?=[xX]\d|$))"};
  std::string sides = text;
  for (std::smatch match; std::regex_search(sides, match, quotient);) {
    demand(macros.contains(match[2]), "no --define names " + match[2].str());
    const std::string before = match.prefix().str();
    const std::uint32_t divisor = detail::within(
        "the macro " + match[2].str(), [&] { return parse_positive(macros.at(match[2]), 65535); });
    const auto axis = std::ranges::count(before, 'x') + std::ranges::count(before, 'X');
    set.items[std::min<std::size_t>(static_cast<std::size_t>(axis), 2)] *= divisor;
    sides = before + std::to_string(((parse_positive(match[1].str()) - 1) / divisor) + 1) +
            match.suffix().str();
  }
  set.grid = parse_size(sides);
}

/// The text of the user's kernel. It notes in `w` which source that is, and if it interpolates.
std::string read_source(const Request& request, const Inputs& inputs, Variant& w) {
  const std::string file = *request.text("source");
  const std::string text = with_own_headers(file, inputs.text);
  for (const std::string& word : request.texts("define")) {
    const std::string name = word.substr(0, word.find('='));
    if (!mentions(text, name))
      inputs.log(Severity::warning, fmt::format("{} does not use the macro {}", file, name));
  }
  w.filter = interpolates(text) ? Filter::manual : Filter::point;
  w.source_digest = digest_of_text(text);
  return text;
}

/// Shows the compiler's lines as they are, and then ends with one line of texprobe's.
[[noreturn]] void report_fault(const CompileError& error, const std::string& file, const Log& log) {
  show_lines(error, log);
  const bool lacks_pattern =
      std::string_view{error.what()}.find("\"pattern\"") != std::string::npos;
  throw InputError(file + " does not compile with " + error.variant +
                   (lacks_pattern ? ". It must define `template <class Image> __device__ float "
                                    "pattern(uint3 thread, Image image)`, or else name its "
                                    "__global__ function with --kernel"
                                  : ""));
}

void refuse_pattern_options(const Request& request) {
  demand(!request.has("pattern") && !request.has("trace"),
         "give only one of a pattern, --trace and --source");
  std::vector<std::string> names{"mapping"};
  for (const PatternOption& option : pattern_options()) names.emplace_back(option.name);
  for (const std::string& name : names)
    demand(!request.has(name), "--" + name + " does not apply to a --source");
}

Search read_search(const Request& request, const std::optional<Variant>& pattern,
                   const std::optional<ImageData>& data) {
  demand(!pattern || !(request.has("grid") || request.has("define")),
         "--grid and --define apply to a --source");
  demand(pattern || (request.has("grid") && (data || request.has("size"))),
         "--source needs --grid, the number of threads, and --size, the image's texels, or --data; "
         "for a __global__ function, give --kernel and --launch");
  Search search{pattern.value_or(Variant{})};
  Variant& w = search.common;
  const auto positive = [](const std::string& text) { return parse_positive(text); };
  request.read_into(w.layers, "layers", positive);
  request.read_into(w.address, "address", from_name<Address>);
  request.read_into(w.refill_every, "refill-every", positive);
  if (data) search.formats.clear();
  request.read_into(search.formats, "format", each_of([](const std::string& word) {
                      for (const Format format : uncompressed_formats())
                        if (name_of(format) == word) return format;
                      throw InputError("choose from " +
                                       joined(uncompressed_formats(), name_of<Format>) +
                                       "; compressed formats are for `probe rate`");
                    }));
  request.read_into(search.blocks, "block", each_of(parse_size));
  if (request.text("vary") == "none")
    search.aspects.clear();
  else
    request.read_into(search.aspects, "vary", each_of(from_name<Aspect>));
  if (pattern) {
    if (w.layers > 0) w.extent[2] = 1;
    return search;
  }
  w.kind = Pattern::user_kernel;
  if (!request.has("size")) w.extent = data->guessed_extent(w.layers > 0);
  if (w.layers > 0) w.extent[2] = 1;
  request.read_into(w.extent, "size", parse_size);
  for (const Macros& macros : macro_sets(request.texts("define"))) {
    MacroSet& set = search.macro_sets.emplace_back();
    set.defines =
        joined(macros, [](const auto& macro) { return macro.first + "=" + macro.second; }, " ");
    detail::within("--grid", [&] { parse_grid(request.text("grid").value_or(""), macros, set); });
  }
  return search;
}

Plan prepare(const Request& request, const Axes& axes, const Inputs& inputs) {
  for (const Option& option : launches::options())
    if (request.has(option.name)) return launches::prepare(request, axes, inputs);
  const bool own = request.has("source");
  trace::Texels texels;
  if (own) refuse_pattern_options(request);
  std::optional<ImageData> data;
  if (const auto name = request.text("data")) data = ImageData{*name, inputs.array(*name)};
  const auto search = std::make_shared<Search>(read_search(
      request, own ? std::nullopt : std::optional{read_pattern(request, inputs, data, texels)},
      data));
  if (data) use_data(*data, search->common, search->formats);
  search->texels = std::move(texels);
  if (!own) check_pattern(search->common);
  const std::string file = request.text("source").value_or(name_of(search->common.kind));
  const std::string text =
      own ? read_source(request, inputs, search->common) : pattern_code(search->common);
  return [=, emit = inputs.emit](Campaign& campaign) {
    Search planned = *search;
    const Source& gpu = campaign.source();
    // A simulation runs no kernel, but it can still tell whether the user's own compiles.
    if (campaign.device().measures_anew() && (own || gpu.kind != SourceKind::simulated)) {
      const auto compiler = std::make_shared<Compiler>(file, text, gpu.compute_capability);
      planned.instrument = std::bind_front(&Compiler::add_instruments, compiler);
      planned.compile_ahead = std::bind_front(&Compiler::start, compiler);
      planned.compile = std::bind_front(&Compiler::add_code, compiler);
    }
    try {
      measure(campaign, planned, axes);
    } catch (const CompileError& error) {
      report_fault(error, file, campaign.log);
    }
    if (const auto winner = emit ? winning_trial(campaign.recording()) : std::nullopt)
      emit(header_code(winner->experiment, full_variant_name(winner->time)));
  };
}

std::vector<Option> own_options() {
  std::vector<Option> kernel{
      {"source", "FILE",
       "your own CUDA, with a --kernel, or else with `template <class Image> __device__ float "
       "pattern(uint3 thread, Image image)`, which reads with image.linear(x, y) or image.point(x, "
       "y)"}};
  append(kernel, launches::options());
  std::vector<Option> pattern{
      {"size", "W[xH[xD]]",
       "the image, in texels; for a built-in pattern, one number is every side"},
      {"grid", "X[xY[xZ]]",
       "the threads of a --source in all; a side such as 512/N is divided by the macro N"},
      {"data", "FILE",
       "your own image, as .npy; it sets --size and --format (default: a smooth image)"},
      {"format", "LIST",
       "how texels are stored (default f32,f16). Choose from " +
           joined(uncompressed_formats(), name_of<Format>) + "."},
      {"layers", "N", "the image has this many layers, and takes one after its coordinates"},
      {"address", "MODE",
       "what lies outside the image (default clamp). Choose from " +
           joined(all_of<Address>(), name_of<Address>) + "."},
      {"vary", "LIST",
       "what else to try (default: all). Choose from " + joined(all_of<Aspect>(), name_of<Aspect>) +
           ", or give none."},
      {"trace", "FILE", "your own x[,y[,z]] coordinates, as CSV or .npy; fractions interpolate"},
      {"mapping", "NAME",
       "32 successive rows are the lanes of one fetch (the default), or successive rows are "
       "one thread's reads. Choose from warp, thread."}};
  for (const PatternOption& option : pattern_options())
    pattern.push_back({option.name, "N", option.help});
  std::vector<Option> options = grouped("your own kernel", kernel);
  append(options, grouped("an access pattern", pattern));
  append(
      options,
      grouped(
          "either",
          {{"define", "NAME=LIST",
            "a macro of the --source, and for a pattern the values to try; this may be repeated",
            true},
           {"block", "LIST", "shapes of a block, such as 16x16,32x8 (default: a few usual ones)"},
           {"refill-every", "N",
            "the image changes every N passes, so count the copy into an array"}}));
  return options;
}

}  // namespace

std::uint32_t digest_of_text(const std::string& text) {
  return std::ranges::for_each(text, boost::crc_32_type{}).fun.checksum();
}

void show_lines(const CompileError& error, const Log& log) {
  constexpr std::size_t most_lines = 30;
  std::vector<std::string> lines = split(error.what(), "\n");
  lines.resize(std::min(lines.size(), most_lines));
  for (const std::string& text : lines)
    if (!text.empty()) log(Severity::error, text);
}

Study study() {
  const AnalysisOption max_error{
      {"max-error", "SHARE",
       "let a variant of advise win whose results are off by up to this share of the largest, "
       "such as 0.01 or 1% (default 0, or the recording's own)"},
      &AnalysisOptions::max_error,
      parse_share};
  return {.question = "Which way to read is fastest for this kernel, and what limits it?",
          .example = "rotate --size 1024x1024 --angles 90",
          .settings = {},
          .tables = {Path::constant, Path::shared},
          .kernels = {&Variant::kernel(), &Upload::kernel(), &launches::KernelVariant::kernel(),
                      &limits::Inquiry<Variant>::kernel(),
                      &limits::Inquiry<launches::KernelVariant>::kernel()},
          .analysis_options = {max_error},
          .options = own_options(),
          .prepare = prepare,
          .usage = "PATTERN|--trace FILE|--source FILE",
          .operand = {"pattern", "PATTERN",
                      "Choose from " + joined(built_in_patterns(), name_of<Pattern>) + "."},
          .emits = "write the winner as CUDA that you can keep, such as fast.cuh"};
}

}  // namespace texprobe::advise
