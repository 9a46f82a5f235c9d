// Reading what students type.

#include <gmock/gmock.h>

#include "host/teaching/classes/marks.hpp"
#include "host/teaching/labs/amounts.hpp"
#include "host/teaching/labs/choices.hpp"

namespace texprobe::lab {
namespace {

void expect_amount(const char* unit, std::optional<double> amount,
                   std::initializer_list<const char*> texts) {
  for (const char* text : texts) EXPECT_EQ(amount_in(text, unit), amount) << text;
}

TEST(an_amount, is_read_in_its_ordinary_spellings) {
  expect_amount("bytes", 28672,
                {"28 kilobytes",
                 "28 Kibibytes",
                 "28 kbyte",
                 "28 K bytes",
                 "28 Ko",
                 "28 (KiB)",
                 "28\u00A0KiB",
                 "approx. 28 KiB",
                 "approximately 28KB.",
                 "ca.28k",
                 "≈ 28 KiB",
                 "28 ± 2 KiB",
                 "28 KiB +/- 2 KiB",
                 "**28 KiB**",
                 "'28672",
                 "28,672.0",
                 "28.672,00 B",
                 "2.8672E+04",
                 "capacity = 28 KiB",
                 "The capacity is about 28 KiB!"});
  expect_amount("cycles", 61,
                {"61 clock cycles", "61 GPU cycles per fetch", "61 clk", "61cy", "61 ± 2", "61+-2",
                 "(61 ± 2) cycles", "61 cycles ± 3%", "61 (mean)", "61 or so", "61.0 on average",
                 "61 cycles (60 to 62)", "L1 hit: 61", "61 (L1)", "61?"});
  expect_amount("misses", 14208,
                {"14208 fetches", "14,208 cache misses", "14 208 misses in total", "14'208"});
  expect_amount("passes", 1, {"1 pass", "one", "One pass.", "after 1 pass"});
  expect_amount("lines", 960, {"960 cache lines", "960 lines"});
}

TEST(an_amount, is_read_as_the_tables_print_it_or_restated) {
  expect_amount("bytes", 256,
                {"64 (256 B)", "256 B (64 texels)", "256 (64 texels)", "64 texels", "64x1x1 texels",
                 "64x1x1", "256-byte lines", "256 bytes per line", "2^8", "256 B (not sure)"});
  expect_amount("bytes", 16384,
                {"16 KiB (16384 B)", "16384 (16 KiB)", "16 KiB = 16,384 bytes", "16 KiB (0% slow)",
                 "16 KiB, no misses", "16 KiB / 16384 B"});
  expect_amount("texels", 64, {"64 (256 B)", "64 texels", "spread 64"});
}

TEST(an_amount, is_not_guessed_from_several_or_from_another_unit) {
  expect_amount("bytes", std::nullopt,
                {"32 or 64",
                 "32 or 128 B",
                 "32 B or 64 B",
                 "32/64",
                 "32, 64",
                 "100~120",
                 "32 (64)",
                 "48 (256 B)",
                 "16 KiB (32768 B)",
                 "64 B or more",
                 "not 64",
                 "at least 64 B",
                 "> 64",
                 "1 sector",
                 "48 kbit",
                 "48 k bits",
                 "4*128",
                 "21-Mar",
                 "128 B (or maybe 64)",
                 "?",
                 ""});
  expect_amount("cycles", std::nullopt, {"45 (ns)", "60 to 62", "90 cycles (94 with timer)"});
  expect_amount("lines", std::nullopt, {"240 KiB"});
}

TEST(a_path, is_read_by_any_of_its_usual_names) {
  for (const auto& [path, texts] : std::map<Path, std::vector<const char*>>{
           {Path::global,
            {"global.", "`global`", "Global memory", "plain loads", "global (70.2 us)",
             "global, because tex1d is slower"}},
           {Path::ldg, {"__ldg", "__ldg()", "LDG", "read-only loads"}},
           {Path::tex1d, {"tex1Dfetch", "tex 1D", "1D texture"}},
           {Path::pitch2d, {"pitch 2d", "the pitched texture"}},
           {Path::array2d, {"array 2d", "array_2D", "2D array", "cudaArray", "array2d (linear)"}},
           {Path::surface, {"surf2Dread", "surface (manual)"}}}) {
    for (const char* text : texts)
      EXPECT_EQ(choices_in(text).value_or(Choices{}).paths, std::set{path}) << text;
  }
  for (const char* text : {"not global", "anything but ldg", "global is slowest", "texture", "3"})
    EXPECT_FALSE(choices_in(text)) << text;
  EXPECT_TRUE(choices_in("the filtered array").value().filtered);
  EXPECT_FALSE(choices_in("array2d without linear filter").value().filtered);
  for (const char* text : {"global or array2d", "global/tex1d", "array2d (linear or manual)"})
    EXPECT_TRUE(choices_in(text).value().several()) << text;
}

TEST(a_sheet, loses_no_answer_to_a_comma_a_column_or_a_dressed_name) {
  const std::vector<Question> keys{{"stencil_path", "", ""}, {"line", "", "bytes"}};
  const auto read = [&](const char* text) { return answers_from(text, keys).begin()->second; };
  EXPECT_EQ(read("stencil_path,global, tex1d,the fastest path for the stencil\n"), "global, tex1d");
  EXPECT_EQ(read("line,,the bytes that are evicted together,128\n"), "128");
  EXPECT_EQ(read("line,,the largest footprint with no misses - such as 48 KiB\n"), "");
  EXPECT_EQ(read("- **Stencil path**: ldg\n"), "ldg");
}

TEST(a_mark, is_unreadable_and_no_zero_where_an_answer_could_not_be_read) {
  const std::vector<Mark> marks = marks_for({{"capacity", "forty-eight KiB"}, {"line", "7"}}, {});
  EXPECT_TRUE(marks[0].unreadable);
  EXPECT_FALSE(marks[1].unreadable);
  EXPECT_FALSE(marks[2].unreadable);
  EXPECT_TRUE(walk_mark({{"walk", "some thousands"}}, {}, {96 * kib, 8, 3}).unreadable);
  const Answers renamed = answers_from("cache size,48 KiB\nline,128\n", mystery_questions());
  EXPECT_TRUE(marks_for(renamed, {})[0].unreadable);
  EXPECT_EQ(marks_for(renamed, {})[1].points, 2);
}

TEST(a_mark, is_zero_with_its_reason_for_what_is_no_answer_at_all) {
  for (const char* text : {"idk", "?", "-", "n/a", "I don’t know.", "No idea, sorry!", "big"}) {
    const Mark mark = marks_for({{"line", text}}, {})[1];
    EXPECT_FALSE(mark.unreadable) << text;
    EXPECT_EQ(mark.points, 0) << text;
    EXPECT_EQ(mark.reason, "no answer; it is 128 B") << text;
  }
  for (const char* text :
       {"sixty-four", "same as the sector", "#NAME?", "１２８", "idk, 64 or 128"})
    EXPECT_TRUE(marks_for({{"line", text}}, {})[1].unreadable) << text;
}

}  // namespace
}  // namespace texprobe::lab
