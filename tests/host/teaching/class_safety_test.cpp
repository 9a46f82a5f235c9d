// Secrets, stamps and rosters, where a slip would give a wrong mark or show one.

#include <fmt/format.h>

#include "class_runs.hpp"
#include "host/formats/encoding.hpp"
#include "host/formats/limits.hpp"
#include "host/teaching/classes/roster.hpp"
#include "host/teaching/classes/secret.hpp"
#include "model_runs.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;
using formats::read_file;
using formats::write_file;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class a_course : public program {
 protected:
  static constexpr auto secret = "maple-tin-river-cloud";
  static constexpr auto composed = "Zo\u00EB M\u00FCller";
  static constexpr auto decomposed = "Zoe\u0308 Mu\u0308ller";

  static Outcome assign(const std::string& roster, const std::string& with = secret) {
    write_file("class.csv", roster);
    return texprobe("lab assign --roster class.csv --secret " + with);
  }
  static Outcome grade(const std::string& with = secret, const std::string& more = "") {
    return texprobe("lab grade in --roster class.csv -o - --secret " + with + more);
  }

  /// Gives `id` the files that 0.3.0 did, which took the ID as it was spelt.
  static std::string issue_as_spelt(const std::string& id, const std::string& with = secret) {
    const lab::Mystery mystery = lab::mystery_for(with, id, false);
    const std::string stem = lab::file_stem(id);
    formats::make_folder("assignments/" + stem);
    write_file("assignments/" + stem + "/" + stem + ".cache", lab::mystery_file(mystery));
    write_file("assignments/" + stem + "/" + stem + ".csv", lab::sheet_text(mystery.sheet()));
    return stem;
  }

  static void cut_stamp_off(const std::string& file) {
    const std::string sheet = read_file(file);
    write_file(file, sheet.substr(0, sheet.find("stamp,")));
  }

  static bool is_private(const std::string& file) {
    return fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write);
  }
};

TEST_F(a_course, grades_sheets_without_stamps_only_under_the_right_secret) {
  assign("id\na\nb\nc\n");
  for (const std::string id : {"a", "b", "c"}) {
    hand_in(id, "in/" + id + ".csv", id == "c" ? 1 : 5);
    cut_stamp_off("in/" + id + ".csv");
  }
  EXPECT_THAT(grade().out, ContainsRegex("\na,,graded,10,.*\nb,,graded,10,.*\nc,,graded,4,"));
  for (int i = 0; i < 20; ++i) {
    const Outcome wrong = grade("wrong" + std::to_string(i));
    EXPECT_EQ(wrong.out, "");
    EXPECT_THAT(wrong.log, HasSubstr("no sheet has a stamp of this secret"));
  }
}

TEST_F(a_course, can_confirm_its_secret_with_a_blank_sheet) {
  assign("id\na\n");
  formats::make_folder("in");
  write_file("in/a.txt", "capacity: 1 KiB\n");
  EXPECT_EQ(grade().status, 2);
  fs::copy_file("assignments/a/a.csv", "in/blank.csv");
  EXPECT_THAT(grade().out, HasSubstr("\na,,graded,0,10,"));
}

TEST_F(a_course, goes_by_a_stamp_whatever_the_file_is_called) {
  assign("id,name\n1,Ann Lee\n2,Bo Li\n3,Cy Day\n4,Di Orr\n");
  hand_in("1", "in/lab_2_2026_final.csv");
  hand_in("3", "in/lab_2_1012_final.csv");
  EXPECT_THAT(grade().out,
              ContainsRegex("\n1,Ann Lee,graded,10,.*\n2,Bo Li,missing,.*\n3,Cy Day,graded,10,"));
  hand_in("4", "in/libo_2_7001_sheet.csv");
  hand_in("1", "in/libo_2_7002_sheet.csv", 1);
  EXPECT_THAT(grade().out,
              ContainsRegex("\n1,Ann Lee,graded,10,.*\n2,Bo Li,foreign,.*\n4,Di Orr,graded,10,"));
}

