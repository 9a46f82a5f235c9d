// Which files a command may replace.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "host/cli/measuring.hpp"
#include "host/devices/model/model_device.hpp"
#include "host/formats/files.hpp"
#include "host/formats/inputs.hpp"
#include "probes/core/probe.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;
using formats::read_file;
using formats::write_file;
using ::testing::HasSubstr;

class replacing : public program {
 protected:
  static constexpr auto quick_probe = "probe latency --path tex1d --device model";

  struct Writer {
    std::string file;
    /// Two commands that write different text when the file's name is added.
    std::string first;
    std::string second;
  };

  void SetUp() override {
    program::SetUp();
    ASSERT_EQ(texprobe(std::string{quick_probe} + " --record a.json").status, 0);
    ASSERT_EQ(texprobe(std::string{quick_probe} + ":hit=50 --record b.json").status, 0);
  }

  static std::vector<Writer> writers() {
    const std::string probe = quick_probe;
    return {{"findings.json", probe + " --json ", "analyze b.json --json "},
            {"points.csv", probe + " --csv ", "analyze b.json --csv "},
            {"comparison.json", "compare a.json b.json --json ", "compare b.json a.json --json "},
            {"report.md", "report a.json -o ", "compare a.json b.json -o "},
            {"report.html", "report a.json -o ", "report b.json -o "}};
  }

  static void expect_kept(const std::string& file, const std::string& command,
                          const std::string& cause) {
    const std::string before = read_file(file);
    const Outcome outcome = texprobe(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.log, HasSubstr(cause)) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_TRUE(read_file(file) == before) << command;
  }

  static void expect_replaced(const std::string& file, const std::string& command) {
    const std::string before = read_file(file);
    const Outcome outcome = texprobe(command);
    EXPECT_EQ(outcome.status, 0) << command << outcome.log;
    EXPECT_FALSE(read_file(file) == before) << command;
  }

  static std::string with_first(std::string text, const std::string& old, const std::string& now) {
    return text.replace(text.find(old), old.size(), now);
  }
};

TEST_F(replacing, an_unchanged_output_or_its_copy_or_an_empty_file_needs_no_force) {
  for (const auto& [file, first, second] : writers()) {
    write_file(file, "");
    expect_replaced(file, first + file);
    expect_replaced(file, second + file);
    const std::string copy = "copy-" + file;
    fs::copy(file, copy);
    expect_replaced(copy, first + copy);
  }
}

TEST_F(replacing, a_file_of_the_user_needs_force) {
  for (const auto& [file, first, second] : writers()) {
    write_file(file, "my notes\n");
    expect_kept(file, first + file, "--force");
    expect_replaced(file, first + file + " --force");
  }
  write_file("notes", "my notes\n");
  expect_kept("notes", std::string{quick_probe} + " --record notes", "--force");
}

TEST_F(replacing, an_output_of_another_kind_needs_force) {
  for (const Writer& earlier : writers()) {
    ASSERT_EQ(texprobe(earlier.first + "out --force").status, 0);
    for (const Writer& later : writers())
      if (later.file != earlier.file && (later.file[0] != 'r' || earlier.file[0] != 'r'))
        expect_kept("out", later.first + "out", "--force");
    expect_kept("out", std::string{quick_probe} + " --record out", "--force");
  }
}

TEST_F(replacing, an_output_that_was_changed_anywhere_needs_force) {
  for (const auto& [file, first, second] : writers()) {
    ASSERT_EQ(texprobe(first + file).status, 0);
    const std::string text = read_file(file);
    for (const std::string& changed :
         {"note\n" + text, text + "note\n", with_first(text, "\n", "\nnote\n"),
          with_first(text, "1", "2"), text.substr(0, text.rfind('\n', text.size() - 2) + 1)}) {
      write_file(file, changed);
      expect_kept(file, first + file, "--force");
      const std::string copy = "copy-" + file;
      write_file(copy, changed);
      expect_kept(copy, first + copy, "--force");
    }
  }
}

TEST_F(replacing, a_recording_in_any_spelling_needs_force) {
  const auto sorted = nlohmann::json::parse(read_file("a.json"));
  for (const std::string& text : {sorted.dump(), sorted.dump(8), "\xEF\xBB\xBF" + sorted.dump(1)}) {
    write_file("saved", text);
    for (const std::string option : {" --record saved", " --json saved", " --csv saved"})
      expect_kept("saved", quick_probe + option, "holds a recording");
  }
}

