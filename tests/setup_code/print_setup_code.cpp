// Prints a CUDA program with the code that `advise` gives for each kind of winner, each in a
// namespace of its own. The program holds each one's samples to check_samples.cuh.

#include <fmt/format.h>

#include <iostream>

#include "probes/advise/advise.hpp"
#include "probes/core/experiment/checks.hpp"
#include "probes/core/probe.hpp"

namespace texprobe {
namespace {

using namespace advise;
/// What a report prints where `e` wins, and its array was filled for another variant before.
std::string code_for_winner(const Variant& e) {
  Measurement m;
  m.launch_ns = {600'000, 600'000, 600'000};
  m.passes = m.clock_mhz = 1;
  m.operations = 1;
  m.readings[reading::smooth_error.name] = 0;
  Upload copy;
  copy.path = e.path;
  copy.texel_bytes = e.texel_bytes;

  copy.extent = with_layers(e);
  Recording recording;
  recording.study = "advise";
  recording.runs = {{advise::advise_sweep, copy, m}, {advise::advise_sweep, e, m}};
  std::string code;
  for (const Sheet& sheet : find_probe("advise")->view.sheets(results_of(recording)))
    code += sheet.verbatim;
  return code;
}

std::string arguments_of_fetch(const Variant& e) {
  if (is_linear(e.path)) return "p.number";
  if (!is_texture(e.path)) return "int(p.x), int(p.y)";
  if (e.layers > 0 || e.path == Path::layered) return "p.x, p.y, int(p.z)";
  return axes_of(e.path) == 3 ? "p.x, p.y, p.z" : "p.x, p.y";
}

class Printer {
 public:
  void add(const Variant& e) {
    try {
      Experiment{e}.check(nullptr);
    } catch (const InputError&) {
      return;
    }
    const Coord sides = with_layers(e);
    std::cout << fmt::format(
        "namespace v{} {{\n{}struct Read {{\n  __device__ auto operator()(unsigned long long "
        "image, "
        "Place p) const {{ return fetch(image, {}); }}\n}};\n}}\n",
        ++count, code_for_winner(e), arguments_of_fetch(e));
    calls += fmt::format(
        R"(  faults += check<v{0}::Read>(v{0}::make_{1}, {{"{2}", "{3}", "{4}", {{{5}, {6}, {7}}}, {8}, {9}, {10}, {11}}});)"
        "\n",
        count, is_texture(e.path) ? "texture" : "surface", name_of(e.path), name_of(e.format),
        name_of(e.address), sides[0], sides[1], sides[2], channels_of(e.format), e.layers > 0,
        e.filter == Filter::linear, is_image_texture(e.path));
  }

  std::size_t count = 0;
  std::string calls;
};

}  // namespace
}  // namespace texprobe

int main() {
  using namespace texprobe;
  std::cout << "#include \"check_samples.cuh\"\n";
  Printer printer;
  const std::vector<Format> formats = uncompressed_formats();
  std::size_t turn = 0;
  Variant e;
  e.grid = e.block = {1, 1, 1};
  e.refill_every = 10;
  for (const Path path : all_of<Path>()) {
    if (is_plain_load(path)) continue;
    e.path = path;
    for (const auto& shape :
         {std::pair{Coord{99, 7, 1}, 0U}, {{99, 1, 1}, 0U}, {{99, 7, 1}, 3U}, {{99, 7, 5}, 0U}}) {
      std::tie(e.extent, e.layers) = shape;
      for (const Address address : all_of<Address>()) {
        e.address = address;
        // The formats take turns, so that every path meets them all.
        for (const Filter filter :
             {Filter::point, Filter::manual, Filter::linear, Filter::linear}) {
          e.filter = filter;
          if (filter == Filter::linear && !is_image_texture(path)) continue;
          e.format = e.baseline_format = formats[turn++ % formats.size()];
          e.texel_bytes = bytes_of(e.format);
          printer.add(e);
        }
      }
    }
  }
  std::cout
      << "int main() {\n  if (cudaFree(nullptr) != cudaSuccess) return 77;\n  int faults = 0;\n"
      << printer.calls << "  printf(\"%d of " << printer.count
      << " winners' samples are wrong\\n\", faults);\n  return faults == 0 ? 0 : 1;\n}\n";
  return printer.count > 150 ? 0 : 1;
}
