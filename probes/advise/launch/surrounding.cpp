#include "probes/advise/launch/surrounding.hpp"

#include <fmt/format.h>

#include "texprobe/detail/lists.hpp"

namespace texprobe::advise::launches {
namespace {

std::pair<std::string, std::string> texts_of(Surrounding code, const char* begin, const char* end) {
  append(code.macros, {{"__global__", "__device__ __forceinline__"},
                       {"__launch_bounds__(...)", ""},
                       {"__grid_constant__", ""}});
  std::string ends;
  for (const auto& [head, body] : code.macros) {
    const std::string name = head.substr(0, head.find('('));
    code.above += fmt::format(fmt::runtime(begin), name) + "#define " +
                  joined(std::array{head, body}, {}, " ") + "\n";
    ends += fmt::format(fmt::runtime(end), name);
  }
  return {code.above, ends + code.below};
}

}  // namespace

std::pair<std::string, std::string> texts_for_nvcc(const Surrounding& code) {
  return texts_of(code, "#pragma push_macro(\"{0}\")\n#undef {0}\n", "#pragma pop_macro(\"{}\")\n");
}

std::pair<std::string, std::string> texts_for_nvrtc(const Surrounding& code) {
  // NVRTC has no `push_macro`.
  Surrounding restored = code;
  restored.below.insert(
      0,
      "#define __global__ __attribute__((global))\n"
      "#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))\n");
  return texts_of(restored, "#undef {}\n", "#undef {}\n");
}

}  // namespace texprobe::advise::launches
