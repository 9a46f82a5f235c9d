#pragma once

#include "probes/advise/compile/nvrtc.hpp"
#include "probes/core/probe.hpp"

/// What the options for a pattern and those for a real kernel have in common.
namespace texprobe::advise {

/// A reader of a list with commas, from one of its items.
template <class Read>
auto each_of(Read read) {
  return [read](const std::string& text) {
    std::vector<decltype(read(text))> values;
    for (const std::string& word : split(text, ",")) find_or_add(values, read(word));
    demand(!values.empty(), "it is empty");
    return values;
  };
}

/// The checksum that a recording keeps of a source.
std::uint32_t digest_of_text(const std::string& text);

/// Shows the first of the compiler's lines as they are.
void show_lines(const CompileError& error, const Log& log);

}  // namespace texprobe::advise
