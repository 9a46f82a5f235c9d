#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

/// The macros through which a user's kernel, unchanged, becomes part of one of texprobe's.
namespace texprobe::advise::launches {

/// The name of each macro, and what it stands for.
using Macros = std::vector<std::pair<std::string, std::string>>;

/// Those that turn a kernel into a function that another kernel can call.
inline Macros as_device_function() {
  return {{"__global__", "__device__ __forceinline__"},
          {"__launch_bounds__(...)", ""},
          {"__grid_constant__", ""}};
}

/// The directives that put `macros` in force, and those that bring back what they replaced.
inline std::pair<std::string, std::string> directives_for(const Macros& macros) {
  std::string begin;
  std::string end;
  for (const auto& [head, body] : macros) {
    const std::string name = head.substr(0, head.find('('));
    begin +=
        fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {1} {2}\n", name, head, body);
    end += fmt::format("#undef {0}\n#pragma pop_macro(\"{0}\")\n", name);
  }
  return {begin, end};
}

}  // namespace texprobe::advise::launches
