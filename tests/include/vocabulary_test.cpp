#include <gmock/gmock.h>

#include "analysis/bins.hpp"
#include "analysis/cache/tag_store.hpp"
#include "model_runs.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::detail {
namespace {

using ::testing::HasSubstr;

TEST(bins, a_hit_is_told_to_the_cycle_and_a_miss_to_two_percent) {
  for (std::uint32_t cycles = 0; cycles < 256; ++cycles)
    ASSERT_EQ(cycles_of_bin(bin_of(cycles)), cycles);
  for (std::uint32_t cycles = 256; cycles < 65536; ++cycles)
    ASSERT_NEAR(cycles_of_bin(bin_of(cycles)), cycles, 0.02 * cycles);
}

TEST(bins, no_time_is_too_long_to_count) { EXPECT_EQ(bin_of(UINT32_MAX), 511); }

TEST(units, sizes_are_read_with_binary_units) {
  EXPECT_EQ(parse_bytes("49152"), 49152);
  EXPECT_EQ(parse_bytes("48KiB"), 49152);
  EXPECT_EQ(parse_bytes("48 kb"), 49152);
  EXPECT_EQ(parse_bytes("1.5M"), 1572864);
}

TEST(units, what_is_no_size_is_refused) {
  for (const char* text : {"", "-1", "1.5", "nan", "inf", "1e30", "4 parsecs", "KiB"}) {
    EXPECT_THAT(texprobe::testing::refusal([&] { parse_bytes(text); }),
                HasSubstr("whole number of bytes"))
        << text;
  }
}

TEST(units, sizes_are_written_in_the_largest_unit) {
  EXPECT_EQ(format_bytes(96), "96 B");
  EXPECT_EQ(format_bytes(246272), "240.5 KiB");
  EXPECT_EQ(format_bytes(8388608), "8 MiB");
}

int misses_on_beladys_sequence(Policy policy, std::uint32_t ways) {
  TagStore tags{1, ways, policy, 1};
  int misses = 0;
  for (const std::uint32_t line : {1U, 2U, 3U, 4U, 1U, 2U, 5U, 1U, 2U, 3U, 4U, 5U})
    misses += tags.access(line, 0) ? 0 : 1;
  return misses;
}

TEST(tag_store, gives_the_textbook_counts_for_beladys_anomaly) {
  EXPECT_EQ(misses_on_beladys_sequence(Policy::fifo, 3), 9);
  EXPECT_EQ(misses_on_beladys_sequence(Policy::fifo, 4), 10);
  EXPECT_EQ(misses_on_beladys_sequence(Policy::lru, 3), 10);
  EXPECT_EQ(misses_on_beladys_sequence(Policy::lru, 4), 8);
}

TEST(tag_store, sectors_arrive_alone_and_leave_together) {
  TagStore tags{1, 1, Policy::lru, 1};
  tags.access(7, 0);
  EXPECT_FALSE(tags.access(7, 1));
  EXPECT_TRUE(tags.access(7, 0));
  tags.access(8, 0);
  EXPECT_FALSE(tags.access(7, 1));
  EXPECT_FALSE(tags.access(7, 0));
}

}  // namespace
}  // namespace texprobe::detail
