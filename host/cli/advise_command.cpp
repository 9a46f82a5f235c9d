#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "advise/usual_patterns.hpp"
#include "command_line.hpp"
#include "measuring.hpp"
#include "options.hpp"
#include "patterns.hpp"
#include "trace_reader.hpp"
#include "variant_options.hpp"

namespace texprobe::cli {
namespace {

std::vector<Kernel> built_in_patterns() {
  std::vector<Kernel> kernels = all_of<Kernel>();
  std::erase_if(kernels, [](Kernel k) { return !is_pattern(k) || k == Kernel::trace; });
  return kernels;
}

Kernel pattern_named(const CommandLine& line) {
  const std::string choices =
      joined(built_in_patterns(), name_of<Kernel>) + ", --trace FILE or --source FILE";
  if (line.operands().empty() != line.has("trace"))
    throw InputError("name one pattern: " + choices);
  if (line.has("trace")) return Kernel::trace;
  for (const Kernel kernel : built_in_patterns())
    if (name_of(kernel) == line.operands().front()) return kernel;
  throw InputError("unknown pattern '" + line.operands().front() + "'; choose from " + choices);
}

void add_trace(Workload& w, const CommandLine& line, std::optional<Coord> size,
               studies::Axes& axes) {
  demand(size || !line.has("address"), "with --address, a trace needs --size");
  if (line.has("layers")) {
    demand(size && axes_in(*size) == 2,
           "with --layers, a trace needs --size WxH, and its z is the layer");
    line.read_into((*size)[2], "layers",
                   [](const std::string& text) { return parse_positive(text); });
    demand((*size)[2] > 1, "a trace with one layer needs no --layers");
  }
  auto mapping = studies::Mapping::warp;
  line.read_into(mapping, "mapping", from_name<studies::Mapping>);
  const formats::Trace trace =
      formats::load_trace(*line.text("trace"), {size, line.has("address")});
  take_trace(axes, trace);
  if (line.has("layers")) {
    const auto z_is = [&](auto holds) {
      return std::ranges::all_of(trace.rows, [&](const auto& row) { return holds(row[2]); });
    };
    demand(z_is([](double z) { return z == std::floor(z); }),
           "with --layers, a trace's z is the layer, and must be a whole number");
    if (z_is([](double z) { return z == 0; }))
      axes.trace_doubts.emplace_back(
          "the trace reads only layer 0; its third column, z, names the layer");
  }
  w.extent = trace.extent;
  w.filter = trace.fractional ? Filter::manual : Filter::point;
  w.list = studies::list_from_rows(w, trace.rows, mapping);
  const std::uint64_t listed = std::uint64_t{w.list.threads} * w.reads;
  spdlog::info("{} rows for {} threads of {} reads; {}", trace.rows.size(), w.list.threads, w.reads,
               mapping == studies::Mapping::warp ? "32 successive rows are the lanes of one fetch"
                                                 : "successive rows are one thread's reads");
  if (listed > trace.rows.size())
    spdlog::info("the last row is read {} more times, to fill its warp",
                 listed - trace.rows.size());
  if (const std::uint64_t copies = samples_in_pass(w) / listed; copies > 1)
    spdlog::info("{} copies of the trace run at once, to fill the GPU", copies);
}

Workload read_pattern(const CommandLine& line, std::uint64_t seed, studies::Axes& chosen) {
  Workload w = studies::usual_pattern(pattern_named(line));
  for (const studies::PatternOption& option : studies::pattern_options()) {
    if (line.has(option.name) && std::ranges::count(option.patterns, w.kernel) == 0)
      throw InputError("--" + std::string{option.name} + " does not apply to " + name_of(w.kernel));
    line.read_into(w.*option.field, option.name,
                   [&](const std::string& text) { return parse_positive(text, option.most); });
  }
  std::optional<Coord> size;
  line.read_into(size, "size", parse_size);
  if (w.kernel == Kernel::trace) {
    add_trace(w, line, size, chosen);
    return w;
  }
  demand(!line.has("layers"), "--layers applies to a --trace or a --source");
  if (line.has("mapping")) throw InputError("--mapping applies to a --trace");
  const std::size_t axes = axes_in(w.extent);
  // One number stands for every side.
  if (size && axes_in(*size) == 1 && line.text("size")->find_first_of("xX") == std::string::npos)
    std::fill_n(size->begin(), axes, size->front());
  w.extent = size.value_or(w.extent);
  if (axes_in(w.extent) != axes)
    throw InputError(
        fmt::format("--size {} does not suit {}, whose image has {} ax{}s longer than 1",
                    format_shape(w.extent), name_of(w.kernel), axes, axes == 1 ? "i" : "e"));
  if (w.kernel == Kernel::gather) w.list = studies::neighbour_list(w, seed);
  return w;
}

void refuse_pattern_options(const CommandLine& line) {
  demand(line.operands().empty() && !line.has("trace"),
         "give only one of a pattern, --trace and --source");
  std::vector<std::string> names{"mapping", "tolerance"};
  for (const studies::PatternOption& option : studies::pattern_options())
    names.emplace_back(option.name);
  for (const std::string& name : names)
    demand(!line.has(name), "--" + name + " does not apply to a --source");
}

}  // namespace

void run_advise(const Invocation& invocation) {
  CommandLine line{"advise PATTERN|--trace FILE|--source FILE [OPTIONS]",
                   "Finds the fastest path, format and block that give the same results, for an "
                   "access pattern or your own kernel. Choose from " +
                       joined(built_in_patterns(), name_of<Kernel>) + ".",
                   "advise rotate --size 1024x1024 --angles 90"};
  line.add("size", "W[xH[xD]]", "the image, in texels; for a pattern, one number is every side");
  for (const studies::PatternOption& option : studies::pattern_options())
    line.add(option.name, "N", option.help);
  line.add("trace", "FILE",
           "your own x[,y[,z]] coordinates, as CSV or .npy; fractions interpolate");

  line.add("mapping", "NAME",
           "32 successive rows are the lanes of one fetch (the default), or successive rows are "
           "one thread's reads. Choose from warp, thread.");
  add_variant_options(line);
  add_max_error(line);
  add_axis(line, setting::path);
  add_tolerance(line);
  add_device(line);
  add_provenance(line);
  Outputs::add_recording_options(line);
  Outputs::add_options(line);
  if (!line.parse(invocation, 0, 1)) return;

  studies::Axes axes = read_axes(line);
  Recording recording = start_recording(line, invocation, "advise");
  const Outputs outputs{line};
  std::optional<Workload> pattern;
  if (line.has("source"))
    refuse_pattern_options(line);
  else
    pattern = read_pattern(line, recording.seed, axes);
  studies::Search search = read_search(line, pattern);
  const NamedDevice device = open_device(line);
  add_compiler(search, line, device);
  const Plan plan = [&](studies::Campaign& campaign, const studies::Axes& chosen) {
    studies::advise(campaign, search, chosen);
  };
  measure(device, plan, axes, std::move(recording), outputs, invocation);
}

}  // namespace texprobe::cli
