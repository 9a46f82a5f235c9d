// The export, held to how gpgpu-sim reads it: gpu-cache.h, gpu-cache.cc and shader.cc at 667834cf.

#include <gmock/gmock.h>

#include <bit>

#include "host/formats/accel_sim.hpp"
#include "model_runs.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

using ::testing::HasSubstr;
using namespace texprobe::testing;

std::string accel_sim_text(const Recording& recording) {
  return findings_to_accel_sim(analyze(recording), recording);
}

std::map<std::string, std::string> exported_options(const Recording& recording) {
  std::map<std::string, std::string> options;
  for (const std::string& line : split(accel_sim_text(recording), "\n"))
    if (line.starts_with('-')) options[split(line, " ").at(0)] = split(line, " ").at(1);
  return options;
}

/// The bytes of L1 that the simulator gives a kernel at each shared memory option, in KiB.
std::map<int, int> simulated_capacities(const std::map<std::string, std::string>& options) {
  const std::vector<std::string> dl1 = split(options.at("-gpgpu_cache:dl1"), ":");
  const int sets = std::stoi(dl1.at(1));
  const int way_bytes = sets * std::stoi(dl1.at(2));
  const int ways = std::stoi(dl1.at(3));
  const int unified_kib = std::stoi(options.at("-gpgpu_unified_l1d_size"));
  EXPECT_TRUE(std::has_single_bit(static_cast<unsigned>(sets)));
  EXPECT_EQ(unified_kib, ways * way_bytes / 1024);
  EXPECT_EQ(options.at("-gpgpu_adaptive_cache_config"), "1");
  std::map<int, int> capacities;
  for (const std::string& option : split(options.at("-gpgpu_shmem_option"), ",")) {
    const double left = 1 - (std::stod(option) / unified_kib);
    capacities[std::stoi(option)] = static_cast<int>(std::lround(ways * left)) * way_bytes;
  }
  return capacities;
}

TEST(accel_sim, can_evict_a_written_line_and_has_each_measured_carveout) {
  for (const char* card : {"builtin:h100", "builtin:h200"}) {
    const Recording recording = load_recording(card);
    const Findings findings = analyze(recording);
    const auto options = exported_options(recording);
    EXPECT_EQ(options.at("-gpgpu_l1_cache_write_ratio"), "0");
    EXPECT_EQ(options.at("-gpgpu_shmem_option"), "8,16,32,64,100,132,164,196,228");
    for (const auto& [carveout_kib, bytes] : simulated_capacities(options)) {
      const Labels given{key::path(Path::global), key::texel_bytes(4),
                         key::carveout(1024 * static_cast<std::uint32_t>(carveout_kib))};
      EXPECT_NEAR(bytes, ok_number(estimate_of(findings, "l1.capacity", given)), 1024);
    }
  }
}

TEST(accel_sim, keeps_the_sets_where_the_simulator_can_have_them) {
  const auto options_of = [](const char* model) {
    return exported_options(record(model, "replacement", on({Path::global})));
  };
  EXPECT_THAT(options_of("capacity=64KiB,policy=fifo").at("-gpgpu_cache:dl1"),
              ::testing::StartsWith("S:128:128:4,F:"));
  // It would use 64 of these 96 sets.
  EXPECT_THAT(simulated_capacities(options_of("capacity=48KiB")),
              ::testing::ElementsAre(std::pair{0, 48 * 1024}, std::pair{12, 36 * 1024},
                                     std::pair{24, 24 * 1024}));
}

TEST(accel_sim, hashes_the_sets_only_if_the_cache_does) {
  const auto dl1_of = [](const char* model) {
    return exported_options(record(model, "sets", on({Path::global}))).at("-gpgpu_cache:dl1");
  };
  EXPECT_THAT(dl1_of("capacity=64KiB"), HasSubstr(":L,A:"));
  EXPECT_THAT(dl1_of("capacity=64KiB,hash=1"), HasSubstr(":X,A:"));
}

TEST(accel_sim, gets_no_sector_that_it_would_abort_on) {
  EXPECT_THAT(accel_sim_text(record("sector=64", "sets", on({Path::global}))),
              ::testing::AllOf(HasSubstr("no lines of 128 B with sectors of 64 B"),
                               ::testing::Not(HasSubstr("\n-gpgpu_cache:dl1"))));
}

}  // namespace
}  // namespace texprobe::formats
