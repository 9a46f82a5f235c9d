#include "probes/advise/patterns.hpp"

#include <gmock/gmock.h>

#include "probes/advise/usual_patterns.hpp"

namespace texprobe::advise {
namespace {

/// Counts the samples that lie outside an image.
struct Fence {
  Coord extent;
  int outside = 0;

  float between(float x, float y, float z) {
    const std::array at{x, y, z};
    for (std::size_t axis = 0; axis < at.size(); ++axis)
      outside += at[axis] < 0 || at[axis] > static_cast<float>(extent[axis] - 1) ? 1 : 0;
    return 1;
  }
  float at(int x, int y, int z) {
    return between(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
  }
  static float clamped(int /*x*/, int /*y*/, int /*z*/) { return 1; }
};

TEST(patterns, take_their_samples_inside_the_image_at_any_size) {
  for (const auto& [kernel, extent, reads] : {std::tuple{Pattern::rotate, Coord{2, 2, 1}, 7U},
                                              {Pattern::rotate, Coord{301, 58, 1}, 64U},
                                              {Pattern::rotate, Coord{65535, 65535, 1}, 4096U},
                                              {Pattern::raymarch, Coord{2, 2, 2}, 1U},
                                              {Pattern::raymarch, Coord{1000, 3, 77}, 4096U},
                                              {Pattern::stencil3d, Coord{5, 4, 3}, 1U}}) {
    Variant w = usual_pattern(kernel);
    w.extent = extent;
    w.reads = reads;
    Fence fence{extent};
    with_pattern(w, nullptr, [&](const auto& p) {
      for (const std::uint32_t x : {0U, p.threads[0] - 1})
        for (const std::uint32_t y : {0U, p.threads[1] - 1})
          EXPECT_EQ(p(static_cast<int>(x), static_cast<int>(y), 0, fence), p.samples);
    });
    EXPECT_EQ(fence.outside, 0) << format_shape(extent);
  }
}

/// The x that `thread` reads at each of its turns, from a trace whose rows count up to 99.
std::vector<int> reads_of(int thread, Mapping mapping) {
  std::vector<std::array<double, 3>> rows(100);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i][0] = static_cast<double>(i);
  Variant w = usual_pattern(Pattern::trace);
  w.extent[0] = 100;
  w.reads = 2;
  add_list_of_rows(w, rows, mapping);
  struct {
    std::vector<int> seen;
    int at(int x, int /*y*/, int /*z*/) { return seen.emplace_back(x); }
  } reader;
  Listed<1, false>{{}, w.reads, w.list_threads, w.program.list->data()}(thread, 0, 0, reader);
  return reader.seen;
}

TEST(traces, are_dealt_to_lanes_as_stated) {
  EXPECT_THAT(reads_of(5, Mapping::warp), ::testing::ElementsAre(5, 37));
  EXPECT_THAT(reads_of(37, Mapping::warp), ::testing::ElementsAre(69, 99));
  EXPECT_THAT(reads_of(5, Mapping::thread), ::testing::ElementsAre(10, 11));
  EXPECT_THAT(reads_of(64 + 5, Mapping::thread), ::testing::ElementsAre(10, 11));
}

TEST(traces, with_many_reads_are_still_run_by_enough_threads_to_fill_a_gpu) {
  Variant w = usual_pattern(Pattern::trace);
  w.reads = 4096;
  w.list_threads = 32;
  EXPECT_GE(samples_in_pass(w) / w.reads, 128 * 2048);
}

TEST(warp_reach, follows_the_shape_of_the_block) {
  Variant e = usual_pattern(Pattern::stencil2d);
  e.path = Path::array2d;
  e.grid = grid_of(e);
  e.block = {8, 16, 1};
  describe_warps(e, std::nullopt);
  EXPECT_EQ(e.warp_span, (Coord{8, 4, 1}));
}

TEST(warp_reach, follows_the_order_of_the_threads_and_the_padding) {
  Variant e = usual_pattern(Pattern::stencil2d);
  e.path = Path::array2d;
  e.grid = grid_of(e);
  e.block = {16, 16, 1};
  e.order = ThreadOrder::columns;
  describe_warps(e, std::nullopt);
  EXPECT_EQ(e.warp_span, (Coord{2, 16, 1}));
  e.order = ThreadOrder::morton;
  describe_warps(e, std::nullopt);
  EXPECT_EQ(e.warp_span, (Coord{8, 4, 1}));
  e.path = Path::global;
  e.padding = 8;
  describe_warps(e, std::nullopt);
  EXPECT_EQ(e.warp_span, (Coord{(3 * 4104) + 8, 1, 1}));
}

TEST(warp_reach, of_a_column_depends_on_the_sectors_shape) {
  std::vector<std::array<double, 3>> column(32);
  for (std::size_t y = 0; y < column.size(); ++y) column[y][1] = static_cast<double>(y);
  Variant e = usual_pattern(Pattern::trace);
  e.extent = {64, 32, 1};
  add_list_of_rows(e, column, Mapping::warp);
  e.grid = grid_of(e);
  e.block = {256, 1, 1};
  e.path = Path::array2d;
  describe_warps(e, Coord{4, 2, 1});
  EXPECT_EQ(e.warp_sectors, 16);
  EXPECT_EQ(e.warp_span, (Coord{1, 32, 1}));
  e.path = Path::global;
  describe_warps(e, Coord{8, 1, 1});
  EXPECT_EQ(e.warp_sectors, 32);
  EXPECT_EQ(e.warp_span, (Coord{(31 * 64) + 1, 1, 1}));
}

}  // namespace
}  // namespace texprobe::advise
