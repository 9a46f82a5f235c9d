// Writes what `advise --emit` would for the kernel in FOLDER, with each way to read its textures
// and with several layouts. It prints a program that includes them all, for kernel_code_test.sh.
// Usage: print_kernel_code FOLDER

#include <fmt/format.h>

#include "host/formats/launch_reader.hpp"
#include "probes/advise/compile/surroundings.hpp"
#include "probes/advise/launch/emitted_code.hpp"

int main(int /*argc*/, char** argv) {
  using namespace texprobe;
  using namespace advise::launches;
  const std::string folder = argv[1];
  KernelSource source{"tint.cu", "tint", formats::read_text(folder + "/tint.cu")};
  try {
    source.options = advise::usual_options("");
  } catch (const InputError&) {
    return 77;
  }
  const Survey survey =
      survey_of(source, formats::load_launch(folder), [](Severity, const std::string&) {});
  const std::vector<Read> firsts = reads_for(survey.images[0]);
  const std::vector<Read> seconds = reads_for(survey.images[1]);
  const auto layouts = advise::layouts_of({{16, 16, 1}, {64, 2, 1}, {4, 32, 1}, {24, 5, 1}});

  std::string calls;
  fmt::print("#include \"check_tint.cuh\"\n");
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const Choice choice{{firsts[i], seconds[i % seconds.size()]}, layouts[i % layouts.size()]};
    const std::string name = fmt::format("tint{}", i);
    formats::write_file(name + ".cuh", emitted_code(name, survey, choice, {name}));
    fmt::print(R"(#include "{0}.cuh"
#define tint {0}
#define tint_pixel {0}_pixel
#include "tint.cu"
#include "{0}.cuh"
__global__ void {0}_other(unsigned* counts) {{ ++counts[tint_pixel().y * 80 + tint_pixel().x]; }}
#undef tint
#undef tint_pixel
)",
               name);
    calls += fmt::format("  s.check_other({}_other);\n", name);
    const std::string copied = joined(
        std::array{needs_copy(survey.images[0], choice.reads[0]) ? "s.image" : "",
                   needs_copy(survey.images[1], choice.reads[1]) ? "s.palette.colours" : ""});
    calls += fmt::format("  {{\n    tuned_{}::Launcher launcher;\n", name);
    if (!copied.empty()) {
      calls +=
          "    s.expect(launcher.launch(s.grid, s.image, s.palette, 80) != cudaSuccess, \"a launch "
          "before a copy\");\n";
      calls += fmt::format("    s.expect(launcher.copy_textures({}) == cudaSuccess, \"a copy\");\n",
                           copied);
    }
    if (copied == "s.image" || copied == "s.palette.colours")
      calls +=
          "    s.expect(launcher.copy_textures(s.other) != cudaSuccess, \"another texture\");\n";
    calls +=
        fmt::format("    s.check(launcher.launch(s.grid, s.image, s.palette, 80), \"{}\");\n  }}\n",
                    reading_text(survey.images, choice.reads));
  }
  Survey framed = survey;
  framed.images[0].shape.address.fill(Address::border);
  formats::write_file("framed.cuh",
                      emitted_code("framed", framed, {{{Path::ldg}, seconds[0]}, layouts[0]}, {}));
  fmt::print(
      "#include \"framed.cuh\"\n#define tint framed\n#define tint_pixel framed_pixel\n"
      "#include \"tint.cu\"\n#include \"framed.cuh\"\n");
  calls += R"(  tuned_framed::Launcher framed;
  s.expect(framed.copy_textures(s.with_border(0)) == cudaSuccess, "its own border");
  s.expect(framed.copy_textures(s.with_border(1)) != cudaSuccess, "another border");
)";
  fmt::print("int main() {{\n  Scene s;\n{}  return s.status;\n}}\n", calls);
  return 0;
}