TEST_F(a_course, does_not_take_a_labs_number_for_an_uploader) {
  write_file("class.csv", "id,name\n1,Ann Lee\n2,Bo Li\n");
  formats::make_folder("in");
  write_file("in/lab_2_20261012_final.csv", "lab,2\nstudent,1\nline,128\n");
  EXPECT_THAT(texprobe("lab grade in --lab 2 --roster class.csv -o -").out,
              ContainsRegex("\n1,Ann Lee,graded,1,.*\n2,Bo Li,missing,"));
}

TEST_F(a_course, has_one_student_for_every_spelling_of_an_id) {
  using Pair = std::pair<std::string, std::string>;
  for (const auto& [plain, other] : {Pair{composed, decomposed}, Pair{"1000", "1000.0"}}) {
    fs::remove_all("assignments");
    assign("id\n" + other + "\n");
    EXPECT_EQ(mystery_given_to(lab::file_stem(plain)).token,
              lab::mystery_for(secret, plain, false).token);
    EXPECT_THAT(assign(fmt::format("id\n{}\n{}\n", plain, other)).log, HasSubstr("lines 2 and 3"));

    write_file("class.csv", "id\n" + plain + "\n");
    for (const auto& [file, row] :
         {Pair{"x.csv", other}, Pair{other + ".csv", ""}, Pair{other + "/x.csv", ""}}) {
      fs::remove_all("in");
      formats::make_folder(fs::path{"in/" + file}.parent_path());
      write_file("in/" + file, fmt::format("lab,2\nstudent,{}\nline,128\n", row));
      EXPECT_THAT(texprobe("lab grade in --lab 2 --roster class.csv -o -").out,
                  HasSubstr("\n" + plain + ",,graded,1,"));
    }
  }
}

TEST_F(a_course, keeps_and_grades_a_cache_that_came_from_another_spelling) {
  using Pair = std::pair<std::string, std::string>;
  for (const auto& [issued, listed] :
       {Pair{decomposed, decomposed}, Pair{decomposed, composed}, Pair{composed, decomposed},
        Pair{"1000.0", "1000.0"}, Pair{"1000.0", "1000"}, Pair{"1000", "1000.0"}}) {
    fs::remove_all("assignments");
    hand_in(issue_as_spelt(issued), "in/x.csv");
    EXPECT_THAT(said(assign("id\n" + listed + "\n")), HasSubstr("0 are new"));
    EXPECT_THAT(grade().out, HasSubstr(",graded,10,10,"));
    if (issued != listed) continue;
    cut_stamp_off("in/x.csv");
    EXPECT_THAT(grade().out, HasSubstr(",graded,10,10,"));
  }
}

TEST_F(a_course, finds_the_folder_of_an_id_that_a_spreadsheet_has_marked_as_text) {
  assign("id\n'007\n");
  const Outcome again = assign("id\n'007\n");
  EXPECT_THAT(again.out, HasSubstr("0 are new"));
  EXPECT_THAT(again.log, ::testing::Not(HasSubstr("nobody's")));
}

TEST_F(a_course, is_not_mixed_with_another_class_or_left_with_a_misplaced_cache) {
  assign("id\na\nb\n");
  EXPECT_THAT(assign("id\nc\n", "heron-wax-copper-drift").log, HasSubstr("another secret"));
  fs::copy_file("assignments/a/a.cache", "assignments/b/b.cache",
                fs::copy_options::overwrite_existing);
  EXPECT_THAT(assign("id\na\nb\nc\n").log, HasSubstr("b.cache is the cache of a"));
  EXPECT_FALSE(fs::exists("assignments/c"));
}

