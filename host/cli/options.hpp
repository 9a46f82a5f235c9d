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

/// The options for what the file of a curve cannot say itself.
inline const std::vector<Option> curve_options = grouped(
    "another tool's curve",
    {{"first-level", "LEVEL", "the cache that a curve's first plateau shows. Choose from l1, l2."},
     {"clock", "MHZ", "a curve's latencies are in nanoseconds, on a clock of this rate"},
     {"size-unit", "UNIT", "the unit of a curve's sizes, such as KiB or MiB"},
     {"column", "NAME", "the heading of a curve's latencies"}});

/// The recording or curve `file`, read with those options.
Recording load_input(const CommandLine& line, const std::string& file);

/// Throws InputError if one of them was given, since no input is a curve.
void refuse_curve_options(const CommandLine& line);

/// The same for the options that only a recording obeys.
void refuse_analysis_options(const CommandLine& line);

void add_note(CommandLine& line);

/// An empty recording of `request`, with the note and the words of the command.
Recording start_recording(const CommandLine& line, const Invocation& invocation,
                          const Request& request);

}  // namespace texprobe::cli
