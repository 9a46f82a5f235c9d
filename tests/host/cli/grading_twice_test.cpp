// The rule on replacing files, as `lab grade` keeps it.

#include "../teaching/class_runs.hpp"

namespace texprobe::cli {
namespace {

class grading_again : public program {
 protected:
  static constexpr auto of_the_class = " --roster class.csv --secret-file secret.txt";

  void SetUp() override {
    program::SetUp();
    formats::write_file("class.csv", "id,Mystery [10]\ns1,\ns2,\n");
    formats::write_file("secret.txt", "maple tin river cloud");
    ASSERT_EQ(texprobe(std::string{"lab assign"} + of_the_class).status, 0);
    hand_in("s1", "in/s1.csv");
  }

  static Outcome grade_with(const std::string& options) {
    return texprobe("lab grade in " + options + of_the_class);
  }
};

TEST_F(grading_again, keeps_the_mysterys_upload_when_a_lab_is_graded) {
  ASSERT_EQ(grade_with("--into class.csv --column Mystery").status, 0);
  const std::string mystery = formats::read_file("class-graded.csv");
  std::filesystem::create_directory("two");
  formats::write_file("two/s1.csv", "lab,2\ndevice,replay:builtin:labs\ncapacity,241 KiB\n");
  ASSERT_EQ(texprobe("lab grade two --lab 2 --into class.csv --column Two --out-of 4").status, 0);
  EXPECT_EQ(formats::read_file("class-graded.csv"), mystery);
  EXPECT_THAT(formats::read_file("class-graded-lab2.csv"), ::testing::HasSubstr("s1,"));
}

TEST_F(grading_again, needs_force_only_if_the_earlier_result_was_edited) {
  for (const auto& [file, options] : std::vector<std::array<std::string, 2>>{
           {"gradebook.csv", ""},
           {"in/marks.csv", "-o in/marks.csv"},
           {"class-graded.csv", "--into class.csv --column Mystery"}}) {
    std::filesystem::remove("in/s2.csv");
    ASSERT_EQ(grade_with(options).status, 0) << file;
    const std::string first = formats::read_file(file);
    hand_in("s2", "in/s2.csv");
    EXPECT_EQ(grade_with(options).status, 0) << file;
    std::string edited = formats::read_file(file);
    EXPECT_NE(edited, first);
    edited[edited.rfind("10") + 1] = '1';
    formats::write_file(file, edited);
    EXPECT_THAT(grade_with(options).log, ::testing::HasSubstr("has changed since"));
    EXPECT_EQ(formats::read_file(file), edited);
    EXPECT_EQ(grade_with(options + " --force").status, 0) << file;
    std::filesystem::remove(file);
  }
}

TEST_F(grading_again, never_replaces_a_sheet_the_roster_or_the_secret) {
  hand_in("s2", "in/s2.csv");
  std::filesystem::create_hard_link("in/s2.csv", "linked.csv");
  for (const std::string file : {"in/s1.csv", "linked.csv", "class.csv", "secret.txt"}) {
    const std::string before = formats::read_file(file);
    for (const char* options : {"--force -o ", "--into class.csv --column Mystery --force -o "})
      EXPECT_THAT(grade_with(options + file).log, ::testing::HasSubstr("is an input")) << file;
    EXPECT_EQ(formats::read_file(file), before);
  }
}

}  // namespace
}  // namespace texprobe::cli