TEST_F(replacing, an_input_stays_under_any_name_even_with_force) {
  write_columns();
  fs::copy(TEXPROBE_FIXTURES "/mystery-1.cache", "m.cache");
  write_file("h100.json", formats::recording_to_json(formats::load_recording("builtin:h100")));
  fs::create_directory("folder");
  fs::copy("a.json", "folder/recording.json");
  fs::copy("columns.csv", "trace.csv");
  fs::copy(TEXPROBE_FIXTURES "/three-levels.csv", "curve.csv");
  for (const auto& [input, command] : std::vector<std::array<std::string, 2>>{
           {"a.json", "analyze a.json --json "},
           {"curve.csv", "analyze curve.csv --csv "},
           {"b.json", "compare a.json b.json --json "},
           {"folder/recording.json", "analyze folder --csv "},
           {"trace.csv", "probe trace --trace trace.csv --device model --csv "},
           {"trace.csv", "advise --trace trace.csv --device model --record "},
           {"m.cache", "probe size --device mystery:m.cache --json "},
           {"a.json", "probe latency --path tex1d --device replay:a.json --record "},
           {"h100.json", "probe latency --device twin:h100.json --json "}}) {
    fs::create_symlink(input, "soft");
    fs::create_hard_link(input, "hard");
    for (const std::string& name : {input, std::string{"soft"}, std::string{"hard"}}) {
      expect_kept(input, command + name, "is an input");
      expect_kept(name, command + name + " --force", "is an input");
    }
    fs::remove("soft");
    fs::remove("hard");
  }
  expect_kept("folder/recording.json", "characterize --device replay:folder --out folder --force",
              "is an input");
}

TEST_F(replacing, a_command_that_knows_nothing_of_the_rule_replaces_nothing) {
  const formats::RunningCommand running;
  EXPECT_THROW(write_file("a.json", "text"), InputError);
  write_file("new", "text");
  EXPECT_EQ(read_file("new"), "text");
  EXPECT_THROW((OutputFile{"new", Content::points, true}.write("other")), InputError);
}

TEST_F(replacing, a_refusal_comes_before_any_file_is_written) {
  write_file("notes", "mine");
  expect_kept("notes", "analyze a.json --json new.json --csv notes", "--force");
  expect_kept("notes", std::string{quick_probe} + " --record new.json --csv notes", "--force");
  expect_kept("notes", "characterize --device model --csv notes", "--force");
  EXPECT_FALSE(fs::exists("new.json") || fs::exists("texprobe-out"));
  fs::create_directory("mine");
  fs::copy("notes", "mine/findings.json");
  expect_kept("mine/findings.json", "characterize --device model --out mine", "--force");
}

TEST_F(replacing, a_file_that_appears_while_measuring_stays_and_costs_no_other_result) {
  CommandLine line{"", "", ""};
  Outputs::add_options(line);
  line.parse({{"--json", "late.json", "--csv", "points.csv"}, "", nullptr});
  const auto plan = [](Campaign& campaign) {
    find_probe("size")->study.run(campaign, {});
    write_file("late.json", "mine");
  };
  std::ostringstream out;
  EXPECT_THROW(measure({"model", open_model({})}, plan, {}, texprobe::start_recording({{}, "size"}),
                       Outputs{line}, {{}, "", &out}),
               RunError);
  EXPECT_EQ(read_file("late.json"), "mine");
  EXPECT_THAT(read_file("points.csv"), ::testing::StartsWith("index,"));
}

TEST_F(replacing, adding_runs_to_a_recording_drops_nothing_of_the_users) {
  const NamedDevice device{"record:a.json", nullptr};
  const Recording more = formats::load_recording("b.json");
  const std::string plain = read_file("a.json");
  write_file("a.json", with_first(plain, "\"study\"", R"("lab_book":"page 7","study")"));
  expect_kept("a.json", "probe size --device record:a.json", "'lab_book'");
  write_file("curve.csv", "footprint_bytes,cycles\n1024,30\n");
  expect_kept("curve.csv", "probe size --device record:curve.csv", "curve.csv");

  write_file("a.json", nlohmann::json::parse(plain).dump(2));
  const formats::RunningCommand running;
  keep_for_replay(device, more);
  const Recording extended = formats::load_recording("a.json");
  for (const Recording& part : {formats::recording_from_json(plain), more})
    for (const texprobe::Run& run : part.runs) EXPECT_EQ(std::ranges::count(extended.runs, run), 1);
  keep_for_replay({"record:new.json", nullptr}, more);
  EXPECT_THROW((OutputFile{"new.json", Content::findings, true}.check()), InputError);
}

TEST_F(replacing, the_recordings_of_earlier_releases_can_be_extended) {
  for (const std::string file :
       {"0.2.0/recording.json", "0.2.0/h100.json", "0.3.0/sealed.json", "recording-1.json",
        "recording-1-kernels.json", "recording-1-unfinished.json", "h100-source.json"})
    EXPECT_NO_THROW(check_extensible(TEXPROBE_FIXTURES "/" + file)) << file;
}

}  // namespace
}  // namespace texprobe::cli
