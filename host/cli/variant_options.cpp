#include "variant_options.hpp"

#include <spdlog/spdlog.h>

#include <boost/crc.hpp>
#include <regex>

#include "built_in.hpp"
#include "compiler.hpp"
#include "files.hpp"
#include "measuring.hpp"
#include "options.hpp"
#include "user_text.hpp"

namespace texprobe::cli {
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
void parse_grid(const std::string& text, const Macros& macros, studies::MacroSet& set) {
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

template <class Read>
auto each_of(Read read) {
  return [read](const std::string& text) {
    std::vector<decltype(read(text))> values;
    for (const std::string& word : split(text, ",")) find_or_add(values, read(word));
    demand(!values.empty(), "it is empty");
    return values;
  };
}

/// The text of the user's `file`. It notes in `w` which source that is, and if it interpolates.
std::string read_source(const CommandLine& line, const std::string& file, Workload& w) {
  const std::string text = source::with_own_headers(
      file, [](const std::string& name) { return formats::read_text(name); });
  for (const std::string& word : line.texts("define")) {
    const std::string name = word.substr(0, word.find('='));
    if (!source::mentions(text, name))
      spdlog::warn("warning: {} does not use the macro {}", report::printable(file),
                   report::printable(name));
  }
  w.filter = source::interpolates(text) ? Filter::manual : Filter::point;
  boost::crc_32_type digest;
  digest.process_bytes(text.data(), text.size());
  w.program.digest = digest.checksum();
  return text;
}

/// Shows the compiler's lines as they are, and then ends with one line of texprobe's.
[[noreturn]] void report_fault(const source::CompileError& error, const std::string& file) {
  constexpr std::size_t most_lines = 30;
  std::vector<std::string> lines = split(error.what(), "\n");
  lines.resize(std::min(lines.size(), most_lines));
  for (const std::string& text : lines)
    if (!text.empty()) spdlog::error("{}", report::printable(text));
  const bool lacks_pattern =
      std::string_view{error.what()}.find("\"pattern\"") != std::string::npos;
  throw InputError(file + " does not compile with " + error.variant +
                   (lacks_pattern ? ". It must define `template <class Image> __device__ float "
                                    "pattern(uint3 thread, Image image)`"
                                  : ""));
}

}  // namespace

void add_variant_options(CommandLine& line) {
  line.add("source", "FILE",
           "your own kernel: `template <class Image> __device__ float pattern(uint3 thread, Image "
           "image)`, which reads with image.linear(x, y) or image.point(x, y)");
  line.add("grid", "X[xY[xZ]]",
           "its threads in all; a side such as 512/N is divided by the macro N");
  line.add_repeated("define", "NAME=LIST",
                    "a macro of it, and the values to try; this may be repeated");
  line.add("layers", "N", "the image has this many layers, and takes one after its coordinates");
  line.add("format", "LIST",
           "how texels are stored (default f32,f16). Choose from " +
               joined(uncompressed_formats(), name_of<Format>) + ".");
  line.add("address", "MODE",
           "what lies outside the image (default clamp). Choose from " +
               joined(all_of<Address>(), name_of<Address>) + ".");
  line.add("block", "LIST", "shapes of a block, such as 16x16,32x8 (default: a few usual ones)");
  line.add("refill-every", "N",
           "the image changes every N passes, so count the copy into an array");
}

studies::Search read_search(const CommandLine& line, const std::optional<Workload>& pattern) {
  demand(!pattern || !(line.has("grid") || line.has("define")),
         "--grid and --define apply to a --source");
  demand(pattern || (line.has("grid") && line.has("size")),
         "--source needs --grid, the number of threads, and --size, the image's texels");
  studies::Search search{pattern.value_or(Workload{})};
  Workload& w = search.common;
  const auto positive = [](const std::string& text) { return parse_positive(text); };
  line.read_into(w.layers, "layers", positive);
  line.read_into(w.address, "address", from_name<Address>);
  line.read_into(w.refill_every, "refill-every", positive);
  line.read_into(search.formats, "format", each_of([](const std::string& word) {
                   for (const Format format : uncompressed_formats())
                     if (name_of(format) == word) return format;
                   throw InputError("choose from " +
                                    joined(uncompressed_formats(), name_of<Format>) +
                                    "; compressed formats are for `probe rate`");
                 }));
  line.read_into(search.blocks, "block", each_of(parse_size));
  if (pattern) {
    if (w.layers > 0) w.extent[2] = 1;
    return search;
  }
  w.kernel = Kernel::source;
  line.read_into(w.extent, "size", parse_size);
  for (const Macros& macros : macro_sets(line.texts("define"))) {
    studies::MacroSet& set = search.macro_sets.emplace_back();
    set.defines =
        joined(macros, [](const auto& macro) { return macro.first + "=" + macro.second; }, " ");
    detail::within("--grid", [&] { parse_grid(line.text("grid").value_or(""), macros, set); });
  }
  return search;
}

void add_compiler(studies::Search& search, const CommandLine& line, const NamedDevice& device) {
  Workload& w = search.common;
  const Source& gpu = device.device->source();
  const bool own = w.kernel == Kernel::source;
  if (!own) check_pattern(w);
  const std::string file = line.text("source").value_or(name_of(w.kernel));
  const std::string text = own ? read_source(line, file, w) : source::source_of(w);
  if (device.name.starts_with("replay:") || (!own && gpu.kind == SourceKind::simulated)) return;
  search.compile = [file, compiler = std::make_shared<source::Compiler>(
                              file, text, gpu.compute_capability)](std::span<WholeGpu> variants) {
    try {
      compiler->add_code(variants);
    } catch (const source::CompileError& error) {
      report_fault(error, file);
    }
  };
}

}  // namespace texprobe::cli
