#include "host/cli/options.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>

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

}  // namespace

AnalysisOptions read_analysis_options(const CommandLine& line, AnalysisOptions options) {
  line.read_into(options.first_level, "first-level", parse_first_level);
  return options_from(line, options);
}

Recording load_input(const CommandLine& line, const std::string& file) {
  formats::CurveOptions options{.column = line.text("column").value_or("")};
  line.read_into(options.clock_mhz, "clock", parse_clock);
  line.read_into(options.size_unit_bytes, "size-unit", parse_size_unit);
  return formats::load_recording(file, options);
}

void refuse_curve_options(const CommandLine& line) {
  for (const Option& option : curve_options)
    demand(!line.has(option.name),
           "--" + option.name + " is for another tool's curve, and not for a recording");
}

void refuse_analysis_options(const CommandLine& line) {
  for (const Option& option : analysis_options())
    demand(!line.has(option.name),
           "--" + option.name + " is for a recording, and not for another tool's curve");
}

void add_note(CommandLine& line) {
  line.add(
      grouped(output_group, {{"note", "TEXT", "kept in the recording, and shown in its report"}}));
}

Recording start_recording(const CommandLine& line, const Invocation& invocation,
                          const Request& request) {
  Recording recording = start_recording(request);
  recording.command_line = invocation.line;
  recording.note = line.text("note").value_or("");
  return recording;
}

}  // namespace texprobe::cli
