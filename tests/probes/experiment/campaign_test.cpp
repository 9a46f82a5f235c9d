#include "probes/core/study/campaign.hpp"

#include <gtest/gtest.h>

#include "host/devices/open.hpp"
#include "model_runs.hpp"

namespace texprobe::testing {
namespace {

/// The model, which counts how often it is used. It passes for a GPU if it is `measured`.
class CountedModel final : public Device {
 public:
  explicit CountedModel(SourceKind kind) { source_.kind = kind; }

  [[nodiscard]] const Source& source() const override { return source_; }
  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return model_->max_extent(path, texel_bytes);
  }
  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    ++batches;
    return model_->run(batch);
  }

  int batches = 0;

 private:
  std::unique_ptr<Device> model_ = device_called("model");
  Source source_ = model_->source();
};

TEST(a_search_on_a_gpu, needs_fewer_launches_for_the_same_experiments) {
  CountedModel step_by_step{SourceKind::simulated};
  CountedModel gpu{SourceKind::measured};
  const Recording expected = record(step_by_step, "size");
  const Recording got = record(gpu, "size");
  ASSERT_EQ(got.runs.size(), expected.runs.size());
  EXPECT_TRUE(std::ranges::is_permutation(got.runs, expected.runs, {}, &texprobe::Run::experiment,
                                          &texprobe::Run::experiment));
  EXPECT_LE(gpu.batches, step_by_step.batches - 2);
}

}  // namespace
}  // namespace texprobe::testing