TEST_F(a_course, leaves_a_student_ungraded_whose_answer_cannot_be_read) {
  assign("id,Mystery [10]\na,\nb,\n");
  hand_in("a", "in/a.csv");
  hand_in("b", "in/b.csv", 3);
  write_file("in/b.csv", typed_into(read_file("in/b.csv"), {"=B2", "1"}));
  const Outcome book = grade();
  EXPECT_EQ(book.status, 1);
  EXPECT_THAT(book.out, ContainsRegex("\na,,graded,10,.*\nb,,unreadable,,,[^\n]*,'=B2,,"));
  EXPECT_THAT(book.log, HasSubstr("cannot read hit '=B2' in b.csv"));
  const Outcome upload = grade(secret, " --into class.csv");
  EXPECT_EQ(upload.status, 1);
  EXPECT_EQ(upload.out, "id,Mystery [10]\na,10\n");
}

TEST_F(a_course, is_given_a_secret_and_keeps_it_and_the_marks_from_other_users) {
  write_file("class.csv", "id,Mystery [10]\na,\n");
  ASSERT_EQ(texprobe("lab assign --roster class.csv").status, 0);
  ASSERT_EQ(texprobe("lab assign --roster class.csv --secret-file 2.txt --out 2").status, 0);
  EXPECT_NE(read_file("secret.txt"), read_file("2.txt"));
  EXPECT_TRUE(is_private("2.txt"));
  fs::permissions("secret.txt", fs::perms::others_read, fs::perm_options::add);
  EXPECT_THAT(said(texprobe("lab assign --roster class.csv")), HasSubstr("0 are new"));
  EXPECT_EQ(texprobe("lab assign --roster class.csv --secret-file typo.txt").status, 2);
  EXPECT_FALSE(fs::exists("typo.txt"));

  hand_in("a", "in/a.csv");
  texprobe("lab grade in --secret-file secret.txt --roster class.csv");
  texprobe("lab grade in --secret-file secret.txt --into class.csv");
  EXPECT_EQ(read_file("class-graded.csv"), "id,Mystery [10]\na,10\n");
  for (const char* file : {"secret.txt", "gradebook.csv", "class-graded.csv"})
    EXPECT_TRUE(is_private(file)) << file;
}

TEST_F(a_course, may_keep_a_weak_secret_but_not_start_with_one) {
  EXPECT_THAT(assign("id\na\n", "gpu26").log, HasSubstr("could guess this secret"));
  EXPECT_FALSE(fs::exists("assignments"));
  issue_as_spelt("a", "gpu26");
  EXPECT_EQ(assign("id\nlate\n", "gpu27").status, 2);
  EXPECT_THAT(said(assign("id\na\nlate\n", "gpu26")), HasSubstr("1 is new"));
  hand_in("late", "in/x.csv");
  EXPECT_THAT(grade("gpu26").out, HasSubstr("\nlate,,graded,10,"));
}

TEST_F(a_course, reads_past_a_million_empty_rows_and_markdown_fences) {
  const std::string empty = testing::repeated(",,\r\n", 1 << 20);
  assign("```csv\nid,name,Mystery [10]\n1,Ann,\n```\n" + empty + "1 row\n");
  hand_in("1", "in/x.csv");
  write_file(
      "in/x.csv",
      formats::as_utf16("```\n" + read_file("in/x.csv").substr(3) + "```\n" + empty, "\xFF\xFE"));
  EXPECT_EQ(grade(secret, " --into class.csv").out, "id,name,Mystery [10]\n1,Ann,10\n");
}

TEST(secret, is_guessable_if_it_is_short_or_made_of_usual_parts) {
  for (const char* weak :
       {"hunter2", "cs101-fall-2026", "gpu-course-fall-2026", "Password12345678",
        "aaaaaaaaaaaaaaaaaaaaaaaa", "horsehorsehorsehorse", "qwertyuiopasdfghjkl",
        "9876543210987654321", "ComputerArchitecture2026", "thisismysecretkey",
        "correcthorsebatterystaple", "Correct Horse Battery Staple", "nobody-will-ever-guess-this",
        "thequickbrownfoxjumpsoverthelazydog"})
    EXPECT_TRUE(lab::is_guessable(weak)) << weak;
  for (const char* strong : {"maple tin river cloud", "x7Kq9#mP2vLw0bT4", "3f9a61c07be2d854"})
    EXPECT_FALSE(lab::is_guessable(strong)) << strong;
}

