// Sheets that cannot be graded for sure, and what the lecturer is told of them.

#include <boost/algorithm/string/replace.hpp>

#include "class_runs.hpp"

namespace texprobe::cli {
namespace {

using formats::read_file;
using formats::write_file;
using ::testing::HasSubstr;

class a_sealed_class : public program {
 protected:
  void SetUp() override {
    program::SetUp();
    write_file("class.csv", "id,name,username\n1,Ann Lee,alee\n2,Bo Li,bli\n");
    ASSERT_EQ(texprobe("lab assign --sealed --roster class.csv").status, 0);
    hand_in("2", "in/2.csv");
  }

  static Outcome grade(const std::string& options = "--roster class.csv") {
    return texprobe("lab grade in --secret-file secret.txt -o - " + options);
  }
  static std::string blank() { return read_file("assignments/1/1.csv"); }
  static std::string filled() { return typed_into(blank(), {"1 KiB", "7", "7", "1", "2", "3"}); }
  static std::string with(const std::string& sheet, const char* from, const char* to) {
    return boost::algorithm::replace_all_copy(sheet, from, to);
  }

  static void expect_unreadable(const std::string& sheet, const char* cause,
                                const char* file = "in/1.csv") {
    write_file(file, sheet);
    const Outcome outcome = grade();
    EXPECT_EQ(outcome.status, 1) << sheet;
    EXPECT_THAT(outcome.out, HasSubstr("\n1,Ann Lee,unreadable,,,")) << sheet;
    EXPECT_THAT(unwrapped(outcome.log), HasSubstr(cause)) << sheet;
    std::filesystem::remove(file);
  }
};

TEST_F(a_sealed_class, earns_nothing_by_a_hedge_that_a_comma_parts) {
  for (const char* hedge : {"128, or 256", "128, maybe 64", "128, 256", "128,256", "128,64",
                            "128, or more", "128, a guess as good as 64"})
    expect_unreadable(typed_into(blank(), {"1 KiB", hedge}), hedge);
  expect_unreadable(with(filled(), "hit,1,", "hit,31, 45,"), "hit '31, 45'");
  expect_unreadable(with(with(filled(), ",", ";"), "line;7", "line;128;or 256"), "128; or 256");
}

TEST_F(a_sealed_class, gets_no_zero_while_added_text_may_be_the_answer) {
  const std::string open = with(filled(), "hit,1,", "hit,,");
  expect_unreadable(with(open, "of a hit", "of a hit 31"), "hit 'the cycles of a hit 31'");
  expect_unreadable(with(open, "\nmiss,", "\n,31,\nmiss,"), "'31', which may answer hit");
  expect_unreadable(with(open, "together", "together,hit 31"), "'hit 31', which may answer hit");
  expect_unreadable(with(blank(), "in all", "in all 4240"), "cannot read walk");
  expect_unreadable(blank() + "48 KiB\n", "'48 KiB', which may answer capacity or line");
  expect_unreadable("student: 1\nwalk: 5\nmiss is 340\n", "'miss is 340'");
}

TEST_F(a_sealed_class, is_graded_despite_a_title_a_gap_or_a_note_beside_full_answers) {
  for (const std::string& sheet :
       {"Homework 3\n" + with(filled(), "hit,1,", "hit,,").substr(3),
        filled() + "It took 2 hours\n", with(filled(), "hit,1,", "hit,idk,"),
        with(filled(), "hit,1,", "hit,,") + "Sorry I ran out of time\n",
        with(filled(), ",", ", ")}) {
    write_file("in/1.csv", sheet);
    EXPECT_THAT(grade().out, HasSubstr("\n1,Ann Lee,graded,0,14,")) << sheet;
  }
}

TEST_F(a_sealed_class, does_not_grade_what_may_be_a_practice_sheet) {
  expect_unreadable(filled().substr(0, filled().find("walk,")), "may be of the practice cache");
}

TEST_F(a_sealed_class, has_no_missing_sheet_where_its_rows_could_not_be_read) {
  const std::string sheet = with(filled().substr(3), "\r", "");
  const char* const cause = "its rows cannot be read";
  expect_unreadable(with(sheet, "\n", ";;\n"), cause);
  expect_unreadable('"' + with(sheet, "\n", "\"\n\"") + '"', cause);
  expect_unreadable(with(with(sheet, ",", " | "), "\n", " |\n| "), cause, "in/1.md");
  expect_unreadable("capacity is 48 KiB\nline is 128\nsector is 32\n", cause, "in/1.txt");
  write_file("in/whose.csv", with(sheet, "\n", ";;\n"));
  EXPECT_EQ(grade().status, 1);
}

TEST_F(a_sealed_class, finds_the_uploader_in_sakais_folders) {
  for (const std::string name : {"Lee, Annie(alee)", "Lee, Ann(x77)"}) {
    const std::filesystem::path folder = "in/" + name;
    formats::make_folder(folder / "Submission attachment(s)");
    write_file(folder / "Submission attachment(s)/x.csv", "line,7\nwalk,3\n");
    EXPECT_THAT(grade().out, HasSubstr("\n1,Ann Lee,graded,0,14,")) << name;
    std::filesystem::remove_all(folder);
  }
}

TEST_F(a_sealed_class, says_why_no_mark_is_written) {
  write_file("export.csv", "email,name,Mystery [10]\nb@example.org,Bo Li,\n");
  const Outcome unshared = grade("--roster class.csv --into export.csv");
  EXPECT_EQ(unshared.out, "");
  EXPECT_THAT(said(unshared), HasSubstr("shares no ID"));
  EXPECT_THAT(said(grade("--into export.csv")), HasSubstr("give a --roster"));
  write_file("in/1.csv", "lab,2\nstudent,1\nline,64\n");
  EXPECT_THAT(
      said(texprobe(
          "lab grade in --lab 2 --roster class.csv --device mystery:assignments/1/1.cache")),
      HasSubstr("decides none of this lab's questions"));
}

TEST_F(program, a_name_without_its_accents_counts_only_if_it_fits_one_student) {
  write_file("class.csv",
             "id,name\n1,Jan Müller\n2,Éva Groß\n3,Søren Moeller\n4,Bo Lü\n5,Bo Lu\n6,Al "
             "Böhm\n7,Al Bóhm\n8,Cy Roe\n");
  formats::make_folder("in");
  write_file("in/known.csv", "lab,2\nstudent,8\nline,7\n");
  const auto graded_as = [](const std::string& typed) {
    write_file("in/x.csv", "lab,2\nstudent," + typed + "\nline,128\n");
    return texprobe("lab grade in --lab 2 --roster class.csv --device model -o -").out;
  };
  for (const auto& [typed, row] : {std::pair{"Jan Muller", "1,Jan Müller"},
                                   {"jan mueller", "1,Jan Müller"},
                                   {"Eva Gross", "2,Éva Groß"},
                                   {"Soren Moeller", "3,Søren Moeller"},
                                   {"Søren Möller", "3,Søren Moeller"},
                                   {"Bo Lue", "4,Bo Lü"},
                                   {"Al Boehm", "6,Al Böhm"}})
    EXPECT_THAT(graded_as(typed), HasSubstr(std::string{row} + ",graded,1,3,\"check that x.csv"))
        << typed;
  EXPECT_THAT(graded_as("Bo Lü"), HasSubstr("4,Bo Lü,graded,1,3,"));
  for (const std::string typed : {"Bo Lu", "Al Bohm"})
    EXPECT_THAT(graded_as(typed),
                HasSubstr("the roster has no student '" + typed + "', or several"));
}

}  // namespace
}  // namespace texprobe::cli
