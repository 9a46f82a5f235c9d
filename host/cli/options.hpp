#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/command_line.hpp"

/// The options that several commands share.
namespace texprobe::cli {

/// `options`, with those that were given in place of theirs.
AnalysisOptions read_analysis_options(const CommandLine& line, AnalysisOptions options = {});

/// Adds the options for what the file of a curve cannot say itself.
void add_curve_options(CommandLine& line);
inline constexpr std::array curve_option_names{"first-level", "clock", "size-unit", "column"};

/// The recording or curve `file`, read with those options.
Recording load_input(const CommandLine& line, const std::string& file);

/// Throws InputError if one of them was given, since no input is a curve.
void refuse_curve_options(const CommandLine& line);

void add_note(CommandLine& line);

/// An empty recording of `request`, with the note and the words of the command.
Recording start_recording(const CommandLine& line, const Invocation& invocation,
                          const Request& request);

}  // namespace texprobe::cli
