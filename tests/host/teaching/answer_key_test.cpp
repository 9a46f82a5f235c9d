// Holding a lab's sheet to its device. Readings are taken from the tables, as a student takes them.

#include <fmt/format.h>

#include <regex>

#include "class_runs.hpp"
#include "host/cli/command_line.hpp"
#include "host/teaching/classes/exercise.hpp"

namespace texprobe::cli {
namespace {

using formats::write_file;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

using TableRows = std::vector<std::vector<std::string>>;

/// What `form` captures in each of its matches in the output of `probe ... --raw`.
TableRows table_rows(const std::string& probe, const char* form,
                     const std::string& device = lab::labs_device()) {
  const std::string text = texprobe("probe " + probe + " --raw --device " + device, 200).out;
  const std::regex row{form};
  TableRows rows;
  for (auto at = std::sregex_iterator{text.begin(), text.end(), row}; at != std::sregex_iterator{};
       ++at)
    rows.emplace_back(at->begin() + 1, at->end());
  EXPECT_FALSE(rows.empty()) << text;
  return rows;
}

class Checker {
 public:
  explicit Checker(const char* number, std::string device = lab::labs_device())
      : key_{lab::lab_numbered(number), findings_of_command}, device_{std::move(device)} {}

  [[nodiscard]] std::string verdict(const std::string& key, const std::string& answer) const {
    const std::vector<lab::Feedback> feedback = key_.check({{key, answer}}, device_);
    return std::ranges::find(feedback, key, &lab::Feedback::key)->verdict;
  }

  void expect(const std::string& key, const std::string& answer, bool right) const {
    EXPECT_EQ(verdict(key, answer), right ? "right" : "wrong") << key << ": " << answer;
  }

