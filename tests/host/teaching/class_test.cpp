// A whole class, through the command line.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "class_runs.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;
using formats::read_file;
using formats::write_file;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr int students = 60;
constexpr auto of_class = " --roster class.csv --secret three-random-words";

std::string id_of(int number) { return "s" + std::to_string(number); }
std::string file_of(int number, const char* ending) {
  return "assignments/" + id_of(number) + "/" + id_of(number) + ending;
}

ModelParameters cache_of(int number) {
  return lab::mystery_for("three-random-words", id_of(number), false).cache();
}

/// The sheet that `number` was given, with `answers` typed into it.
std::string filled(int number, const std::vector<std::string>& answers) {
  return typed_into(read_file(file_of(number, ".csv")), answers);
}

class a_class : public program {
 protected:
  void SetUp() override {
    program::SetUp();
    std::string roster = "ID;Name\r\ns0;=HYPERLINK(1)\r\n";
    for (int i = 1; i < students; ++i)
      roster += id_of(i) + ";Student " + std::to_string(i) + "\r\n";
    write_file("class.csv", roster);
    ASSERT_THAT(texprobe(std::string{"lab assign"} + of_class).out, HasSubstr("60 are new"));
  }
};

TEST_F(a_class, gets_different_caches_that_probing_finds_and_the_files_do_not_show) {
  std::set<std::tuple<std::uint32_t, std::uint32_t, double, double>> distinct;
  for (int i = 0; i < students; ++i) {
    const ModelParameters cache = cache_of(i);
    distinct.emplace(cache.capacity_bytes, cache.line_bytes, cache.hit_cycles, cache.miss_cycles);
    const auto findings = nlohmann::json::parse(
        texprobe("probe size --json - --device mystery:" + file_of(i, ".cache")).out);
    std::map<std::string, nlohmann::json> found;
    for (const auto& estimate : findings["estimates"])
      found[estimate["name"]] = estimate.value("value", nlohmann::json{});
    EXPECT_EQ(found["l1.capacity"], cache.capacity_bytes);
    EXPECT_EQ(found["l1.line"][0], cache.line_bytes / 4);
    EXPECT_EQ(found["l1.sector"][0], cache.sector_bytes / 4);
    EXPECT_NEAR(found["l2.latency"], cache.miss_cycles, 0.02 * cache.miss_cycles);
    EXPECT_EQ(
        findings["source"].dump(),
        R"({"carveouts":[0],"device":"the mystery cache of )" + id_of(i) +
            R"(","kind":"simulated","l2_bytes":8388608,"max_warps":64,"memory_bytes":4294967296,"sm_count":16})");
  }
  EXPECT_EQ(distinct.size(), students);
  EXPECT_THAT(read_file(file_of(1, ".cache")),
              Not(HasSubstr(std::to_string(cache_of(1).capacity_bytes))));
}

