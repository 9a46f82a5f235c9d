// Reads the options that describe one of texprobe's own patterns, or a trace.

#include <algorithm>
#include <cmath>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/advise/search.hpp"
#include "probes/advise/usual_patterns.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::advise {
namespace {

Pattern pattern_named(const Request& request) {
  const std::string choices =
      joined(built_in_patterns(), name_of<Pattern>) + ", --trace FILE or --source FILE";
  if (request.has("pattern") == request.has("trace"))
    throw InputError("name one pattern: " + choices);
  if (request.has("trace")) return Pattern::trace;
  for (const Pattern kernel : built_in_patterns())
    if (name_of(kernel) == *request.text("pattern")) return kernel;
  throw InputError("unknown pattern '" + *request.text("pattern") + "'; choose from " + choices);
}

void add_trace(Variant& w, const Request& request, std::optional<Coord> size, const Inputs& inputs,
               trace::Texels& texels) {
  demand(size || !request.has("address"), "with --address, a trace needs --size");
  if (request.has("layers")) {
    demand(size && axes_in(*size) == 2,
           "with --layers, a trace needs --size WxH, and its z is the layer");
    request.read_into((*size)[2], "layers",
                      [](const std::string& text) { return parse_positive(text); });
    demand((*size)[2] > 1, "a trace with one layer needs no --layers");
  }
  auto mapping = Mapping::warp;
  request.read_into(mapping, "mapping", from_name<Mapping>);
  const Trace trace = inputs.trace(*request.text("trace"), {size, request.has("address")});
  texels = trace::texels_in(trace);
  if (request.has("layers")) {
    const auto z_is = [&](auto holds) {
      return std::ranges::all_of(trace.rows, [&](const auto& row) { return holds(row[2]); });
    };
    demand(z_is([](double z) { return z == std::floor(z); }),
           "with --layers, a trace's z is the layer, and must be a whole number");
    if (z_is([](double z) { return z == 0; }))
      texels.doubts.emplace_back(
          "the trace reads only layer 0; its third column, z, names the layer");
  }
  w.extent = trace.extent;
  w.filter = trace.fractional ? Filter::manual : Filter::point;
  add_list_of_rows(w, trace.rows, mapping);
  const std::uint64_t listed = std::uint64_t{w.list_threads} * w.reads;
  inputs.log(Severity::progress,
             fmt::format("{} rows for {} threads of {} reads; {}", trace.rows.size(),
                         w.list_threads, w.reads,
                         mapping == Mapping::warp ? "32 successive rows are the lanes of one fetch"
                                                  : "successive rows are one thread's reads"));
  if (listed > trace.rows.size())
    inputs.log(Severity::progress,
               fmt::format("the last row is read {} more times, to fill its warp",
                           listed - trace.rows.size()));
  if (const std::uint64_t copies = samples_in_pass(w) / listed; copies > 1)
    inputs.log(Severity::progress,
               fmt::format("{} copies of the trace run at once, to fill the GPU", copies));
}

}  // namespace

Variant read_pattern(const Request& request, const Inputs& inputs,
                     const std::optional<ImageData>& data, trace::Texels& texels) {
  Variant w = usual_pattern(pattern_named(request));
  for (const PatternOption& option : pattern_options()) {
    if (request.has(option.name) && std::ranges::count(option.patterns, w.kind) == 0)
      throw InputError("--" + std::string{option.name} + " does not apply to " + name_of(w.kind));
    request.read_into(w.*option.field, option.name,
                      [&](const std::string& text) { return parse_positive(text, option.most); });
  }
  std::optional<Coord> size;
  if (data && !request.has("size")) size = data->guessed_extent(request.has("layers"));
  request.read_into(size, "size", parse_size);
  if (w.kind == Pattern::trace) {
    add_trace(w, request, size, inputs, texels);
    return w;
  }
  demand(!request.has("layers"), "--layers applies to a --trace or a --source");
  if (request.has("mapping")) throw InputError("--mapping applies to a --trace");
  const std::size_t axes = axes_in(w.extent);
  // One number stands for every side.
  if (request.has("size") && axes_in(*size) == 1 &&
      request.text("size")->find_first_of("xX") == std::string::npos)
    std::fill_n(size->begin(), axes, size->front());
  w.extent = size.value_or(w.extent);
  if (axes_in(w.extent) != axes)
    throw InputError(fmt::format("{} does not suit {}, whose image has {} ax{}s longer than 1",
                                 request.has("size")
                                     ? "--size " + format_shape(w.extent)
                                     : data->file + ", of shape " + data->array.shape_text() + ",",
                                 name_of(w.kind), axes, axes == 1 ? "i" : "e"));
  if (w.kind == Pattern::gather) add_list_of_neighbours(w, seed_of(request));
  return w;
}

}  // namespace texprobe::advise
