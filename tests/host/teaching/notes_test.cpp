#include "host/teaching/labs/notes.hpp"

#include <gmock/gmock.h>

#include "host/teaching/labs/mystery.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

Notes awkward_notes() {
  return {{2, "=1+1\n\n  indented; with \"quotes\", and commas"},
          {10, "capacity,1 KiB\nline: 64\n\"\n```\n> Zoë <b>1/2</b>"}};
}

TEST(notes, come_back_as_they_were_typed) {
  const std::string sheet = sheet_text(mystery_for("a secret", "s1", true).sheet());
  EXPECT_EQ(notes_from(sheet + notes_text(awkward_notes())), awkward_notes());
  EXPECT_EQ(notes_from(sheet), Notes{});
  EXPECT_EQ(notes_from("lab,1\nnote_3,first, second\n"), (Notes{{3, "first, second"}}));
}

TEST(notes, change_no_answer_even_where_one_is_blank) {
  const Sheet blank = mystery_for("a secret", "s1", true).sheet();
  const std::string sheet = sheet_text(blank, {{"line", "128"}});
  EXPECT_EQ(answers_from(sheet + notes_text(awkward_notes()), blank.questions),
            answers_from(sheet, blank.questions));
}

// Earlier releases pass over a line whose first cell is no question of theirs.
TEST(notes, start_each_line_with_their_key_and_each_text_with_no_formula) {
  for (const std::string& line : split(notes_text(awkward_notes()), "\n"))
    EXPECT_THAT(line, ::testing::MatchesRegex("(note_[0-9]+,\"?> .*)?"));
}

}  // namespace
}  // namespace texprobe::lab
