#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "command_line.hpp"
#include "sweep_syntax.hpp"
#include "trace_reader.hpp"

/// The options that several commands share.
namespace texprobe::cli {

using studies::parse_positive;
using studies::parse_sweep;
using studies::split_list;

void add_axis(CommandLine& line, const Setting& s);

/// What was given for `settings`, and the tolerance.
studies::Axes read_axes(const CommandLine& line,
                        const std::vector<Setting>& settings = {setting::path});

void add_tolerance(CommandLine& line);
void add_max_error(CommandLine& line);

/// `options`, with those that were given in place of theirs.
AnalysisOptions read_analysis_options(const CommandLine& line, AnalysisOptions options = {});

/// "W", "WxH" or "WxHxD".
Coord parse_size(const std::string& text);

/// Puts the nearest texel of each row of `trace` into `axes`.
void take_trace(studies::Axes& axes, const formats::Trace& trace);

/// Adds the options for what the file of a curve cannot say itself.
void add_curve_options(CommandLine& line);
inline constexpr std::array curve_option_names{"first-level", "clock", "size-unit", "column"};

/// The recording or curve `file`, read with those options.
Recording load_input(const CommandLine& line, const std::string& file);

/// Throws InputError if one of them was given, since no input is a curve.
void refuse_curve_options(const CommandLine& line);

/// Adds `--seed` and `--note`.
void add_provenance(CommandLine& line);

/// An empty recording with its provenance, apart from the source.
Recording start_recording(const CommandLine& line, const Invocation& invocation,
                          std::string_view study);

}  // namespace texprobe::cli
