// What a command shows first, and that it fits.

#include <gmock/gmock.h>

#include "host/report/terminal/terminal.hpp"
#include "model_runs.hpp"
#include "probes/core/probe.hpp"
#include "program_runs.hpp"

namespace texprobe::cli {
namespace {

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) widest = std::max(widest, line.size());
  return widest;
}

std::vector<std::string> usual_commands() {
  std::vector<std::string> lines{
      "--help",
      "probe",
      "lab",
      "lab list",
      "analyze builtin:h100",
      "analyze builtin:h100 --all",
      "analyze builtin:labs",
      std::string{"analyze "} + TEXPROBE_FIXTURES + "/three-levels.csv",
      "compare builtin:h100 builtin:h200",
      "selftest --device model",
      "advise rotate --device replay:builtin:labs",
      "advise rotate --device replay:builtin:labs --raw",
      "probe bandwidth --device replay:builtin:h100 --texel-bytes 4,16 --raw"};
  for (const char* command : {"devices", "characterize", "analyze", "report", "compare", "advise",
                              "selftest", "lab show", "lab check", "lab assign", "lab grade"})
    lines.push_back(std::string{command} + " --help");
  for (const Probe& each : texprobe::testing::listed_probes())
    for (const char* options : {" --help", " --device model", " --device model --raw"})
      lines.push_back(probe_of(each.name) + options);
  return lines;
}

TEST_F(program, no_line_is_wider_than_a_pipe_or_a_narrow_terminal) {
  write_columns();
  for (const std::string& line : usual_commands()) {
    for (const std::size_t columns : {80U, 56U}) {
      const Outcome outcome = texprobe(line, columns);
      EXPECT_EQ(outcome.status, 0) << line << outcome.log;
      // Code cannot be wrapped, so it fits only the wider one.
      const std::string text = outcome.out.substr(0, outcome.out.find("// texels"));
      EXPECT_LE(widest_line(outcome.out), 80) << line;
      EXPECT_LE(widest_line(text + outcome.log), columns) << line << "\n" << outcome.out;
    }
  }
  for (const std::string lab : {"1", "2", "3", "4", "5", "6", "7"})
    EXPECT_LE(widest_line(texprobe("lab show " + lab).out + texprobe("lab sheet " + lab).out), 80)
        << lab;
}

TEST_F(program, a_measurement_starts_with_its_answer) {
  EXPECT_THAT(
      unwrapped(texprobe("analyze builtin:h100").out),
      ::testing::AllOf(::testing::StartsWith("The texture cache holds 240.9 KiB"),
                       ::testing::HasSubstr("A hit takes 90 cycles, a miss 332."),
                       ::testing::HasSubstr("L1 serves a warp 4 neighbouring lanes at a time")));
}

TEST_F(program, an_explanation_says_whose_instructions_it_means_and_rounds_its_bounds_up) {
  // The bound on DRAM is a little over 1,700 us.
  EXPECT_THAT(unwrapped(texprobe("analyze builtin:raymarch").out),
              ::testing::AllOf(
                  ::testing::HasSubstr("In your kernel, the instructions alone take about 470 us"),
                  ::testing::ContainsRegex("DRAM +up to 1800")));
}

TEST_F(program, simulated_data_say_so_in_one_line_before_the_answer_which_is_marked_on_the_bars) {
  const std::string probe = "probe size --device model:capacity=64KiB,hit=50,miss=200,noise=0";
  EXPECT_THAT(texprobe(probe).out,
              ::testing::MatchesRegex(
                  "SIMULATED by model:[^\n]*\nThe texture cache holds 64 KiB. A hit takes 50 "
                  "cycles, a miss 200.\n.*\n  64 KiB [^\n]*# <- L1 capacity\n.*"));
  EXPECT_THAT(texprobe(probe + " --raw").out, ::testing::Not(::testing::ContainsRegex("holds|<-")));
  EXPECT_THAT(texprobe("probe spread --device replay:builtin:h100").out,
              ::testing::MatchesRegex(
                  "REPLAYED [^\n]*\nA warp can spread over 480 .*\n  480 [^\n]*# <- window\n.*"));
}

TEST_F(program, a_bare_command_prints_the_help_and_still_fails) {
  const Outcome outcome = texprobe("");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, texprobe("--help").out);
}

TEST(digits, are_those_that_the_interval_supports) {
  const auto shown = [](const char* unit, double value, double low, double high) {
    const Estimate e{"", {}, Status::ok, value, low, high, unit, "", {}, {}};
    return brief(e) + "; " + interval_text(e);
  };
  EXPECT_EQ(shown("bytes", 261984, 259328, 262144), "256 KiB; 253 to 256 KiB");
  EXPECT_EQ(shown("bytes", 246144, 246144, 246272), "240.4 KiB; 240.3 to 240.5 KiB");
  EXPECT_EQ(shown("cycles", 724.5, 712.1, 736.9), "720; 710 to 740");
  EXPECT_EQ(shown("cycles", 1.003, 0.9829, 1.024), "1; 0.98 to 1.03");
  // With one digit, these two would read as 50 and 60.
  EXPECT_EQ(shown("GB/s", 54.94, 41.14, 68.7), "55; 41 to 69");
  EXPECT_EQ(shown("GB/s", 55.08, 41.24, 68.9), "55; 41 to 69");
  EXPECT_EQ(shown("share", 0.374, 0.352, 0.397), "37%; 35 to 40%");
  EXPECT_EQ(shown("texels", 416, 384, 447), "416; 384 to 447");
}

TEST(terminal, moves_the_columns_that_do_not_fit_into_a_second_table) {
  report::Terminal terminal{24};
  terminal.table({{"path", "first", "second"}, {"tex1d", "1234567890", "abcdefghij"}});
  EXPECT_EQ(terminal.text(),
            "  path   first\n  tex1d  1234567890\n\n  path   second\n  tex1d  abcdefghij\n");
}

TEST(terminal, numbers_the_rows_of_a_split_table_whose_headings_are_alike) {
  report::Terminal terminal{24};
  terminal.table(
      {{"path", "level", "interval"}, {"tex1d", "l1", "89 to 91"}, {"tex1d", "l2", "330 to 334"}});
  EXPECT_EQ(terminal.text(),
            "  row  path   level\n  1    tex1d  l1\n  2    tex1d  l2\n\n"
            "  row  interval\n  1    89 to 91\n  2    330 to 334\n");
}

}  // namespace
}  // namespace texprobe::cli
