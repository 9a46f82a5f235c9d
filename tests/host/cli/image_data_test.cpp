// `advise --data`, and images that are as large as a GPU's memory.

#include <gmock/gmock.h>

#include "host/formats/files.hpp"
#include "probes/advise/kernel.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

using ::testing::HasSubstr;

/// As numpy.save writes it, with `bytes` that all hold `letter`.
void write_image(const std::string& type, const std::string& shape, std::size_t bytes,
                 char letter = 'Q') {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }";
  header.resize(117, ' ');
  formats::write_file("image.npy", std::string{"\x93NUMPY\x01\x00\x76\x00", 10} + header + "\n" +
                                       std::string(bytes, letter));
}

class image_data : public program {
 protected:
  /// The first variant that `advise` plans with these `options`.
  static advise::Variant planned(const std::string& options) {
    const Outcome outcome =
        texprobe("advise " + options +
                 " --data image.npy --path ldg --device model --force --record r.json");
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    for (const texprobe::Run& run : formats::load_recording("r.json").runs)
      if (run.experiment.is<advise::Variant>()) return run.experiment.as<advise::Variant>();
    return {};
  }
};

TEST_F(image_data, gives_the_size_and_the_format_in_numpys_order) {
  write_image("|u1", "(30, 50, 4)", 6000);
  const advise::Variant flat = planned("stencil2d");
  EXPECT_EQ(flat.extent, (Coord{50, 30, 1}));
  EXPECT_EQ(flat.baseline_format, Format::unorm8x4);
  write_image("<f4", "(5, 6, 7)", 840);
  const advise::Variant deep = planned("stencil3d");
  EXPECT_EQ(deep.extent, (Coord{7, 6, 5}));
  EXPECT_EQ(deep.baseline_format, Format::f32);
}

TEST_F(image_data, has_a_last_axis_of_four_as_a_side_if_the_size_says_so) {
  write_image("<f2", "(30, 50, 4)", 12000);
  EXPECT_EQ(planned("stencil3d --size 4x50x30").baseline_format, Format::f16);
}

TEST_F(image_data, leaves_only_a_checksum_in_the_recording) {
  write_image("<u2", "(30, 50)", 3000);
  const std::uint32_t digest = planned("rotate").data_digest;
  EXPECT_THAT(formats::read_file("r.json"), ::testing::Not(HasSubstr("QQQQ")));
  write_image("<u2", "(30, 50)", 3000, 'R');
  EXPECT_NE(planned("rotate").data_digest, digest);
}

TEST_F(image_data, that_does_not_fit_is_refused_with_the_file_and_what_was_expected) {
  struct Case {
    const char* type;
    const char* shape;
    std::size_t bytes;
    const char* options;
    const char* cause;
  };
  for (const Case& c : std::initializer_list<Case>{
           {"<f8", "(8, 8)", 512, "", "holds float64, and an image must be float32"},
           {"|u1", "(8, 8, 3)", 192, "", "add a fourth"},
           {"|u1", "(8, 9)", 72, "--size 8x9", "(8, 9), but an image of 8x9 texels has (9, 8)"},
           {"|u1", "(8, 8, 8)", 512, "", "does not suit rotate"},
           {"|u1", "(5, 5, 5, 5)", 625, "", "(depth, height, width)"},
           {"|u1", "(0, 8)", 0, "", "has the shape (0, 8)"},
           {"|u1", "(8, 8)", 64, "--format f32", "unorm8, which must be the widest in --format"},
           {"<f4", "(8, 8)", 256, "--format f32,f16x2", "wrong number of channels"}}) {
    write_image(c.type, c.shape, c.bytes);
    const Outcome outcome =
        texprobe("advise rotate --data image.npy --device model " + std::string{c.options});
    EXPECT_EQ(outcome.status, 2) << c.cause;
    EXPECT_THAT(unwrapped(outcome.log),
                ::testing::AllOf(HasSubstr("image.npy"), HasSubstr(c.cause)));
  }
}

TEST_F(program, an_image_is_limited_by_the_memory_of_the_gpu_and_not_to_one_gib) {
  EXPECT_EQ(texprobe("advise raymarch --size 1024 --path global --device model").status, 0);
  // 2048x2048x8192 floats are 128 GiB, and the recorded H100 has 80 GB.
  const Outcome outcome =
      texprobe("advise raymarch --size 2048x2048x8192 --steps 8 --device replay:builtin:labs");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(unwrapped(outcome.log),
              ::testing::ContainsRegex("needs 128.2 GiB on global.*this GPU has 79"));
}

}  // namespace
}  // namespace texprobe::cli
