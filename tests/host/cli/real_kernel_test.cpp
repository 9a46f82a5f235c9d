// `advise --kernel --launch`: what goes in, what is refused, and what the search makes of times.

#include "real_kernels.hpp"

namespace texprobe::cli {
namespace {

constexpr auto suits = "The launch suits the kernel";

TEST_F(compiling_a_kernel, takes_it_from_a_whole_program) {
  edit("tint.cu", "struct Palette {", R"(#include <vector>
#include <algorithm>
#include <thrust/device_vector.h>
#include "absent.h"
#define EVERYWHERE __host__ __device__
using std::vector;
static vector<float> image(100);  // The kernel has a parameter of this name.
const char* const text = "} /* not a comment";
class Loader { vector<int> rows; public: Loader() : rows{1}, more{2} {} int more; };
EVERYWHERE float half_of(float x) { return std::min(x, std::numeric_limits<float>::max()) / 2; }
__device__ float unused() { return undefined(); }
__global__ void other(Loader loader) {}
struct Palette {
  vector<int> names() const { return {}; })");
  edit("tint.cu", "gains[0] * x", "half_of(x)");
  std::ofstream{"tint.cu", std::ios::app} << "int main() { tint<<<1, 1>>>(0, {}, 1'000); }\n";
  const std::string answer = said();
  EXPECT_THAT(answer, HasSubstr(suits));
  EXPECT_THAT(answer, HasSubstr("compiled without \"absent.h\""));
  EXPECT_THAT(answer, Not(HasSubstr("does not compile")));
}

TEST_F(compiling_a_kernel, names_the_users_own_line_if_what_it_needs_does_not_compile) {
  edit("tint.cu", "gains[0] * x", "gain * x");
  EXPECT_THAT(said(), ::testing::ContainsRegex("^2 .*tint.cu.23.: error: identifier \"gain\""));
  EXPECT_THAT(said("--kernel tint --define gain=0.5F"), HasSubstr(suits));
  EXPECT_THAT(said("--kernel paint --define gain=1"), HasSubstr("tint.cu has no kernel paint"));
}

TEST_F(compiling_a_kernel, takes_a_templates_instance_with_headers_from_another_folder) {
  std::filesystem::create_directory("headers");
  std::ofstream{"headers/scale.h"} << "__device__ float scaled(float x) { return 3 * x; }\n";
  edit("tint.cu", "__global__",
       "#include <scale.h>\nnamespace a { template <class T, int N> __global__");
  edit("tint.cu", "gains[0] * x", "scaled(T(N) * x)");
  std::ofstream{"tint.cu", std::ios::app} << "}\n";
  EXPECT_THAT(said("--kernel a::tint<float,2> --include headers"), HasSubstr(suits));
  EXPECT_THAT(said("--kernel a::tint<float,2>"), HasSubstr("--include may find them: <scale.h>"));
  EXPECT_THAT(said("--kernel a::tint --include headers"), HasSubstr("its template's arguments"));
}

TEST_F(compiling_a_kernel, refuses_a_launch_that_does_not_suit_it) {
  const std::string whole = formats::read_file("launch.json");
  const std::string width = R"({"value": 80, "type": "int32"})";
  for (const auto& [old, fresh, message] : std::vector<std::array<std::string, 3>>{
           {width, joined(std::array{width, width}),
            "launch.json: it has 4 arguments, and the kernel takes 3"},
           {width, R"({"value": 8, "type": "float32"})",
            R"(argument 2 is of type float32, and the kernel takes a "value" of type int32)"},
           {width, R"({"array": "gains.npy"})",
            "argument 2 (gains.npy) is an array, and the kernel"},
           {width, R"({"bytes": "palette.bin"})",
            "argument 2 has 24 bytes, and the kernel takes 4"},
           {R"("image.npy", "memory": "pitched")", R"("gains.npy")",
            "argument 0 (gains.npy) has the shape (2,) and 1 channel, and the kernel reads it with "
            "tex2D"},
           {R"("channels": 4, )", "", "(colours.npy) has the shape (16, 4) and 1 channel"},
           {R"("gains": "gains.npy")", "", R"(uses `gains`, and "constants" does not give)"},
           {R"("gains": "gains.npy")", R"("gains": "image.npy")",
            "3840 bytes, and the kernel's holds 8"},
           {R"("gains":)", R"("gain":)", "tint.cu has no variable gain"}}) {
    std::ofstream{"launch.json"} << whole;
    edit("launch.json", old, fresh);
    EXPECT_THAT(said(), ::testing::AllOf(::testing::StartsWith("2 "), HasSubstr(message)));
  }
  std::ofstream{"launch.json"} << whole;
  edit("launch.json", "int32", "uint64");
  EXPECT_THAT(said(), HasSubstr("so it is converted"));
}

TEST_F(compiling_a_kernel, keeps_a_number_that_only_looked_like_a_handle) {
  edit("launch.json", R"({"at_byte": 8,)",
       R"({"at_byte": 0, "texture": "image.npy"}, {"at_byte": 8,)");
  searched([](const KernelVariant& e, Measurement&) {
    EXPECT_EQ(e.builds.launch->arguments[1].links.size(), 2);
    EXPECT_FALSE(has(e, "byte 0"));
    return 100;
  });
  EXPECT_TRUE(recording.limitations.empty());
}

TEST_F(compiling_a_kernel, says_what_stays_as_it_is) {
  edit("tint.cu", "tex2D<float>(image, gains[0] * x, y / gains[1])",
       "__syncthreads_or(x) * tex2DLod<float>(image, gains[0] * x, y, 1)");
  const std::string answer = said();
  EXPECT_THAT(answer,
              HasSubstr("argument 0 stays as it is, since the kernel reads it with a level"));
  EXPECT_THAT(answer, HasSubstr("left out: other blocks than 16x16, since the kernel shares"));
}

TEST_F(compiling_a_kernel, keeps_the_threads_only_if_it_really_needs_them) {
  edit("tint.cu", "#ifndef", "#include <cooperative_groups.h>\n#ifndef");
  EXPECT_THAT(said(), Not(HasSubstr("left out")));
  edit("tint.cu", "threadIdx.x", "cooperative_groups::this_thread_block().thread_index().x");
  EXPECT_THAT(said(), HasSubstr("other blocks than 16x16 and other orders"));
}

TEST_F(compiling_a_kernel, takes_a_program_that_uses_earlier_advice) {
  searched([](const KernelVariant& e, Measurement&) { return e.block[0] == 8 ? 50 : 100; });
  std::ofstream{"fast.cuh"} << emitted;
  edit("tint.cu", "__device__ uint2", "#include \"fast.cuh\"\n__device__ uint2");
  std::ofstream{"tint.cu", std::ios::app}
      << "#include \"fast.cuh\"\ntuned_tint::Launcher launcher;\n";
  EXPECT_THAT(said(), HasSubstr(suits));
}

TEST_F(compiling_a_kernel, finds_a_read_that_wins_only_with_another_layout_and_emits_it) {
  const Findings findings = searched([](const KernelVariant& e, Measurement&) {
    if (e.reading != "every texture from shared memory") return e.reading.empty() ? 100 : 150;
    return e.block == Coord{8, 16, 1} && e.order == advise::ThreadOrder::morton ? 40 : 120;
  });
  EXPECT_EQ(winner_of(findings),
            "blocks of 8x16 in Morton order, reading every texture from shared memory");
  EXPECT_THAT(advise::launches::answer_in(findings),
              HasSubstr("2.5 times as fast as your kernel's 100 us"));
  EXPECT_THAT(emitted, HasSubstr("blocks of 8x16 in Morton order"));
  EXPECT_THAT(formats::recording_to_json(recording), Not(HasSubstr("palette")));
}

TEST_F(compiling_a_kernel, lets_no_variant_win_whose_results_are_not_explained) {
  const auto winner_with = [&](double error, double from_reference, double of_weights,
                               double variation, const OptionValues& values = {}) {
    recording = {};
    return winner_of(searched(
        [&](const KernelVariant& e, Measurement& m) {
          m.readings[taken::variation.name] = variation;
          if (!e.by_hand) return 100;
          m.readings.insert({{taken::error.name, error},
                             {taken::reference_error.name, from_reference},
                             {taken::weights_error.name, of_weights}});
          return 50;
        },
        values));
  };
  const std::string kept = "the kernel as it is";
  EXPECT_NE(winner_with(0.004, 0, 0.003, 0), kept);
  EXPECT_EQ(winner_with(0.004, 0, 0.003, 0, {{{"keep-filter", {""}}}}), kept);
  // It differs from the plainest way to interpolate, or by more than 8-bit weights explain.
  EXPECT_EQ(winner_with(0.004, 0.001, 0.003, 0), kept);
  EXPECT_EQ(winner_with(0.04, 0, 0.003, 0), kept);
  EXPECT_NE(winner_with(0.04, 0, 0.003, 0, {{{"max-error", {"5%"}}}}), kept);
  // A label that flips is no refinement, and a kernel that never varies must not vary now.
  EXPECT_EQ(winner_with(1, 0, 1, 0), kept);
  EXPECT_EQ(winner_with(1e-7, 1, 0, 0), kept);
  // Atomics may reorder a sum, but results that vary widely show nothing.
  EXPECT_NE(winner_with(0.0003, 0.0003, 0, 0.0001), kept);
  EXPECT_EQ(winner_with(0.3, 0.3, 0.3, 0.3), kept);
}

TEST_F(compiling_a_kernel, gives_several_launches_the_variant_whose_worst_slowdown_is_least) {
  const Findings findings = searched(
      [](const KernelVariant& e, Measurement&) {
        using enum advise::ThreadOrder;
        if (!e.reading.empty() || e.block[0] != 16) return 1000;
        const std::map<advise::ThreadOrder, std::array<int, 2>> times{
            {rows, {100, 900}}, {columns, {300, 300}}, {quads, {120, 420}}, {morton, {135, 330}}};
        return times.at(e.order).at(e.launch - 1);
      },
      {{{"launch", {"launch.json", "."}}}});
  EXPECT_EQ(winner_of(findings), "blocks of 16x16 in Morton order");
}

TEST_F(compiling_a_kernel, counts_the_copies_if_the_images_change) {
  const auto time = [](const KernelVariant& e, Measurement& m) {
    m.readings[taken::copy_us.name] = has(e, "shared") ? 60 : 0;
    return has(e, "shared") ? 50 : 100;
  };
  EXPECT_EQ(winner_of(searched(time, {{{"refill-every", {"1"}}}})), "the kernel as it is");
  recording = {};
  EXPECT_THAT(winner_of(searched(time, {{{"refill-every", {"2"}}}})), HasSubstr("shared"));
}

TEST_F(compiling_a_kernel, goes_on_from_its_recording_after_a_variant_has_faulted) {
  bool lost = false;
  int baselines = 0;
  const auto time = [&](const KernelVariant& e, Measurement& m) {
    if (lost) throw GpuLost("lost");
    baselines += e.untouched ? 1 : 0;
    lost = m.failed_check = e.reading == "every texture from shared memory";
    if (lost) m.unanswered = "the variant faulted";
    return has(e, "shared") ? 50 : 100;
  };
  EXPECT_THROW(searched(time), GpuLost);
  lost = false;
  EXPECT_THAT(winner_of(searched(time)), HasSubstr("argument 0 from shared memory"));
  EXPECT_EQ(baselines, 1);
}

}  // namespace
}  // namespace texprobe::cli
