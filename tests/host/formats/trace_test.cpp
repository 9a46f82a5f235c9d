#include <gmock/gmock.h>

#include "host/formats/trace_reader.hpp"
#include "model_runs.hpp"

namespace texprobe::formats {
namespace {

using namespace std::string_literals;
using Rows = std::vector<std::array<double, 3>>;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& by_column = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + by_column + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST(trace_file, reads_the_same_however_it_was_saved) {
  for (const std::string& bytes :
       {"1,2\n3,4\n"s, "# id,y,x\n7,2,1\n8,4,3\n"s, "x_block,y_block,x,y\n0,0,1,2\n0,0,3,4\n"s,
        "\xEF\xBB\xBFMy rays\r\n\r\nlane;Y;X\r\n0;2,0;1\r\n1;4;3\r\n"s,
        "# x y\n1.000e+00 2.000e+00\n3 4"s, ",x,y\n0,1,2\n1,3,4\n"s, "#\t y x\n2 1\n4 3\n"s,
        "\"# y\",\"x\"\n\"2\",\"1\"\n\"4\",\"3\"\n"s, "# y x\n# made today\n2,1\n4,3\n"s,
        "Y;X\n(px);(px)\n2;1\n4;3\n"s, "\xFF\xFE\x31\0\t\0\x32\0\n\0\x33\0\t\0\x34\0"s,
        npy("|u1", "(2, 2)", "\1\2\3\4"), npy("|i1", "(2, 2)", "\1\3\2\4", "True"),
        npy(">i2", "(2, 2)", "\0\1\0\2\0\3\0\4"s),
        npy("<f4", "(2, 2)", "\0\0\x80\x3F\0\0\0\x40\0\0\x40\x40\0\0\x80\x40"s)}) {
    const Trace trace = trace_from(bytes, {});
    EXPECT_EQ(trace.rows, (Rows{{1, 2, 0}, {3, 4, 0}})) << bytes;
    EXPECT_EQ(trace.extent, (Coord{4, 5, 1}));
    EXPECT_FALSE(trace.fractional);
  }
}

TEST(trace_file, the_row_that_makes_the_image_too_large_is_named) {
  EXPECT_THAT(texprobe::testing::refusal([] { trace_from("70000,1\n1,70000\n", {}); }),
              ::testing::HasSubstr("line 2: the image would need 70001x70001x1 texels"));
}

TEST(trace_file, a_fraction_needs_the_texel_beyond_it) {
  const Trace trace = trace_from("x\n0\n2.5\n", {});
  EXPECT_TRUE(trace.fractional);
  EXPECT_EQ(trace.extent, (Coord{4, 1, 1}));
}

TEST(trace_file, what_may_be_meant_otherwise_is_pointed_out) {
  EXPECT_THAT(trace_from("0,1\n5,6\n", {}).doubts,
              ::testing::ElementsAre(::testing::HasSubstr("numbers the columns")));
  EXPECT_THAT(trace_from("lane,x\n0,6\n", {}).doubts,
              ::testing::ElementsAre(::testing::EndsWith("were not read: 'lane'")));
  EXPECT_THAT(trace_from(",x,y,value\n0,6,7,8\n", {}).doubts,
              ::testing::ElementsAre(::testing::EndsWith("were not read: number 1, 'value'")));
}

TEST(trace_file, a_column_that_may_be_a_coordinate_is_not_left_out) {
  EXPECT_THAT(
      texprobe::testing::refusal([] { load_trace(TEXPROBE_FIXTURES "/x-and-row.csv", {}); }),
      ::testing::HasSubstr("the column 'row' would be left out; call it y"));
}

TEST(trace_file, what_is_wrong_is_refused_by_place) {
  for (const auto& [bytes, cause] :
       {std::pair{""s, "it holds no coordinates"},
        {"1,2\n3,8\n", "line 2: y is 8, outside 0 to 7 (--size 8x8x1)"},
        {"1,2,1\n", "line 1: z is 1, outside 0 to 0"},
        {"1,2\n-1,2\n", "line 2: x is -1"},
        {"1,nan\n", "line 1: y is nan"},
        {"x,y\noops,2\n", "line 2: 'oops' in column 1 is not a number"},
        {"1,2\n3\n", "line 2: expected 2 cells, found 1"},
        {"\"1\",\"2\"\n\"3\"\n", "line 2: expected 2 cells, found 1"},
        {"row,col\n1,2\n", "line 1: which columns are the coordinates?"},
        {"x,y\n1,2\n#N/A,2\n", "line 3: '#N/A' in column 1 is not a number"},
        {"\"x\" \"y\"\n\"1\" 2 3\n", "line 2: it has 3 cells and the header 2"},
        {"x_from,x_to\n1,2\n", "two columns could be x"},
        {"x,y,Layer\n1,2,0\n", "the column 'Layer' would be left out; call it z"},
        {"u,v\n1\n1,2\n", "line 3: expected 1 cells, found 2"},
        {"0,0.25\n0,0.5\n", "as normalized ones are"},
        {"x,z\n1,2\n", "z needs the axes before it"},
        {npy("|i1", "(2,)", "\1\xFF"), "index 1: x is -1"},
        {npy("|i1", "(2, 2)", "\1\2\3"), "promises 4 bytes of data, and it has 3"},
        {npy("|i1", "(1, 4)", "\1\2\3\4"), "its shape is (1, 4)"},
        {npy("|i1", "(1, 2, 2)", "\1\2\3\4"), "reshape it"},
        {npy("|O", "(1,)", "\1"), "not an integer or a float"},
        {npy("<f8", "(999999999999,)", ""), "the limit is 16777216"},
        {npy("|i1", "(1,)", "\1").replace(6, 1, "\4"), "version 4, and 1 to 3 are known"},
        {"# x,y\n1,2\n# y,x\n1,2\n", "line 3: this header has other columns"},
        {R"({"schema":1})", "it is JSON"},
        {npy("|i1", "(1,)", "\1").substr(0, 20), "cut short"}}) {
    const std::string& file = bytes;
    EXPECT_THAT(texprobe::testing::refusal([&] { trace_from(file, {Coord{8, 8, 1}}); }),
                ::testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace texprobe::formats