TEST_F(a_class, is_graded_whatever_some_hand_in) {
  fs::create_directory("in");
  for (int i = 0; i < students; ++i)
    write_file("in/" + id_of(i) + ".csv", filled(i, right_answers(cache_of(i))));
  write_file("in/s1.csv", filled(1, {"1 KiB", "7", "7", "1", "9999"}));
  fs::remove("in/s2.csv");
  fs::create_directory("in/s2");
  write_file("in/s2/lab2.csv", "lab,2\ncapacity,241 KiB\n");
  write_file("in/s3 (1).csv", filled(3, {"1 KiB"}));
  write_file("in/s4.csv", "PK\3\4");
  fs::copy_file("in/s5.csv", "in/again.csv");
  write_file("in/s6.csv", filled(6, {}));
  write_file("in/who.csv", "student,s99\ncapacity,48 KiB\n");
  std::string copied = read_file("in/s8.csv");
  write_file("in/s7.csv", copied.replace(copied.find("s8"), 2, "s7"));

  const Outcome outcome = texprobe(std::string{"lab grade in"} + of_class);
  EXPECT_THAT(outcome.out, HasSubstr("55 of 60 students are graded"));
  EXPECT_THAT(outcome.log, HasSubstr("s2: missing"));
  const std::string book = read_file("gradebook.csv");
  for (const char* row :
       {"\ns0,'=HYPERLINK\\(1\\),graded,10,10,", "\ns1,Student 1,graded,0,10,",
        "\ns2,Student 2,missing,,", "\ns3,Student 3,duplicate,,",
        "\ns4,Student 4,broken,,[^\n]*save it as CSV",
        "\ns5,Student 5,graded,10,10,again.csv and s5.csv are the same", "\ns6,Student 6,blank,,",
        "\ns7,Student 7,foreign,,", "\n,,unknown,,,\"who.csv"}) {
    EXPECT_THAT(book, ContainsRegex(row));
  }
  for (int i = 8; i < students; ++i)
    EXPECT_THAT(book, HasSubstr(std::to_string(i) + ",graded,10,10,"));

  EXPECT_THAT(texprobe(std::string{"lab grade in"} + of_class).out, HasSubstr("in gradebook.csv"));
  EXPECT_THAT(texprobe(std::string{"lab grade in --force -o class.csv"} + of_class).log,
              HasSubstr("is an input"));
  EXPECT_THAT(texprobe("lab grade in --force --roster class.csv --secret other").log,
              HasSubstr("another --secret"));
  EXPECT_EQ(read_file("gradebook.csv"), book);
}

TEST_F(a_class, can_be_assigned_again_and_nothing_is_lost) {
  write_file(file_of(1, ".csv"), "my answers");
  write_file("class.csv", read_file("class.csv") + "late;Late Comer\r\n");
  EXPECT_THAT(texprobe(std::string{"lab assign"} + of_class).out, HasSubstr("1 is new"));
  EXPECT_THAT(texprobe("lab assign --roster class.csv --secret maple-tin-river-cloud").log,
              HasSubstr("made with another secret"));
  EXPECT_EQ(read_file(file_of(1, ".csv")), "my answers");
}

TEST_F(a_class, cannot_use_check_to_guess_and_is_told_of_a_changed_cache) {
  write_file("a.csv", filled(1, {"18 KiB", "64", "256", "31", "400"}));
  EXPECT_EQ(texprobe("lab check a.csv --device mystery:" + file_of(1, ".cache")).status, 0);
  write_file("a.csv", filled(1, {"48", "128", "64", "1", "2"}));
  EXPECT_THAT(texprobe("lab check a.csv").out,
              ::testing::AllOf(HasSubstr("unit missing"), HasSubstr("part of a line")));
  std::string changed = read_file(file_of(1, ".cache"));
  write_file("b.cache", changed.replace(changed.find('-'), 1, "0"));
  EXPECT_THAT(texprobe("probe size --device mystery:b.cache").log, HasSubstr("was changed"));
}

TEST_F(program, a_mystery_cache_of_version_1_opens) {
  EXPECT_THAT(texprobe("probe size --device mystery:" TEXPROBE_FIXTURES "/mystery-1.cache").out,
              ContainsRegex("l1.capacity +82 KiB"));
}

TEST_F(program, lab_check_holds_a_named_filter_to_the_winners) {
  write_file("a.csv", "lab,6\nrotate_path,array2d manual\nstencil_path,LDG\n");
  EXPECT_THAT(texprobe("lab check a.csv --device replay:builtin:labs").out,
              ContainsRegex("stencil_path +right.*rotate_path +wrong"));
}

TEST_F(program, lab_check_gives_hints_and_no_solution) {
  write_file("a.csv", "lab,2\ncapacity,32 KB\nsector,32 bytes\nline,sixty\n");
  const Outcome outcome = texprobe("lab check a.csv --device model:capacity=37248,ways=3");
  EXPECT_EQ(outcome.status, 1);
  const std::string verdicts = outcome.out.substr(outcome.out.find("  question"));
  EXPECT_THAT(verdicts,
              ContainsRegex("capacity +wrong +Look for .*sector +right.*line +unreadable"));
  EXPECT_EQ(verdicts.find_first_of("0123456789"), std::string::npos);
}

