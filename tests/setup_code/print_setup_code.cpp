// Writes the header that `advise --emit` gives for each kind of winner into a folder, and prints a
// CUDA program that holds each one's samples to check_samples.cuh.
// Usage: print_setup_code FOLDER

#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "probes/advise/compile/image_code.hpp"

namespace texprobe {
namespace {

using namespace advise;

class Printer {
 public:
  explicit Printer(std::string folder) : folder_{std::move(folder)} {}

  /// The other choices take turns, so that every path meets them all.
  void add(Variant e) {
    e.format = e.baseline_format = formats_[count % formats_.size()];
    if (count % 5 == 0) e.baseline_format = count % 2 == 0 ? Format::f32 : Format::unorm16;
    if (channel_bytes_of(e.baseline_format) < channel_bytes_of(e.format))
      e.baseline_format = e.format;
    e.texel_bytes = bytes_of(e.format);
    e.order = all_of<ThreadOrder>()[count / 3 % 4];
    const bool other_way = count % 7 < 3;
    if (other_way && can_name_level(e)) e.call = Call::lod0;
    if (count % 11 < 5 && can_pad(e)) e.padding = is_texture(e.path) ? 32 : 3;
    try {
      Experiment{e}.check(nullptr);
    } catch (const InputError&) {
      return;
    }
    print(e);
  }

  std::size_t count = 0;
  std::string calls;

 private:
  void print(const Variant& e) {
    const std::string name = fmt::format("v{}", ++count);
    std::ofstream{folder_ + "/" + name + ".cuh"} << header_code(e, name);
    const Coord sides = with_layers(e);
    const std::string place =
        std::string{"p.x"} + (sides[1] > 1 ? ", p.y" : "") + (sides[2] > 1 ? ", p.z" : "");
    std::cout << fmt::format(R"(#define advised {0}
#include "{0}.cuh"
#undef advised
__global__ void read_{0}({0}::Image image, const Place* places, float* samples) {{
  uint3 thread;
  if (!{0}::start_thread(image, thread)) return;
  const Place p = places[{0}::number_of(thread)];
  reinterpret_cast<{0}::Sample*>(samples)[{0}::number_of(thread)] = image.{1}({2});
}}
)",
                             name, e.filter == Filter::point ? "point" : "linear", place);
    calls += fmt::format(
        R"(  faults += check<{0}::Storage>(read_{0}, {0}::grid, {0}::block, {{"{0} on {1}", "{2}", "{3}", "{4}", "{5}", {{{6}, {7}, {8}}}, {9}, {10}}});)"
        "\n",
        name, name_of(e.path), name_of(as_plain(e).format), name_of(e.format), name_of(e.address),
        name_of(e.filter), sides[0], sides[1], sides[2], channels_of(e.format), e.layers > 0);
  }

  std::string folder_;
  std::vector<Format> formats_ = uncompressed_formats();
};

}  // namespace
}  // namespace texprobe

int main(int argc, char** argv) {
  using namespace texprobe;
  if (argc != 2) return 2;
  std::cout << "#include \"check_samples.cuh\"\n";
  Printer printer{argv[1]};
  Variant e;
  e.grid = {30, 20, 1};
  e.block = {8, 16, 1};
  for (const char* const path : spellings<Path>.values) {
    e.path = from_name<Path>(path);
    for (const auto& shape :
         {std::pair{Coord{37, 6, 1}, 0U}, {{37, 1, 1}, 0U}, {{37, 6, 1}, 3U}, {{37, 6, 5}, 0U}}) {
      std::tie(e.extent, e.layers) = shape;
      for (const Address address : all_of<Address>()) {
        e.address = address;
        // All the tables of one program share 64 KiB.
        if (e.path == Path::constant && (address != Address::mirror || e.extent[2] > 1)) continue;
        for (const Filter filter : all_of<Filter>()) {
          e.filter = filter;
          printer.add(e);
        }
      }
    }
  }
  std::cout
      << "int main() {\n  if (cudaFree(nullptr) != cudaSuccess) return 77;\n  int faults = 0;\n"
      << printer.calls << "  printf(\"%d of " << printer.count
      << " winners' samples are wrong\\n\", faults);\n  return faults == 0 ? 0 : 1;\n}\n";
  return printer.count > 200 ? 0 : 1;
}
