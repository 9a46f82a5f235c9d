#include <gmock/gmock.h>

#include "host/formats/encoding.hpp"
#include "host/formats/text_table.hpp"
#include "model_runs.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::formats {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal;
using testing::repeated;

std::size_t rows_read_from(const std::string& text) {
  TableReader table{text};
  std::size_t rows = 0;
  for (Row row; table.next(row);) ++rows;
  return rows;
}

TEST(a_table, has_no_rows_in_fences_or_a_million_empty_lines) {
  EXPECT_EQ(rows_read_from("```csv\n1,2\n3,4\n```\n" + repeated(",\r\n", mib)), 2);
}

TEST(a_quoted_cell, may_span_lines_that_look_like_rows_only_among_words) {
  const auto rows_in = [](std::string_view text, char separator, Cells kind) {
    RowSplitter splitter{text, separator, kind};
    std::vector<std::string> rows;
    for (Row row; splitter.next(row);)
      rows.push_back(std::to_string(row.line) + ": " + joined(row.cells, {}, "|"));
    return rows;
  };
  const std::string text = "1,\"a\r\n2,b\"\r\n3, \"c\r\n\"\"d\"\"\" ,,\r\n4";
  EXPECT_THAT(rows_in(text, ',', Cells::words), ElementsAre("1: 1|a 2,b", "3: 3|c \"d\"", "5: 4"));
  EXPECT_THAT(rows_in(text, ',', Cells::numbers),
              ElementsAre("1: 1|a", "2: 2|b", "3: 3|c d", "5: 4"));
  EXPECT_THAT(rows_in("  \"Size KB\"   cycles \n1 \"a\n2 b\"", ' ', Cells::numbers),
              ElementsAre("1: Size KB|cycles", "2: 1|a", "3: 2|b"));
}

TEST(a_table, is_refused_where_its_head_or_its_wide_rows_pass_their_limit) {
  EXPECT_EQ(refusal([] { rows_read_from(repeated(repeated(",", 1023) + "\n", 1000)); }),
            "line 513: the data must start within the first 512 KiB");
  EXPECT_THAT(refusal([] { rows_read_from(repeated(repeated("1,", 4096) + "\n", 1100)); }),
              HasSubstr("line 1025: a table this wide may have 4194304 cells"));
}

TEST(a_table, in_utf8_is_not_copied_and_in_another_encoding_has_a_lower_limit) {
  const std::string bytes = std::string{byte_order_mark} + "Zoë";
  EXPECT_TRUE(with_text(bytes, [&](std::string_view text) { return text.data() == &bytes[3]; }));
  EXPECT_THAT(refusal([] { as_utf8(std::string(most_converted_bytes + 1, '\xE9')); }),
              HasSubstr("may have 64 MiB; save it as UTF-8"));
}

}  // namespace
}  // namespace texprobe::formats
