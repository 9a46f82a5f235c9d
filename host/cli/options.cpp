#include "options.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <ctime>

#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

Level parse_first_level(const std::string& text) {
  const std::string name = boost::algorithm::to_lower_copy(text);
  demand(name == "l1" || name == "l2", "'" + text + "' is neither l1 nor l2");
  return from_name<Level>(name);
}

double parse_clock(const std::string& text) {
  const double mhz = detail::read_number<double>(text).value_or(0);
  demand(mhz >= 10 && mhz <= 100'000,
         "'" + text + "' is not a number of MHz from 10 to 100000, such as 1980");
  return mhz;
}

/// "KiB", or a number of bytes such as "4B".
std::uint64_t parse_size_unit(const std::string& text) {
  const std::uint64_t bytes =
      text.find_first_of("0123456789") == 0 ? parse_bytes(text) : bytes_in_unit(text).value_or(0);
  demand(!text.empty() && bytes > 0 && bytes <= gib,
         "'" + text + "' is not a unit such as B, KiB, MiB or 4B");
  return bytes;
}

double parse_tolerance(const std::string& text) {
  const double tolerance = detail::read_number<double>(text).value_or(0);
  if (!(tolerance > 1) || tolerance > 1000)
    throw InputError("'" + text + "' is not a factor above 1 and up to 1000");
  return tolerance;
}

}  // namespace

void add_axis(CommandLine& line, const Setting& s) {
  if (s.names.empty())
    line.add(s.option, "SWEEP", s.help);
  else
    line.add(s.option, "LIST", fmt::format("{}. Choose from {}, all.", s.help, joined(s.names)));
}

studies::Axes read_axes(const CommandLine& line, const std::vector<Setting>& settings) {
  std::map<std::string, std::string> texts;
  for (const Setting& s : settings)
    if (const auto text = line.text(s.option)) texts[s.option] = *text;
  studies::Axes axes = studies::axes_from(settings, texts);
  axes.broken_timer = line.has("broken-timer");
  axes.tolerance = read_analysis_options(line).tolerance;
  return axes;
}

void add_tolerance(CommandLine& line) {
  line.add("tolerance", "FACTOR",
           "the locality window ends at this multiple of a contiguous warp's cost (default 1.5, or "
           "the recording's own)");
}

void add_max_error(CommandLine& line) {
  line.add("max-error", "SHARE",
           "let a variant of advise win whose results are off by up to this share of the largest, "
           "such as 0.01 or 1% (default 0, or the recording's own)");
}

AnalysisOptions read_analysis_options(const CommandLine& line, AnalysisOptions options) {
  line.read_into(options.max_error, "max-error", studies::parse_share);
  line.read_into(options.tolerance, "tolerance", parse_tolerance);
  line.read_into(options.first_level, "first-level", parse_first_level);
  return options;
}

Coord parse_size(const std::string& text) {
  const std::vector<std::string> sides = split(boost::algorithm::to_lower_copy(text), "x");
  Coord size{1, 1, 1};
  if (sides.size() > size.size()) throw InputError("'" + text + "' is not W, WxH or WxHxD");
  for (std::size_t axis = 0; axis < sides.size(); ++axis) size[axis] = parse_positive(sides[axis]);
  return size;
}

void take_trace(studies::Axes& axes, const formats::Trace& trace) {
  axes.trace_extent = trace.extent;
  axes.trace_doubts = trace.doubts;
  if (trace.fractional)
    axes.trace_doubts.emplace_back(
        "the trace's misses are those of its nearest texels; interpolation would read more");
  axes.trace.reserve(trace.rows.size());
  for (const auto& row : trace.rows) {
    Coord& texel = axes.trace.emplace_back();
    for (std::size_t axis = 0; axis < texel.size(); ++axis)
      texel[axis] = static_cast<std::uint32_t>(
          std::clamp(std::round(row[axis]), 0.0, trace.extent[axis] - 1.0));
  }
}

void add_curve_options(CommandLine& line) {
  line.add("first-level", "LEVEL",
           "the cache that a curve's first plateau shows. Choose from l1, l2.");
  line.add("clock", "MHZ", "a curve's latencies are in nanoseconds, on a clock of this rate");
  line.add("size-unit", "UNIT", "the unit of a curve's sizes, such as KiB or MiB");
  line.add("column", "NAME", "the heading of a curve's latencies");
}

Recording load_input(const CommandLine& line, const std::string& file) {
  formats::CurveOptions options{.column = line.text("column").value_or("")};
  line.read_into(options.clock_mhz, "clock", parse_clock);
  line.read_into(options.size_unit_bytes, "size-unit", parse_size_unit);
  return formats::load_recording(file, options);
}

void refuse_curve_options(const CommandLine& line) {
  for (const std::string name : curve_option_names)
    demand(!line.has(name), "--" + name + " is for another tool's curve, and not for a recording");
}

void add_provenance(CommandLine& line) {
  line.add("seed", "N", "fixes the random chains (default 1)");
  line.add("note", "TEXT", "kept in the recording, and shown in its report");
}

Recording start_recording(const CommandLine& line, const Invocation& invocation,
                          std::string_view study) {
  Recording recording;
  recording.version = TEXPROBE_VERSION;
  recording.created = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  recording.command_line = invocation.line;
  recording.study = study;
  recording.note = line.text("note").value_or("");
  recording.options = read_analysis_options(line);
  line.read_into(recording.seed, "seed",
                 [](const std::string& text) { return parse_count(text, UINT64_MAX); });
  return recording;
}

}  // namespace texprobe::cli
