#include "limits.hpp"

#include <gmock/gmock.h>

#include <array>
#include <boost/algorithm/string/join.hpp>

#include "encoding.hpp"
#include "input_screens.hpp"
#include "model_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

using ::testing::HasSubstr;
using testing::refusal;
using testing::repeated;

/// The message for `text` when `check` gets it in two pieces, cut at `cut`.
std::string refusal_when_cut(auto check, std::string_view text, std::size_t cut) {
  return refusal([&] {
    check(text.substr(0, cut));
    check(text.substr(cut));
  });
}

TEST(limits, of_json_do_not_depend_on_where_it_is_cut) {
  const std::string deepest = R"({"a\"[[":"\\",)" + std::string{"\n\"b\":"} + std::string(31, '[');
  const auto check = [limits = JsonLimits{}](std::string_view piece) mutable {
    limits.check(piece);
  };
  for (std::size_t cut = 0; cut <= deepest.size(); ++cut) {
    EXPECT_EQ(refusal_when_cut(check, deepest, cut), "") << cut;
    EXPECT_EQ(refusal_when_cut(check, deepest + "[", cut),
              "line 2: the JSON nests more than 32 deep")
        << cut;
  }
}

TEST(limits, of_a_table_do_not_depend_on_where_it_is_cut) {
  const std::string longest = "1\r\n\n2\r3\r\n";
  const auto check = [limits = TableLimits{4}](std::string_view piece) mutable {
    limits.check(piece);
  };
  for (std::size_t cut = 0; cut <= longest.size(); ++cut) {
    EXPECT_EQ(refusal_when_cut(check, longest, cut), "") << cut;
    EXPECT_EQ(refusal_when_cut(check, longest + "4", cut), "line 5: a table may have 4 lines")
        << cut;
  }
}

TEST(limits, hold_for_utf16_beyond_its_first_piece) {
  const std::string longest = "\xFF\xFE" + repeated({"1\0", 2}, mib);
  EXPECT_EQ(refusal_when_cut(trace_screen(), longest, 64), "");
  EXPECT_THAT(refusal_when_cut(trace_screen(), longest + std::string{"1\0", 2}, 64),
              HasSubstr("line 1: it is longer than the limit of 1 MiB"));
}

TEST(limits, count_utf16_as_long_as_it_is_in_utf8) {
  const std::string bytes{
      "\xFE\xFF\0"
      "a\x04\x16\x20\xAC\xD8\x3D\xDE\x00\0\n",
      14};
  EXPECT_EQ(as_utf8(bytes), "a\u0416\u20AC\U0001F600\n");
  EXPECT_EQ(outline_of_utf16(bytes, false), "a" + std::string(2 + 3 + 4, '?') + "\n");
}

TEST(limits, pass_a_line_in_windows_1252_whether_or_not_it_is_converted) {
  const std::string longest = "1024,30\n#" + std::string(mib - 1, '\x80');
  EXPECT_EQ(refusal([&] { recording_screen()(longest); }), "");
  EXPECT_EQ(recording_from_curve(as_utf8(longest)).curve.size(), 1);
  const std::string too_long = "line 2: it is longer than the limit of 1 MiB";
  EXPECT_EQ(refusal([&] { recording_screen()(longest + '\x80'); }), too_long);
  EXPECT_EQ(refusal([&] { recording_from_curve(as_utf8(longest + '\x80')); }), too_long);
}

TEST(limits, count_a_recordings_footprints_however_it_is_spaced_or_cut) {
  const std::string most = R"({"curve": [)" + repeated(R"({"cycles" : [1]}, )", 100'000);
  EXPECT_EQ(refusal_when_cut(recording_screen(), most, 16), "");
  EXPECT_THAT(refusal_when_cut(recording_screen(), most + R"({"cycles":[)", 16),
              HasSubstr("limit of 100000 footprints"));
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
    const auto refusal_with = [&](const std::string& extra) {
      return refusal_when_cut(recording_screen(), most + extra + row("0", "1", "30"),
                              most.find('\n', 1000));
    };
    EXPECT_EQ(refusal_with(row("#", "100001", "30")), "");
    EXPECT_THAT(refusal_with(row("0", "100001", "30")),
                HasSubstr("line 200002: a curve may have 100000 footprints"));
  }
}

TEST(limits, a_head_cannot_hide_the_data_from_the_screen) {
  const std::string rows = "1024,30\n2048,30\n";
  const std::string headed_rows = "footprint_bytes,cycles\n" + rows;
  for (const std::string line :
       {"\n", "# note!\n", "a title that fills its line, and so takes sixty-four bytes here\n"}) {
    const std::string longest = repeated(line, most_head_bytes / line.size());
    const std::string too_long = "the data must start within the first 512 KiB";
    EXPECT_THAT(refusal([&] { recording_from_curve(longest + headed_rows); }), HasSubstr(too_long));
    EXPECT_THAT(refusal_when_cut(recording_screen(), repeated(longest, 2).append(rows), mib),
                HasSubstr(too_long));
  }
  const std::string longest = repeated("# note!\n", most_head_bytes / 8) + rows;
  EXPECT_EQ(refusal([&] { recording_screen()(longest); }), "");
  EXPECT_EQ(recording_from_curve(longest).curve.size(), 2);
}

TEST(limits, hold_for_json_after_any_number_of_blanks) {
  for (const std::string_view mark : {std::string_view{}, byte_order_mark}) {
    const std::string deepest = std::string{mark} + std::string(2 * mib, ' ') + repeated("[", 32);
    EXPECT_EQ(refusal_when_cut(recording_screen(), deepest, mib), "");
    EXPECT_EQ(refusal_when_cut(recording_screen(), deepest + "[", mib),
              "line 1: the JSON nests more than 32 deep");
  }
}

TEST(limits, a_start_that_is_no_curve_by_itself_is_left_to_the_reader) {
  for (const char* start : {"# only comments\n", "KB,cycles\n768,30\n1.024,31\n", "\n\n"})
    EXPECT_EQ(refusal([&] { recording_screen()(start); }), "") << start;
}

}  // namespace
}  // namespace texprobe::formats