TEST_F(program, a_hint_fits_the_slip) {
  const auto hints = [](const char* sheet) {
    write_file("a.csv", sheet);
    return texprobe("lab check a.csv --device replay:builtin:labs", 200).out;
  };
  EXPECT_THAT(hints("lab,2\ncapacity,240\nsector,64\nline,32\n"),
              ContainsRegex("capacity +wrong +Is the unit missing.*sector +wrong +Take the "
                            "smallest.*line +wrong +Is that in texels"));
  EXPECT_THAT(
      hints("lab,6\nstencil_path,tex1d\nrotate_path,texture\n"),
      ContainsRegex("stencil_path +wrong +That path is spelt right.*rotate_path +unreadable "
                    "+Name one of these paths: global"));
  EXPECT_THAT(hints("student,s1\nline,32\n"), ContainsRegex("line +wrong +Is that in texels"));
}

TEST_F(program, the_twin_answers_what_the_labs_did_not_record_and_says_so) {
  const std::string command = "probe size --raw --footprint 480KiB --stride ";
  EXPECT_THAT(texprobe(command + "8B --device replay:builtin:labs").out,
              ::testing::StartsWith("REPLAYED"));
  const Outcome changed = texprobe(command + "24B --device replay:builtin:labs");
  EXPECT_EQ(changed.status, 0);
  EXPECT_THAT(changed.out,
              ::testing::StartsWith(texprobe(command + "24B --device twin:builtin:h100").out));
  EXPECT_THAT(said(changed), HasSubstr("recording lacks this experiment"));
}

TEST_F(program, raw_rows_have_labels_of_their_own_and_bars_on_a_scale_that_shows_the_window) {
  std::set<std::string> labels;
  std::istringstream table{
      texprobe("probe line --path tex1d --raw --device mystery:" TEXPROBE_FIXTURES
               "/mystery-1.cache")
          .out};
  for (std::string row; std::getline(table, row);) {
    if (!row.ends_with('#')) continue;
    EXPECT_TRUE(labels.insert(row.substr(0, row.rfind(' ', row.find('.')))).second) << row;
  }
  EXPECT_GT(labels.size(), 2);
  EXPECT_THAT(
      texprobe("probe spread --spread 1:4096:x2 --level l1 --raw --device replay:builtin:labs").out,
      ContainsRegex("\n  64 +103.3 +4.0 +#{6}\n  128 +119.4 +8.0 +#{11}\n"));
}

TEST_F(program, a_labs_sheets_are_graded_against_the_labs_recording) {
  write_file(
      "class.csv",
      "id,name,email\ns1,Ann A,a@example.org\ns2,Bo B,b@example.org\ns3,Cy C,c@example.org\n");
  fs::create_directory("in");
  const std::string sheet = texprobe("lab sheet 2").out;
  write_file("in/lab2.csv", typed_into(sheet, {"A@example.org", "240 KiB", "32", "128"}));
  write_file("in/s2.csv", "lab,2\ncapacity,256 KiB\nsector,32\nline,32\n");
  write_file("in/s3.csv", "lab,1\nglobal_hit,30\n");
  EXPECT_THAT(texprobe("lab grade in --lab 2 --roster class.csv -o -").out,
              ContainsRegex("\ns1,Ann A,graded,3,3,.*\ns2,Bo B,graded,1,3,.*\ns3,Cy C,missing,,,"
                            "\"s3.csv is the sheet of lab 1"));
  const Outcome as_mystery = texprobe(std::string{"lab grade in"} + of_class);
  EXPECT_EQ(as_mystery.status, 1);
  EXPECT_THAT(as_mystery.log, HasSubstr("give --lab N"));
  EXPECT_THAT(texprobe("lab grade in --lab 2 --roster class.csv").out,
              HasSubstr("in gradebook-lab2.csv"));
  EXPECT_FALSE(fs::exists("gradebook.csv"));
}

}  // namespace
}  // namespace texprobe::cli