 private:
  mutable lab::AnswerKey key_;
  std::string device_;
};

TEST(lab_check, takes_each_latency_from_its_own_row_alone) {
  const std::string probe = "latency --path global,tex1d";
  const std::map<std::string, std::string> rows{{"global_hit", "global l1"},
                                                {"texture_hit", "tex1d l1"},
                                                {"texture_l2", "tex1d l2"},
                                                {"texture_dram", "tex1d dram"}};
  for (const std::string& device : {lab::labs_device(), std::string{"twin:builtin:h100"}}) {
    const Checker check{"1", device};
    for (const auto& row :
         table_rows(probe, R"((\w+) +\w+ +(\w+) +\w+ +\d+ \w*B +([\d.]+))", device))
      for (const auto& [key, own] : rows) check.expect(key, row[2], own == row[0] + " " + row[1]);
  }
  const Checker check{"1"};
  // The histograms: a hit with the timer's cost, and the tallest bars.
  for (const auto& row : table_rows(probe, R"(\n +l1 +(\d+) )"))
    for (const char* key : {"global_hit", "texture_hit"}) check.expect(key, row[0], false);
  for (const auto& row : table_rows(probe, R"((l2|dram) +(\d+) to (\d+))"))
    for (const std::string& edge : {row[1], row[2]}) check.expect("texture_" + row[0], edge, false);
}

TEST(lab_check, still_takes_the_readings_of_earlier_releases_and_their_roundings) {
  const Checker check{"1"};
  for (const char* l2 : {"327.3", "328", "330"}) check.expect("texture_l2", l2, true);
  for (const char* dram : {"728", "730", "716"}) check.expect("texture_dram", dram, true);
  check.expect("texture_dram", "679.8", false);
}

TEST(lab_check, takes_only_the_last_footprint_without_misses) {
  const auto expect_edge = [](const Checker& check, const char* key, const TableRows& rows,
                              int stride_bytes) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      check.expect(key, std::to_string(std::stoi(rows[i][0]) * 1024 / stride_bytes),
                   rows[i][1] == "0.0" && rows.at(i + 1)[1] != "0.0");
  };
  const char* const form = R"(\n +(\d+) KiB +[\d.]+ +([\d.]+))";
  const Checker geometry{"2"};
  expect_edge(geometry, "capacity", table_rows("size --footprint 224KiB:256KiB:2KiB", form), 1);
  geometry.expect("capacity", "241 KiB", true);
  const std::string t4 = "model:gpu=t4";
  expect_edge(Checker{"2", t4}, "capacity",
              table_rows("size --footprint 48KiB:80KiB:2KiB", form, t4), 1);
  const Checker sets{"7"};
  const std::string sweep = "size --footprint 208KiB:288KiB:8KiB --stride ";
  expect_edge(sets, "lines_256", table_rows(sweep + "256B", form), 256);
  expect_edge(sets, "lines_512", table_rows(sweep + "512B", form), 512);
  for (const int count : {4, 32, 64, 256, 512})
    sets.expect("model_sets", std::to_string(count), count == 64);
  for (const auto& row :
       table_rows("size --footprint 480KiB --stride 8B:128B:x2", R"((\d+ \((\d+) B\)))")) {
    geometry.expect("sector", row[0], row[1] == "32");
    geometry.expect("line", row[0], row[1] == "128");
  }
}

TEST(lab_check, takes_a_wait_or_a_cost_from_no_cell_that_differs_from_its_own) {
  const Checker check{"3"};
  const std::string probe = "occupancy --spread 32,1024 --warps 1:16:x2,max";
  const char* const form = R"(\n +(\d+) +(\d+) +([\d.]+) +([\d.]+))";
  TableRows rows = table_rows(probe, form);
  const auto cell = [&](const char* spread, const char* warps, std::size_t column) {
    return std::stod(std::ranges::find_if(rows, [&](const auto& row) {
                       return row[0] == spread && row[1] == warps;
                     })->at(column));
  };
  const std::map<std::string, double> due{{"wait_alone", cell("32", "1", 2)},
                                          {"cost_16", cell("32", "16", 3)},
                                          {"scattered_cost_16", cell("1024", "16", 3)}};
  std::ranges::copy(table_rows(probe + " --level dram", form), std::back_inserter(rows));
  for (const auto& [key, value] : due) {
    check.expect(key, fmt::format("{:.2g}", value), true);
    for (const auto& row : rows) {
      for (const std::string& text : {row[2], row[3]}) {
        // Cells within 2.5% of each other show the same figure, but for noise.
        const double off = std::abs((std::stod(text) / value) - 1);
        if (off == 0 || off > 0.025) check.expect(key, text, off == 0);
      }
    }
  }
}

TEST(lab_check, takes_a_window_of_the_coarse_or_the_fine_search_and_no_spread_beyond_it) {
  const Checker spread{"4"};
  for (const int s : {32, 64, 96, 104, 112, 128, 240, 256, 384, 480, 512, 1024}) {
    spread.expect("window_l1", std::to_string(s), s == 64 || s == 96);
    spread.expect("window_l2", std::to_string(s), s == 256 || s == 480);
  }
  const Checker layouts{"5"};
  for (const auto& [key, due] : std::map<std::string, int>{{"pitched_rows", 1},
                                                           {"array_rows", 2},
                                                           {"array_slices", 1},
                                                           {"pitched_window", 16},
                                                           {"array_window", 64}})
    for (int n = 1; n <= 256; n *= 2) layouts.expect(key, std::to_string(n), n == due);
}

TEST(lab_check, takes_one_fastest_path_and_no_hedge) {
  const Checker check{"6"};
  for (const std::string path : {"global", "ldg", "tex1d", "pitch2d", "array2d", "surface"}) {
    check.expect("stencil_path", path, path == "global" || path == "ldg");
    check.expect("rotate_path", path, path == "array2d");
  }
  check.expect("rotate_path", "array2d (linear)", true);
  for (const char* text : {"array2d (manual)", "array2d, pitch2d", "array2d linear or manual"})
    check.expect("rotate_path", text, false);
  EXPECT_EQ(check.verdict("stencil_path", "global or ldg"), "unreadable");
  for (const char* text : {"0.58", "1.6", "3", "never"}) check.expect("passes", text, false);
}

TEST_F(program, paths_earn_their_marks_however_they_are_spelt_and_hedges_earn_nothing) {
  write_file("class.csv", "id\n1000\n1001\n");
  formats::make_folder("in");
  write_file("in/a.csv",
             "lab,6\nstudent,1000\nstencil_path,__ldg\nrotate_path,array 2d\npasses,1 pass\n");
  write_file("in/b.csv",
             "lab,6\nstudent,1001\nstencil_path,global or array2d or tex1d\n"
             "rotate_path,array2d without linear filter\npasses,2\n");
  EXPECT_THAT(texprobe("lab grade in --lab 6 --roster class.csv -o -").out,
              ContainsRegex("\n1000,,graded,3,3,.*\n1001,,graded,1,3,,[^\n]*"
                            "filter,0,\"wrong"));
}

/// The points of a sheet of lab 2, or else why it cannot be marked.
std::string lab_2_marks(const lab::Answers& answers, const lab::LabDevice& device, bool vouched) {
  double points = 0;
  for (const lab::Mark& mark :
       lab::lab_exercise(lab::lab_numbered("2"), device, vouched, findings_of_command)
           .marks(0, answers)) {
    if (mark.unreadable) return mark.reason;
    points += mark.points;
  }
  return fmt::format("{}", points);
}

TEST(a_labs_sheet, is_marked_against_what_its_student_measured_or_not_at_all) {
  const lab::LabDevice labs{lab::labs_device(), "NVIDIA H100 80GB HBM3"};
  const lab::LabDevice t4{"model:gpu=t4", "Tesla T4"};
  const auto sheet = [](const char* capacity, const std::string& device) {
    return lab::Answers{
        {"capacity", capacity}, {"sector", "32"}, {"line", "128"}, {"device", device}};
  };
  EXPECT_THAT(lab_2_marks(sheet("64 KiB", t4.model), labs, true), HasSubstr("on 'Tesla T4'"));
  EXPECT_EQ(lab_2_marks(sheet("64 KiB", t4.model), t4, true), "3");
  EXPECT_EQ(lab_2_marks(sheet("240 KiB", labs.name), t4, true), "3");
  EXPECT_EQ(lab_2_marks(sheet("64 KiB", labs.name), labs, false), "2");
  // Sheets of 0.2.0 and 0.3.0 name no device.
  EXPECT_THAT(lab_2_marks(sheet("64 KiB", ""), labs, false), HasSubstr("say so with --device"));
  EXPECT_EQ(lab_2_marks(sheet("64 KiB", ""), t4, true), "3");
  EXPECT_EQ(lab_2_marks(sheet("64 KiB", ""), labs, true), "2");
  EXPECT_EQ(lab_2_marks(sheet("240 KiB", ""), labs, false), "3");
  EXPECT_EQ(lab_2_marks(sheet("244 KiB", ""), labs, false), "2");
  EXPECT_THAT(lab_2_marks(sheet("240 or 64", ""), labs, true), HasSubstr("unreadable"));
  EXPECT_EQ(lab_2_marks(sheet("idk", ""), labs, false), "2");
}

TEST_F(program, lab_check_holds_a_sheet_to_the_device_that_it_was_made_for) {
  const auto fill = [](const std::string& device, const char* capacity) {
    write_file("a.csv", typed_into(texprobe("lab sheet 2 --device " + device).out,
                                   {"s1", capacity, "32", "128"}));
  };
  fill("model:gpu=t4", "64 KiB");
  EXPECT_EQ(texprobe("lab check a.csv --device model:gpu=t4").status, 0);
  const Outcome other = texprobe("lab check a.csv --device replay:builtin:labs");
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(said(other), HasSubstr("its device row says 'model:gpu=t4,"));
  fill(lab::labs_device(), "240 KiB");
  EXPECT_THAT(texprobe("lab check a.csv").out, ContainsRegex("^REPLAYED.*No answer needs"));
}

}  // namespace
}  // namespace texprobe::cli
