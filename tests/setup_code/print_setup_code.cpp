// Prints a CUDA program with the code that `advise` gives for each kind of winner, each in a
// namespace of its own. The program holds each one's samples to check_samples.cuh.

#include <fmt/format.h>

#include <iostream>

#include "checks.hpp"
#include "views/view.hpp"

namespace texprobe {
namespace {

/// What a report prints where `e` wins, and its array was filled for another variant before.
std::string code_for_winner(const Experiment& e) {
  Measurement m;
  m.launch_ns = {600'000, 600'000, 600'000};
  m.passes = m.clock_mhz = 1;
  m.operations = 1;
  m.smooth_error = 0;
  Experiment copy;
  copy.path = e.path;
  copy.texel_bytes = e.texel_bytes;
  copy.workload.kernel = Kernel::upload;
  copy.workload.extent = with_layers(e.workload);
  Recording recording;
  recording.runs = {{Sweep::advise, copy, m}, {Sweep::advise, e, m}};
  report::Section section;
  report::find_view("advise")->add_to(section, results_of(recording));
  return section.snippet;
}

std::string arguments_of_fetch(const Experiment& e) {
  if (is_linear(e.path)) return "p.number";
  if (!is_texture(e.path)) return "int(p.x), int(p.y)";
  if (e.workload.layers > 0 || e.path == Path::layered) return "p.x, p.y, int(p.z)";
  return axes_of(e.path) == 3 ? "p.x, p.y, p.z" : "p.x, p.y";
}

class Printer {
 public:
  void add(const Experiment& e) {
    try {
      check_whole_gpu(WholeGpu{e});
    } catch (const InputError&) {
      return;
    }
    const Workload& w = e.workload;
    const Coord sides = with_layers(w);
    std::cout << fmt::format(
        "namespace v{} {{\n{}struct Read {{\n  __device__ auto operator()(unsigned long long "
        "image, "
        "Place p) const {{ return fetch(image, {}); }}\n}};\n}}\n",
        ++count, code_for_winner(e), arguments_of_fetch(e));
    calls += fmt::format(
        R"(  faults += check<v{0}::Read>(v{0}::make_{1}, {{"{2}", "{3}", "{4}", {{{5}, {6}, {7}}}, {8}, {9}, {10}, {11}}});)"
        "\n",
        count, is_texture(e.path) ? "texture" : "surface", name_of(e.path), name_of(w.format),
        name_of(w.address), sides[0], sides[1], sides[2], channels_of(w.format), w.layers > 0,
        w.filter == Filter::linear, is_image_texture(e.path));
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
  Experiment e;
  Workload& w = e.workload;
  w.kernel = Kernel::source;
  w.grid = w.block = {1, 1, 1};
  w.refill_every = 10;
  for (const Path path : all_of<Path>()) {
    if (is_plain_load(path)) continue;
    e.path = path;
    for (const auto& shape :
         {std::pair{Coord{99, 7, 1}, 0U}, {{99, 1, 1}, 0U}, {{99, 7, 1}, 3U}, {{99, 7, 5}, 0U}}) {
      std::tie(w.extent, w.layers) = shape;
      for (const Address address : all_of<Address>()) {
        w.address = address;
        // The formats take turns, so that every path meets them all.
        for (const Filter filter :
             {Filter::point, Filter::manual, Filter::linear, Filter::linear}) {
          w.filter = filter;
          if (filter == Filter::linear && !is_image_texture(path)) continue;
          w.format = w.baseline_format = formats[turn++ % formats.size()];
          e.texel_bytes = bytes_of(w.format);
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
