// From each learning system's export to the file that is uploaded.

#include "class_runs.hpp"
#include "host/formats/encoding.hpp"

namespace texprobe::cli {
namespace {

using formats::read_file;
using formats::write_file;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class an_export : public program {
 protected:
  void SetUp() override {
    program::SetUp();
    std::filesystem::copy(TEXPROBE_FIXTURES "/class", ".",
                          std::filesystem::copy_options::recursive);
    write_file("secret", "maple tin river cloud\n");
  }

  static Outcome assign(const std::string& words) {
    return texprobe("lab assign --secret-file secret --roster " + words);
  }
  static Outcome grade(const std::string& words) {
    return texprobe("lab grade in --secret-file secret -o - " + words);
  }
};

TEST_F(an_export, of_brightspace_keeps_the_students_whose_ids_start_with_a_hash) {
  EXPECT_THAT(said(assign("brightspace.csv")),
              AllOf(HasSubstr("3 students"), HasSubstr("'Username'")));
  hand_in("ua", "in/70-912 - Alpha One - Oct 12, 2026 203 PM/mine.csv");
  hand_in("uc", "in/uc.csv", 1);
  write_file("in/index.html", "<html>");
  EXPECT_EQ(grade("--into brightspace.csv --out-of 10").out,
            "OrgDefinedId,Username,Mystery Points Grade,End-of-Line Indicator\r\n"
            "#1001,#ua,10,#\r\n#1003,#uc,4,#\r\n");
  const std::string item = "Mystery Points Grade <Numeric MaxPoints:25 Weight:5>";
  write_file("items.csv", "Username,Quiz Points Grade <Numeric MaxPoints:10>," + item +
                              ",End-of-Line Indicator\n#ua,3,,#\n#uc,,,#\n");
  EXPECT_EQ(grade("--into items.csv").out,
            "Username," + item + ",End-of-Line Indicator\n#ua,25,#\n#uc,10,#\n");
}

TEST_F(an_export, of_github_classroom_goes_by_identifier) {
  EXPECT_THAT(said(assign("github-classroom.csv")),
              AllOf(HasSubstr("4 students"), HasSubstr("'identifier'")));
  hand_in("s1003", "in/s1003.csv");
  write_file("in/README.md", "line: 5 of the notes\n");
  formats::make_folder("in/mystery-gh-b");
  write_file("in/mystery-gh-b/answers.csv", "capacity,1 KiB\n");
  EXPECT_THAT(
      grade("--into github-classroom.csv --out-of 10").out,
      AllOf(HasSubstr(R"("name","Mystery")"), ::testing::Not(HasSubstr("s1001")),
            HasSubstr(R"("s1002","gh-b","12","","0")"), HasSubstr(R"("s1003","","","","10")")));
}

TEST_F(an_export, of_moodle_may_gain_a_late_student_and_no_cache_changes) {
  assign("moodle-week1.csv");
  EXPECT_THAT(said(assign("moodle-week2.csv")),
              HasSubstr("3 students have a folder in assignments; 1 is new"));
  hand_in("ub_example.edu", "in/Beta Two_77_assignsubmission_file_/x.csv");
  write_file(
      "worksheet.csv",
      "Identifier,\"Full name\",\"Email address\",Grade,\"Maximum Grade\","
      "\"Last modified (grade)\",\"Feedback comments\"\n"
      "\"Participant 76\",\"Alpha One\",ua@example.edu,\"3,50\",\"15,00\",-,\"Good,\nbut late, "
      "\"\"again\"\"\"\n"
      "\"Participant 77\",\"Beta Two\",ub@example.edu,,\"15,00\",-,Old words\n");
  EXPECT_EQ(grade("--into worksheet.csv").out,
            "Identifier,\"Full name\",\"Email address\",Grade,\"Last modified (grade)\"\n"
            "\"Participant 77\",\"Beta Two\",ub@example.edu,15,-\n");
  write_file("de.csv",
             "ID,E-Mail-Adresse,Status,Bewertung,Zuletzt geändert (Bewertung)\n"
             "Teilnehmer/in77,ub@example.edu,x,,-\n");
  EXPECT_EQ(grade("--into de.csv --column Bewertung --out-of 20").out,
            "ID,E-Mail-Adresse,Bewertung,Zuletzt geändert (Bewertung)\n"
            "Teilnehmer/in77,ub@example.edu,20,-\n");
}

TEST_F(an_export, that_states_no_full_marks_needs_them_given) {
  assign("moodle-week1.csv");
  hand_in("ub_example.edu", "in/x.csv");
  write_file(
      "grades.csv",
      "ID number,Email address,Assignment: Mystery (Real),Course total (Real),Last downloaded "
      "from this course\n,ub@example.edu,-,-,1790000000\n");
  for (const std::string file : {"grades.csv", "moodle-week1.csv"}) {
    const Outcome outcome = grade("--into " + file);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.log, HasSubstr("give them with --out-of"));
  }
  EXPECT_EQ(grade("--into grades.csv --out-of 100").out,
            "ID number,Email address,Assignment: Mystery (Real),Last downloaded from this course\n"
            ",ub@example.edu,100,1790000000\n");
}

TEST_F(an_export, keeps_every_mark_and_other_text_unless_forced) {
  write_file("e.csv",
             "id,Quiz,Mystery\n1,5,Excused\n2,5,A-\n3,5,85%\n4,5,0\n5,5,10.0\n6,5,\n7,5,\n");
  assign("e.csv");
  for (const std::string id : {"1", "2", "3", "4"}) hand_in(id, "in/" + id + ".csv");
  const Outcome full = grade("--into e.csv");
  EXPECT_EQ(full.status, 1);
  EXPECT_EQ(full.out, "");
  EXPECT_THAT(full.log, HasSubstr("2 keeps 'A-', which --force would replace"));

  for (const std::string id : {"5", "6"}) hand_in(id, "in/" + id + ".csv");
  EXPECT_EQ(grade("--into e.csv --out-of 10").out, "id,Mystery\n5,10\n6,10\n");
  const Outcome forced = grade("--into e.csv --out-of 10 --force");
  EXPECT_EQ(forced.out, "id,Mystery\n1,10\n2,10\n3,10\n4,10\n5,10\n6,10\n");
  EXPECT_THAT(forced.log, HasSubstr("3 had '85%', and now has 10"));
}

TEST_F(an_export, of_sakai_gets_its_marks_beside_the_comments_and_not_in_them) {
  write_file("e.csv", "Student ID,Name,* Mystery,Mystery [20],# Course Grade\nann,Ann,,,\n");
  assign("e.csv");
  hand_in("ann", "in/a.csv");
  EXPECT_EQ(grade("--into e.csv").out, "Student ID,Name,Mystery [20]\nann,Ann,20\n");
}

TEST_F(an_export, names_each_mark_that_the_upload_will_not_set) {
  write_file("worksheet.csv",
             "Identifier,Username,Grade,Maximum Grade,Grade can be changed\n"
             "Participant 1,ann,3,20,No\nParticipant 2,bo,3,20,Yes\n");
  assign("worksheet.csv");
  hand_in("ann", "in/a.csv");
  hand_in("bo", "in/b.csv");
  const Outcome moodle = grade("--into worksheet.csv --force");
  EXPECT_THAT(moodle.out, HasSubstr("ann,20\nParticipant 2,bo,20\n"));
  EXPECT_THAT(said(moodle), AllOf(HasSubstr("Moodle will skip the 20 of ann"),
                                  HasSubstr("bo had '3', and now has 20")));

  write_file("e.csv", "Student,ID,Section,Mystery (1)\nAnn,ann,x,EX\nBo,bo,x,\n");
  const Outcome canvas = grade("--into e.csv --out-of 10 --force");
  EXPECT_EQ(canvas.out, "Student,ID,Section,Mystery (1)\nBo,bo,x,10\n");
  EXPECT_THAT(said(canvas), HasSubstr("Ann (ann) stays excused, and would have had 10"));
}

TEST_F(an_export, whose_late_student_lacks_the_usual_id_changes_no_cache_either) {
  const std::string early = "ID number,Email address\n1,a@example.edu\n2,b@example.edu\n";
  write_file("class.csv", early);
  assign("class.csv");
  write_file("class.csv", early + ",c@example.edu\n");
  EXPECT_THAT(said(assign("class.csv")),
              AllOf(HasSubstr("1 is new"), HasSubstr("2 keep the folder")));
  hand_in("1", "in/x.csv");
  hand_in("c_example.edu", "in/y.csv");
  EXPECT_THAT(grade("--roster class.csv").out,
              ContainsRegex("a@example.edu,,graded,10,.*c@example.edu,,graded,10,"));
}

TEST_F(an_export, of_canvas_has_no_test_student_and_gets_its_points_scaled) {
  EXPECT_THAT(said(assign("canvas.csv")),
              AllOf(HasSubstr("1 student has"), HasSubstr("a test student")));
  hand_in("48100", "in/onealpha_LATE_48100_5551234_sheet.csv", 2);
  std::string saved = read_file("canvas.csv");
  write_file("canvas.csv", saved.replace(saved.find("10.00"), 2, "25"));
  EXPECT_EQ(
      grade("--into canvas.csv").out,
      "Student,ID,SIS User ID,SIS Login ID,Section,Mystery (90211)\n    Points Possible,,,,,25.00\n"
      "\"One, Alpha\",48100,01001,ua,CS 001,15\n");
}

TEST_F(an_export, of_blackboard_stays_utf16_and_its_receipts_are_ignored) {
  std::filesystem::rename("blackboard/handed-in", "in");
  write_file("in/Mystery_ua_attempt_2026-10-12-14-03-00_plot.png", std::string{"\x89PNG\0", 5});
  const std::string book = grade("--roster blackboard/roster.tsv").out;
  EXPECT_THAT(book, ContainsRegex(
                        "\n01001,Alpha One,graded,[0-9.]+,10,,.*\n01002,Beta Two,graded,.*\n01003,"
                        "Gamma Three,missing,,,[^\n]* is the sheet of lab 2"));
  EXPECT_EQ(std::ranges::count(book, '\n'), 4);

  std::filesystem::remove_all("in");
  std::string text = read_file("blackboard/roster.tsv");
  text.insert(text.find("\"\"") + 1, "Needs Grading");
  write_file("gc.xls", formats::as_utf16(text, "\xFF\xFE"));
  assign("gc.xls");
  hand_in("01001", "in/Mystery_ua_attempt_2026-10-12-14-03-00_a.csv");
  hand_in("01001", "in/Mystery_ub_attempt_2026-10-12-14-03-01_a.csv");
  const Outcome outcome = grade("--into gc.xls");
  EXPECT_EQ(outcome.out.substr(0, 6), std::string("\xFF\xFE\"\0L\0", 6));
  EXPECT_EQ(formats::as_utf8(outcome.out),
            "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t"
            "\"Mystery [Total Pts: 10 Score] "
            "|664617\"\r\n\"One\"\t\"Alpha\"\t\"ua\"\t\"01001\"\t\"10\"\r\n");
  EXPECT_THAT(said(outcome), HasSubstr("01002: foreign"));
}

TEST_F(an_export, keeps_quotes_in_a_name_and_has_no_student_called_total) {
  EXPECT_THAT(said(assign("quotes-and-total.csv")),
              AllOf(HasSubstr("2 students"), HasSubstr("a summary")));
  hand_in("1001", "in/a.csv");
  EXPECT_THAT(grade("--roster quotes-and-total.csv").out,
              HasSubstr(R"(1001,"Alpha ""A"" One",graded)"));
}

TEST_F(an_export, that_leaves_a_student_out_does_not_pass_for_success) {
  write_file("class.csv", "id,name,seat\n1,Ann A,x1\n,Bo B,x2\n");
  const Outcome outcome = assign("class.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, HasSubstr("left out for want of an ID: line 3"));
  EXPECT_EQ(assign("class.csv --id-column Seat --out other").status, 0);
  EXPECT_THAT(assign("class.csv --id-column nope").log, HasSubstr("choose from id, name, seat"));

  hand_in("1", "in/a.csv");
  write_file("class.csv", "id\n1\n");
  const Outcome elsewhere = grade("--roster class.csv --into canvas.csv");
  EXPECT_EQ(elsewhere.status, 1);
  EXPECT_THAT(elsewhere.log, HasSubstr("no row for these graded students: 1"));
}

TEST_F(an_export, gives_nobody_the_mark_of_a_student_who_has_left) {
  const auto book = [](const char* roster, const std::map<std::string, std::string>& sheets) {
    std::filesystem::remove_all("in");
    write_file("x.csv", roster);
    for (const auto& [file, student] : sheets) {
      formats::make_folder(std::filesystem::path{"in/" + file}.parent_path());
      write_file("in/" + file, "lab,2\nstudent," + student + "\nline,128\n");
    }
    return texprobe("lab grade in --lab 2 --roster x.csv -o -").out;
  };
  const auto ann_is_missing = ContainsRegex("\nann,[^\n]*missing.*\nbo,[^\n]*graded.*\n,,unknown");
  EXPECT_THAT(
      book("Identifier,Full name,Username\nParticipant 1,Ann Lee,ann\nParticipant 2,Bo Li,bo\n",
           {{"Ann Lee_9_assignsubmission_file_/a.csv", ""},
            {"Bo Li_2_assignsubmission_file_/a.csv", ""}}),
      ann_is_missing);
  EXPECT_THAT(book("Username\nann\nbo\n",
                   {{"Lab_j_ann_attempt_2026-10-12-14-03-00_a.csv", "j_ann"}, {"bo.csv", ""}}),
              ann_is_missing);
  EXPECT_THAT(book("Student ID,ID\nann,501\nbo,502\n",
                   {{"kim_599_7001_a.csv", "ann"}, {"_502_7002_a.csv", ""}}),
              ann_is_missing);
  EXPECT_THAT(book("github_username\nann\nbo\n", {{"lab-ann/a.csv", "bo"}, {"lab-bo/a.csv", "bo"}}),
              ContainsRegex("\nann,,foreign.*\nbo,,graded"));
}

TEST_F(an_export, is_never_filled_by_guess_or_written_over) {
  write_file("e.csv",
             "Student,ID,Section,Quiz (1),Essay (2)\nPoints Possible,,,5,5\n\"A, Ann\",7,x,3,\n");
  assign("e.csv");
  hand_in("7", "in/a.csv");
  EXPECT_THAT(grade("--into e.csv").log,
              HasSubstr("--column which column takes the marks: 'Quiz (1)'"));
  for (const std::string other : {"Final exam (1)", "Pre-mystery quiz (1)", "Mystery report (1)",
                                  "* Mystery", "Mystery (1),Mystery (2)"}) {
    write_file("f.csv", "Student,ID,Section," + other + "\nAnn,7,x,\n");
    EXPECT_THAT(grade("--into f.csv").log, HasSubstr("say with --column"));
  }
  EXPECT_THAT(grade("--into e.csv --column student").log, HasSubstr("holds names or IDs"));
  EXPECT_THAT(said(grade("--into e.csv --column quiz --force")),
              HasSubstr("Ann (7) had '3', and now has 5"));
  EXPECT_THAT(grade("--into e.csv --column Ess").out, HasSubstr("Section,Ess\n"));
  EXPECT_THAT(grade("--into e.csv --column Caches").out,
              HasSubstr("Section,Caches\nPoints Possible,,,10\n\"A, Ann\",7,x,10\n"));
  EXPECT_THAT(texprobe("lab grade in --secret-file secret --into e.csv -o e.csv --force").log,
              HasSubstr("is an input"));
  write_file("in.zip", "PK\3\4");
  EXPECT_THAT(texprobe("lab grade in.zip --secret-file secret --roster e.csv").log,
              HasSubstr("unpack it"));
}

}  // namespace
}  // namespace texprobe::cli
