#include <gmock/gmock.h>

#include "host/devices/model/model_device.hpp"
#include "model_runs.hpp"

namespace texprobe::testing {
namespace {

using ::testing::HasSubstr;

Measurement run_on(const char* model, const Experiment& e) {
  return open_model(parse_model(model))->run({&e, 1}).front();
}

Chase lap(std::uint32_t lines) {
  Chase e;
  e.stride = {32, 1, 1};
  e.footprint_bytes = std::uint64_t{128} * lines;
  e.warm_fetches = e.timed_fetches = lines;
  return e;
}

TEST(model, one_line_too_many_makes_its_whole_lru_set_miss) {
  const char* const model = "capacity=4KiB,ways=4,hit=50,miss=200,noise=0";
  EXPECT_EQ(pooled(run_on(model, lap(32))), (Histogram{{56, 32}}));
  EXPECT_EQ(pooled(run_on(model, lap(33))), (Histogram{{56, 28}, {206, 5}}));
}

TEST(model, warps_compete_for_the_cache) {
  Chase e = lap(64);
  e.warps = 4;
  e.warm_fetches = e.timed_fetches = 16;
  const Measurement m = run_on("capacity=4KiB,hit=50,miss=200,noise=0", e);
  ASSERT_EQ(m.histograms.size(), 4);
  EXPECT_GE(pooled(m).begin()->first, 206);
}

TEST(model, its_description_reads_back_and_says_simulated) {
  const ModelParameters parameters =
      parse_model("capacity=24KiB,tile=4x2x2,ways=full,policy=fifo,outliers=0.001");
  EXPECT_EQ(parameters.line_bytes, 64);
  EXPECT_EQ(parameters.ways, 384);
  EXPECT_EQ(parse_model(format_model(parameters)), parameters);
  EXPECT_EQ(open_model(parameters)->source().kind, SourceKind::simulated);
}

TEST(model, a_cache_that_cannot_be_built_is_refused_by_name) {
  for (const auto& [text, cause] : {std::pair{"size=4KiB", "no setting 'size=4KiB'"},
                                    {"ways=5", "multiple of line=128 times ways=5"},
                                    {"ways=0", "ways=0"},
                                    {"line=96", "power of two"},
                                    {"line=128,tile=4x4", "must fill line=128"},
                                    {"sector=256", "sector=256"},
                                    {"policy=mru", "choose from lru, fifo, random"},
                                    {"hit=400", "hit <= miss"},
                                    {"noise=nan", "noise: 'nan'"},
                                    {"ways=2,ways=4", "twice"}}) {
    EXPECT_THAT(refusal([&] { parse_model(text); }), HasSubstr(cause)) << text;
  }
}

}  // namespace
}  // namespace texprobe::testing
