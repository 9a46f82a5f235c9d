// `advise` on a user's own source: what is compiled, and what is made of a recording.

#include <gmock/gmock.h>

#include "analysis/quantities.hpp"
#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "probes/advise/compile/built_in.hpp"
#include "probes/advise/compile/compiler.hpp"
#include "probes/advise/compile/image_code.hpp"
#include "probes/advise/compile/user_text.hpp"
#include "probes/advise/search.hpp"
#include "probes/advise/usual_patterns.hpp"
#include "probes/advise/variants_found.hpp"
#include "program_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/value_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using namespace advise;
using ::testing::HasSubstr;
using texprobe::testing::estimate_of;

/// Skips its tests on a machine without NVRTC.
class compiling : public program {
 protected:
  void SetUp() override {
    program::SetUp();
    try {
      compile("", {}, {});
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

TEST_F(compiling, each_example_builds_with_the_command_at_its_top) {
  for (const std::string name : {"backprojection", "projection", "rays", "warp"}) {
    std::filesystem::copy(TEXPROBE_ROOT "/examples/" + name + ".cu", ".");
    const std::string text = formats::read_file(name + ".cu");
    const std::size_t start = text.find("advise --source");
    std::string command = unwrapped(
        text.substr(start, std::min(text.find("\n//\n", start), text.find("\n\n", start)) - start));
    if (const std::size_t mark = command.find("//"); mark != std::string::npos)
      command.erase(mark, 2);
    const Outcome outcome = texprobe(command + " --device model");
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_THAT(unwrapped(outcome.out), HasSubstr("not modelled"));
  }
}

/// The PTX of each variant of `pattern`, by its path.
std::map<Path, std::string> ptx_of(const Variant& pattern, const std::vector<Path>& paths) {
  Compiler compiler{"pattern", pattern_code(pattern), "99.0"};
  std::map<Path, std::string> ptx;
  Search search{pattern};
  search.formats = {Format::f16x2};
  search.compile = [&](std::span<Variant> variants) {
    compiler.add_code(variants);
    for (const Variant& e : variants) ptx.emplace(e.path, *e.program.code);
  };
  const auto model = open_model({});
  Recording recording;
  recording.source = model->source();
  Campaign campaign{*model, recording};
  advise::measure(campaign, search, Axes{}.with(setting::path, paths));
  return ptx;
}

TEST_F(compiling, each_built_in_pattern_builds_and_its_global_loads_are_not_turned_into_ldg) {
  for (const Pattern kernel : {Pattern::stencil2d, Pattern::stencil3d, Pattern::rotate,
                               Pattern::raymarch, Pattern::gather}) {
    Variant w = usual_pattern(kernel);
    if (kernel == Pattern::gather) add_list_of_neighbours(w, 1);
    const auto ptx = ptx_of(w, {Path::global, Path::ldg, Path::layered, Path::surface});
    EXPECT_THAT(ptx.at(Path::ldg), HasSubstr("ld.global.nc")) << name_of(kernel);
    EXPECT_THAT(ptx.at(Path::global), ::testing::Not(HasSubstr("ld.global.nc"))) << name_of(kernel);
  }
}

/// The PTX of a rotation through an image of 64x64 floats, as `change` has it read.
std::string ptx_of_rotation(const std::function<void(Variant&)>& change) {
  Variant e = usual_pattern(Pattern::rotate);
  e.extent = {64, 64, 1};
  e.grid = e.program.baseline.grid = {32, 32, 1};
  e.block = {8, 16, 1};
  e.path = Path::array2d;
  change(e);
  Compiler{"pattern", pattern_code(e), "99.0"}.add_code({&e, 1});
  return *e.program.code;
}

TEST_F(compiling, lod0_a_gather_and_the_tables_become_their_own_instructions) {
  EXPECT_THAT(ptx_of_rotation([](Variant&) {}), ::testing::Not(HasSubstr("tex.level")));
  EXPECT_THAT(ptx_of_rotation([](Variant& e) { e.call = Call::lod0; }), HasSubstr("tex.level.2d"));
  EXPECT_THAT(ptx_of_rotation([](Variant& e) { e.filter = Filter::gather; }),
              HasSubstr("tld4.r.2d"));
  EXPECT_THAT(ptx_of_rotation([](Variant& e) { e.path = Path::shared; }), HasSubstr("ld.shared"));
  EXPECT_THAT(ptx_of_rotation([](Variant& e) { e.path = Path::constant; }),
              ::testing::AllOf(HasSubstr("ld.const"), HasSubstr("_ZN7advised5tableE")));
}

TEST_F(program, the_built_in_patterns_and_a_trace_beyond_the_edge_take_the_same_options) {
  formats::write_file("t.csv", "x,y,z\n-3.5,2,0\n70,1.25,1\n");
  for (const std::string pattern :
       {"stencil2d", "stencil3d", "rotate", "raymarch", "gather --size 1024",
        "--trace t.csv --size 64x64 --layers 2"}) {
    const Outcome outcome =
        texprobe("advise " + pattern + " --format f16x2 --address wrap --path ldg --device model");
    EXPECT_EQ(outcome.status, 0) << outcome.log;
  }
  EXPECT_THAT(texprobe("advise --trace t.csv --size 64x64x2 --device model").log,
              HasSubstr("--address and --size allow that"));
}

TEST_F(compiling, a_fault_is_shown_at_the_users_own_line) {
  const auto outcome_of = [](const std::string& body) {
    formats::write_file("mine.cu",
                        "\xEF\xBB\xBF#include <cuda_runtime.h>\r\ntemplate <class "
                        "Image>\r\n__device__ float pattern(uint3 t, Image image) {\r\n" +
                            body + "\r\n}");
    return texprobe(
        "advise --source mine.cu --grid 64 --size 8x8 --define width=2 --format f32 --path global "
        "--device model");
  };
  EXPECT_EQ(outcome_of("return image.point(t.x, width);").status, 0);
  const Outcome typo = outcome_of("return image.point(t.x, why);");
  EXPECT_EQ(typo.status, 2);
  EXPECT_THAT(typo.log, HasSubstr("mine.cu(4): error: identifier \"why\" is undefined"));
  EXPECT_THAT(
      outcome_of("return image.linear(t.x);").log,
      ::testing::AllOf(HasSubstr("one coordinate for each axis"), HasSubstr("line 4 of mine.cu")));
}

TEST_F(compiling, own_headers_are_read_like_the_source_and_count_in_its_checksum) {
  std::filesystem::create_directory("lib");
  formats::write_file(
      "image.cuh",
      "\xEF\xBB\xBF#pragma once\r\n#include \"lib/b.h\"\r\n#include <cmath>\r\n#include "
      "<cuda_fp16.h>\r\n"
      "template <class I> float at(I i, float x) { return i.linear(x * scale * M_PI); }");
  formats::write_file("k.cu",
                      "#include \"image.cuh\"\n#include \"image.cuh\"\n/*\n#include \"k.cu\" */\n"
                      "template <class I> float pattern(uint3 t, I i) { return at(i, t.x); }");
  const auto run_with = [](const std::string& header, const std::string& more) {
    formats::write_file("lib/b.h", "#include \"../image.cuh\"\n" + header);
    return texprobe("advise --source k.cu --grid 64 --size 8 --format f32 --path ldg " + more);
  };
  EXPECT_THAT(run_with("constexpr float scale = 1;", "--device model --record r.json").out,
              HasSubstr("compiles for every"));
  EXPECT_EQ(formats::load_recording("r.json").runs.front().experiment.as<Variant>().filter,
            Filter::manual);
  EXPECT_THAT(run_with("constexpr float scale = 2;", "--device replay:r.json").log,
              HasSubstr("has changed since"));
  EXPECT_THAT(run_with("float scale = ;", "--device model").log, HasSubstr("lib/b.h(2): error"));
}

TEST_F(compiling, a_kernel_that_would_be_timed_wrongly_is_refused) {
  for (const auto& [body, cause] : {std::pair{"i.point(t.x);", "missing return"},
                                    {"return i.point(threadIdx.x);", "reads threadIdx"},
                                    {"return i.point(t.x);", "does not compile with f16x4"}}) {
    formats::write_file(
        "k.cu", "template <class I> float pattern(uint3 t, I i) { " + std::string{body} + " }");
    const Outcome outcome = texprobe(
        "advise --source k.cu --grid 64 --size 8 --format f32,f16x4 --path ldg --define N=1 "
        "--device model");
    EXPECT_EQ(outcome.status, 2) << body;
    EXPECT_THAT(unwrapped(outcome.log),
                ::testing::AllOf(HasSubstr(cause), HasSubstr("does not use the macro N")));
  }
}

TEST_F(compiling, a_source_whose_results_cannot_be_checked_is_refused_with_the_cause) {
  const auto outcome_of = [](const std::string& file, const std::string& image) {
    return texprobe("advise --source " + file + " --grid 64x64 --format f32 --path ldg --size " +
                    image + " --device model");
  };
  EXPECT_THAT(outcome_of(TEXPROBE_FIXTURES "/kernels/view-table.cu", "8x8 --layers 16").log,
              HasSubstr("uses `view`, which holds only zeros"));
  EXPECT_THAT(outcome_of(TEXPROBE_FIXTURES "/kernels/warp-sum.cu", "8x8").log,
              HasSubstr("passes values between threads"));
  for (const auto& [before, term, cause] : {
           std::tuple{"__shared__ float tile[64];", "tile[t.x] + (tile[t.y] = 1)", "shared memory"},
           {"namespace n { __device__ float* p; }", "n::p[0]", "`n::p`"},
           {"__device__ int sum = 1;", "atomicAdd(&sum, 1)", "atomics"},
           {"", "__ballot_sync(~0U, t.x > 3)", "a vote"},
           {"__device__ unsigned seed = 1;", "(seed = seed * 3 + t.x)", "all threads share"},
           {"", "clock()", "reads a clock"},
           {"constexpr float bias = 0; __global__ void old(float* o) { o[threadIdx.x] = 0; }",
            "bias", ""},
           {"", "blockDim.x", "their sizes"},
           {"__constant__ float unused[4], gain[2] = {1, 2};", "gain[t.x % 2] + sinf(t.y)", ""},
       }) {
    formats::write_file("k.cu", std::string{before} +
                                    "template <class I> float pattern(uint3 t, I i) { return "
                                    "i.point(t.x) + " +
                                    term + "; }");
    const Outcome outcome = outcome_of("k.cu", "8");
    EXPECT_EQ(outcome.status, *cause == '\0' ? 0 : 2) << outcome.log;
    EXPECT_THAT(outcome.log, HasSubstr(cause));
  }
}

TEST_F(compiling, a_gpu_that_is_newer_than_the_compiler_gets_ptx) {
  EXPECT_EQ(target_option(80), "-arch=sm_80");
  EXPECT_THAT(compile("__global__ void k() {}", {}, {target_option(990)}),
              HasSubstr(".target sm_"));
}

TEST_F(program, options_that_make_no_variant_are_refused_before_anything_is_compiled) {
  formats::write_file("k.cu", "not CUDA");
  for (const auto& [options, cause] :
       {std::pair{"--size 8", "needs --grid"},
        {"--size 8 --grid 8/N", "no --define names N"},
        {"--size 8 --grid 8 --define N", "lacks its values"},
        {"--size 8 --grid 8 --define N=;rm", "a value is a number or a name"},
        {"--size 8 --grid 8 --block 64x64", "at most 1024 threads"},
        {"--size 8 --grid 8 --format bc1", "are for `probe rate`"},
        {"--size 8x8x8 --grid 8 --layers 2", "has no --layers"},
        {"--size 8 --grid 8 --path layered", "needs --layers"},
        {"--size 8 --grid 8 rotate", "give only one"}}) {
    const Outcome outcome = texprobe("advise --source k.cu --device model " + std::string{options});
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.log, HasSubstr(cause));
  }
}

TEST(own_source, interpolates_only_if_it_calls_linear_outside_a_comment) {
  EXPECT_TRUE(interpolates("image . linear (x)"));
  EXPECT_FALSE(interpolates("// image.linear(x)\n/* a.linear(y) */ bilinear(image.point(x))"));
}

TEST_F(program, a_search_of_the_first_format_gets_the_exact_winner_and_admits_no_unknown_error) {
  const Recording recording = formats::load_recording(TEXPROBE_FIXTURES "/h100-source.json");
  for (const double max_error : {0.0, 1.0}) {
    const Findings findings = analyze(recording, {.max_error = max_error});
    EXPECT_THAT(value_text(estimate_of(findings, "advise.best").value),
                ::testing::ContainsRegex("manual.*PIXELS=1"));
  }
  const Estimate array = estimate_of(recording, "advise.time", {key::path(Path::array2d)});
  EXPECT_NEAR(
      number_in(array.value),
      number_in(label(array.details, "pass_us")) + number_in(label(array.details, "copy_us")), 0.1);
  EXPECT_THAT(unwrapped(texprobe("analyze " TEXPROBE_FIXTURES "/h100-source.json").out),
              ::testing::ContainsRegex("^Use .*pitch2d .linear.*run advise again.*refill"));
}

TEST_F(program, a_pattern_of_the_first_format_replays_with_the_exact_winner) {
  const std::string command = "advise rotate --device replay:builtin:labs";
  EXPECT_THAT(unwrapped(texprobe(command).out),
              ::testing::ContainsRegex("Use surface .manual.*--max-error 0.000"));
  EXPECT_THAT(unwrapped(texprobe(command + " --max-error 0.1%").out),
              HasSubstr("Use array2d (linear)"));
}

TEST_F(program, the_emitted_code_is_that_of_the_winner_that_max_error_admits) {
  const std::string command = "advise rotate --device replay:builtin:labs --emit ";
  EXPECT_EQ(texprobe(command + "exact.cuh").status, 0);
  EXPECT_THAT(formats::read_file("exact.cuh"), HasSubstr("surf2Dread"));
  EXPECT_EQ(texprobe(command + "near.cuh --max-error 0.1%").status, 0);
  EXPECT_THAT(formats::read_file("near.cuh"),
              ::testing::AllOf(HasSubstr("cudaFilterModeLinear"), HasSubstr("block{32, 8, 1}")));
}

TEST_F(program, no_code_is_emitted_without_a_winner) {
  EXPECT_THAT(unwrapped(texprobe("advise rotate --device model --emit fast.cuh").log),
              HasSubstr("there is no winner"));
  EXPECT_FALSE(std::filesystem::exists("fast.cuh"));
}

TEST(emitted, code_of_a_refilled_winner_has_its_format_and_filter) {
  Recording recording = formats::load_recording(TEXPROBE_FIXTURES "/h100-source.json");
  for (texprobe::Run& run : recording.runs) {
    run.measurement.readings[reading::smooth_error.name] = 0;
    run.measurement.readings[reading::error.name] = 0;
    const bool is_variant = run.experiment.is<Variant>();
    // The filtered array wins, whose copy was timed before it.
    if (run.experiment->path == Path::array2d &&
        (!is_variant || run.experiment.as<Variant>().filter != Filter::manual))
      run.measurement.passes *=
          is_variant && run.experiment.as<Variant>().defines == "PIXELS=1" ? 1 : 2;
    else
      run.measurement.passes = 1;
  }
  EXPECT_THAT(
      header_code(winning_trial(recording).value().experiment, ""),
      ::testing::AllOf(HasSubstr("cudaMalloc3DArray"), HasSubstr("format{8, 8, 8, 8"),
                       HasSubstr("cudaFilterModeLinear"), HasSubstr("tex2D<Sample>(object")));
}

TEST_F(program, a_comparison_of_two_kernels_says_that_they_differ) {
  Recording recording = formats::load_recording(TEXPROBE_FIXTURES "/h200-laplacian.json");
  formats::write_file("before.json", formats::recording_to_json(recording));
  for (texprobe::Run& run : recording.runs)
    if (run.experiment.is<Variant>()) ++run.experiment.edit<Variant>().source_digest;
  formats::write_file("after.json", formats::recording_to_json(recording));
  for (const std::string output : {"", " -o -", " --json -"}) {
    EXPECT_THAT(unwrapped(texprobe("compare before.json after.json" + output).out),
                ::testing::ContainsRegex("not that of recording 1, .* it has another kernel"))
        << output;
  }
  EXPECT_THAT(
      unwrapped(texprobe("compare before.json before.json --all").out),
      ::testing::AllOf(HasSubstr("advise.time"), ::testing::Not(HasSubstr("another kernel")),
                       ::testing::Not(HasSubstr("defines"))));
}

TEST_F(program, a_recording_with_a_format_of_a_later_release_says_to_update) {
  std::string text = formats::read_file(TEXPROBE_FIXTURES "/h100-source.json");
  formats::write_file("later.json", text.replace(text.find("\"unorm8x4\""), 10, "\"fp4\""));
  EXPECT_THAT(unwrapped(texprobe("analyze later.json").log), HasSubstr("wrote this, update"));
}

TEST(listed, no_rank_is_given_where_reading_the_coordinates_takes_most_of_the_time) {
  Recording recording = formats::load_recording(TEXPROBE_FIXTURES "/h100-long-trace.json");
  EXPECT_THAT(estimate_of(recording, "advise.best").reason,
              HasSubstr("reading the coordinates alone takes 53"));
  EXPECT_EQ(label(estimate_of(recording, "advise.throughput").details, "rank"), Value{});
  for (texprobe::Run& run : recording.runs)
    if (run.experiment.value_of("kernel") == Value{"coordinates"}) run.measurement.passes *= 3;
  EXPECT_EQ(estimate_of(recording, "advise.best").status, Status::ok);
}

}  // namespace
}  // namespace texprobe::cli
