#pragma once

#include <optional>

#include "advise/advise.hpp"
#include "measuring.hpp"

/// The options of `advise` that say which variants there are.
namespace texprobe::cli {

void add_variant_options(CommandLine& line);

/// The variants of `pattern`, or without one, of the `--source`.
studies::Search read_search(const CommandLine& line, const std::optional<Workload>& pattern);

/// Reads the source of `search`, and has it compiled if `device` runs it. A simulation compiles a
/// user's source too, which shows its faults without a GPU.
void add_compiler(studies::Search& search, const CommandLine& line, const NamedDevice& device);

}  // namespace texprobe::cli
