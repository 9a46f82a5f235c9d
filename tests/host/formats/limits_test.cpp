#include "host/formats/limits.hpp"

#include <gmock/gmock.h>

#include <array>
#include <boost/algorithm/string/join.hpp>

#include "host/formats/encoding.hpp"
#include "host/formats/json_reading.hpp"
#include "host/formats/text_table.hpp"
#include "model_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

using ::testing::HasSubstr;
using testing::refusal;
using testing::repeated;

/// What is said of a text that ends early, if it is within the limits that far.
constexpr auto only_cut_short = "it is cut short";

std::string json_refusal(const std::string& text) {
  return refusal([&] { check_json(text); });
}

std::string curve_refusal(const std::string& bytes) {
  return refusal(
      [&] { with_text(bytes, [](std::string_view text) { recording_from_curve(text); }); });
}

TEST(limits, json_may_nest_32_deep_whatever_its_strings_and_blanks) {
  const std::string deepest =
      R"({"a\"[[":"\\",)" + repeated(" \n", mib) + R"("b":)" + repeated("[", 31);
  EXPECT_EQ(json_refusal(deepest + repeated("]", 31) + "}"), "");
  EXPECT_EQ(json_refusal(deepest + "[\n\n]"), "line 1048577: the JSON nests more than 32 deep");
}

TEST(limits, json_may_hold_a_million_items_in_a_list_and_a_million_objects) {
  const std::string longest = "[" + repeated(R"(1,-1,0.5,"",null,true,[],{},)", 125'000);
  EXPECT_THAT(json_refusal(longest), HasSubstr(only_cut_short));
  EXPECT_THAT(json_refusal(longest + "1]"), HasSubstr("limit of 1000000 items in one list"));
  const std::string most = "[" + repeated("[{},{}],", 500'000);
  EXPECT_THAT(json_refusal(most), HasSubstr(only_cut_short));
  EXPECT_THAT(json_refusal(most + "{"), HasSubstr("limit of 1000000 runs and other objects"));
}

TEST(limits, hold_for_every_text_that_is_parsed) {
  EXPECT_EQ(
      refusal([] { const JsonDocument document{"\n" + repeated("[", 33) + repeated("]", 33)}; }),
      "line 2: the JSON nests more than 32 deep");
}

TEST(limits, count_a_recordings_footprints_however_it_is_spaced) {
  const std::string most = R"({"curve": [)" + repeated(R"({"cycles" : [1]}, )", 100'000);
  EXPECT_THAT(json_refusal(most + R"({"cycles":1},{"other":[)"), HasSubstr(only_cut_short));
  EXPECT_THAT(json_refusal(most + R"({"cycles":[)"), HasSubstr("limit of 100000 footprints"));
}

TEST(limits, count_a_tables_lines_however_they_end) {
  const std::string longest = "1\r\n\n2\r3\r\n";
  EXPECT_EQ(refusal([&] { check_lines(longest, 4); }), "");
  EXPECT_EQ(refusal([&] { check_lines(longest + "4", 4); }), "line 5: a table may have 4 lines");
}

TEST(limits, a_line_does_not_grow_by_being_converted) {
  const std::string longest = "1024,30\n#" + std::string(mib - 1, '\x80');
  EXPECT_EQ(curve_refusal(longest), "");
  EXPECT_EQ(curve_refusal(longest + '\x80'), "line 2: it is longer than the limit of 1 MiB");
}

TEST(limits, count_a_curves_footprints_in_their_own_column) {
  for (const std::string separator : {",", "; ", "\t", "  "}) {
    const auto row = [&](const std::string& run, const std::string& size, const char* cycles) {
      return boost::algorithm::join(std::array<std::string, 3>{run, size, cycles}, separator) +
             "\r\n";
    };
    std::string most = row("run", "size", "cycles");
    for (int i = 0; i < 200'000; ++i)
      most += row(std::to_string(i), '"' + std::to_string(1 + (i % 100'000)) + '"', "30");
    EXPECT_EQ(curve_refusal(most + row("#", "100001", "30")), "");
    EXPECT_THAT(curve_refusal(most + row("0", "100001", "30")),
                HasSubstr("line 200002: a curve may have 100000 footprints"));
  }
}

TEST(limits, a_curves_data_must_start_within_512_kib) {
  const std::string rows = "1024,30\n2048,30\n";
  const std::string headed_rows = "footprint_bytes,cycles\n" + rows;
  for (const std::string line :
       {"\n", "# note!\n", "a title that fills its line, and so takes sixty-four bytes here\n"}) {
    const std::string longest = repeated(line, most_head_bytes / line.size());
    EXPECT_THAT(curve_refusal(longest + headed_rows),
                HasSubstr("the data must start within the first 512 KiB"));
  }
  EXPECT_EQ(curve_refusal(repeated("# note!\n", most_head_bytes / 8) + rows), "");
}

}  // namespace
}  // namespace texprobe::formats