std::string ids_in_roster(const std::string& bytes, const std::string& heading = "") {
  std::string ids;
  const std::string refusal = testing::refusal([&] {
    const lab::Roster roster = lab::roster_from(bytes, heading);
    for (const lab::Student& student : roster.students) ids += student.id + "/";
    ids += roster.left_out.empty() ? "" : "and others";
  });
  return ids + refusal;
}

TEST(roster, has_no_footer_among_its_students) {
  for (const std::string footer : {"2 rows", "(2 rows)", "2 rows selected.", "Total: 2", "```",
                                   "Generated on 12 October 2026", "-----"}) {
    EXPECT_EQ(ids_in_roster("id,name\n1,Ann\n2,Bo\n" + footer), "1/2/");
    EXPECT_EQ(ids_in_roster("name,id\nAnn,1\nBo,2\n" + footer), "1/2/");
    EXPECT_EQ(ids_in_roster("Ann Lee\nBo Li\n" + footer), "Ann Lee/Bo Li/");
  }
  EXPECT_EQ(ids_in_roster("id,name\n1,Ann\n2,Bo\n2 Zeilen\nFor staff only\n"), "1/2/");
  EXPECT_EQ(ids_in_roster("id,name\n1,Ann\n2\n"), "1/2/");
  EXPECT_EQ(ids_in_roster("name,id\nAnn,1\nBo Li\n"), "1/and others");
  EXPECT_EQ(ids_in_roster("name,mark\nPupil 1,5\nPupil 2\n"), "Pupil 1/Pupil 2/");
}

TEST(roster, has_no_staff_among_its_students) {
  const std::string bytes =
      "SID,Email,Role\n1,a@x,Student\n2,b@x,Auditor\n,c@x,Instructor\n9,d@x,TA\n3,e@x,\n"
      "8,f@x,Non-editing teacher\n4,g@x,\"Student, Tutor\"\n";
  EXPECT_EQ(ids_in_roster(bytes), "1/2/3/4/");
  EXPECT_THAT(lab::roster_from(bytes).remarks.at(0), HasSubstr("line 4 is taken for staff"));
}

TEST(roster, without_known_headings_says_what_to_give) {
  const std::string bytes = "FAMILY_NAME_OF_STUDENT;REGISTRATION_NUMBER\nAlpha;01\nBeta;02\n";
  EXPECT_THAT(ids_in_roster(bytes), AllOf(HasSubstr("--id-column"), HasSubstr("REGISTRATION_")));
  EXPECT_EQ(ids_in_roster(bytes, "registration_number"), "01/02/");
  EXPECT_THAT(ids_in_roster("a@x,3\nb@x,2\nc@x,1\n", "2"), HasSubstr("add a header row"));
}

TEST(roster, of_names_with_commas_says_which_header_reads_it) {
  const std::string names = "Lee, Ann\nBo Li\nDay, Cy\n";
  EXPECT_THAT(ids_in_roster(names), HasSubstr("'last name,first name'"));
  EXPECT_EQ(ids_in_roster("last name,first name\n" + names), "Ann Lee/Bo Li/Cy Day/");
}

TEST(roster, past_a_limit_is_refused_by_that_limit) {
  using testing::repeated;
  const std::string wide = "x" + repeated(",", 2000);
  for (const auto& [bytes, limit] :
       {std::pair{repeated(wide + "\n", 34'000), "may have 64 MiB"},
        {repeated("x\n", 20'001), "line 20001: a roster or a sheet may have 20000 filled rows"},
        {repeated(wide + "x\n", 900), "line 800: a roster or a sheet may have"},
        {repeated("x,", 20'000), "more than 16384 columns"},
        {"id\n\"" + repeated("x\n", mib) + "\"", "line 2: a cell is longer than the limit"}})
    EXPECT_THAT(ids_in_roster(bytes), HasSubstr(limit));
}

}  // namespace
}  // namespace texprobe::cli
