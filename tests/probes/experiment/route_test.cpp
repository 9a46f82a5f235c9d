#include "probes/core/experiment/route.hpp"

#include <gmock/gmock.h>

#include <set>
#include <vector>

#include "probes/sets/sets.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::detail {
namespace {

using ::testing::ElementsAre;

Chase over(Path path, std::uint64_t footprint_bytes) {
  Chase e;
  e.path = path;
  e.footprint_bytes = footprint_bytes;
  return e;
}

std::vector<Coord> lap_of(const Chase& e) {
  const Route route{e};
  std::vector<Coord> lap;
  lap.reserve(route.length());
  for (std::uint32_t position = 0; position < route.length(); ++position)
    lap.push_back(route.at(position));
  return lap;
}

TEST(permutation, takes_each_value_once_at_any_size) {
  for (const std::uint32_t size : {1U, 2U, 5U, 64U, 65U, 1929U}) {
    const Permutation permutation{size, 7};
    std::set<std::uint32_t> values;
    for (std::uint32_t i = 0; i < size; ++i) values.insert(permutation(i));
    EXPECT_EQ(values.size(), size);
    EXPECT_EQ(*values.rbegin(), size - 1);
  }
}

TEST(route, a_seed_fixes_a_random_walk) {
  Chase e = over(Path::tex1d, 4 * kib);
  e.walk = Walk::random;
  const std::vector<Coord> first = lap_of(e);
  EXPECT_EQ(lap_of(e), first);
  e.seed = 2;
  EXPECT_NE(lap_of(e), first);
}

TEST(route, a_sequential_walk_fills_an_array_in_compact_blocks) {
  Chase e = over(Path::array2d, std::uint64_t{5} * 128);
  e.stride = {8, 4, 1};
  EXPECT_THAT(lap_of(e), ElementsAre(Coord{0, 0, 0}, Coord{0, 4, 0}, Coord{8, 0, 0}, Coord{8, 4, 0},
                                     Coord{0, 8, 0}));
}

TEST(route, a_flat_footprint_stays_in_one_slice) {
  Chase e = over(Path::array3d, 16 * kib);
  EXPECT_EQ(Route{e}.extent(2), 16);
  e.flat = true;
  EXPECT_EQ(Route{e}.extent(2), 1);
}

TEST(route, partners_follow_after_their_lag) {
  Chase e = over(Path::tex1d, 128);
  e.stride = {8, 1, 1};
  e.partner = {1, 0, 0};
  e.partner_lag = 2;
  std::vector<std::uint32_t> xs;
  for (const Coord& texel : lap_of(e)) xs.push_back(texel[0]);
  EXPECT_THAT(xs, ElementsAre(0, 8, 1, 9, 16, 24, 17, 25));
}

TEST(route, lane_i_lies_at_i_times_the_spread_over_32) {
  Chase e = over(Path::array2d, mib);
  e.axis = Axis::y;
  e.spread = 100;
  EXPECT_EQ(Route{e}.for_lane({5, 0, 0}, 31), (Coord{5, 96, 0}));
  e.spread = 1;
  EXPECT_EQ(Route{e}.for_lane({5, 0, 0}, 31), (Coord{5, 0, 0}));
}

TEST(route, every_spread_stays_within_its_footprint) {
  Chase e = over(Path::tex1d, mib);
  for (const std::uint32_t spread : {1U, 5U, 32U, 48U, 2560U, 4096U}) {
    e.spread = spread;
    EXPECT_EQ(Route{e}.extent(0), mib / 4) << spread;
  }
}

/// A texel holds one link, so a chain is one cycle only if no two positions share a texel.
void expect_each_texel_to_have_one_position(const Chase& e) {
  const Route route{e};
  std::set<Coord> texels;
  for (const Coord& first : lap_of(e))
    for (std::uint32_t lane = 0; lane < warp_lanes; ++lane)
      texels.insert(route.for_lane(first, lane));
  EXPECT_EQ(texels.size(), route.length() * std::min(e.spread, warp_lanes))
      << name_of(e.path) << " " << e.spread;
  for (const Coord& texel : texels) {
    ASSERT_TRUE(texel[0] < route.extent(0) && texel[1] < route.extent(1) &&
                texel[2] < route.extent(2));
  }
}

TEST(route, no_two_positions_of_a_warp_share_a_texel_or_leave_the_image) {
  for (const Path path : all_of<Path>()) {
    for (std::size_t axis = 0; axis < axes_of(path); ++axis) {
      for (const std::uint32_t spread : {1U, 5U, 32U, 48U, 300U, 4096U}) {
        Chase e = over(path, 12 * kib);
        e.walk = Walk::random;
        e.axis = static_cast<Axis>(axis);
        e.spread = spread;
        expect_each_texel_to_have_one_position(e);
      }
    }
  }
}

}  // namespace
}  // namespace texprobe::detail
