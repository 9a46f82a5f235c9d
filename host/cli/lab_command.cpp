// What students use: the handouts, and hints on a sheet.

#include "host/cli/lab_command.hpp"

#include <algorithm>

#include "host/cli/measuring.hpp"
#include "host/formats/files.hpp"
#include "host/report/terminal/results_text.hpp"

namespace texprobe::cli {
namespace {

void list_labs(const Invocation& invocation) {
  CommandLine line{"lab list", "Lists the labs.", "lab list"};
  if (!line.parse(invocation)) return;
  Table table{{"lab", "title"}};
  for (const lab::Lab& lab : lab::all_labs()) table.push_back({lab.number, lab.title});
  report::Terminal terminal{invocation.columns};
  terminal.say(
      fmt::format("There are {} labs. Read one with `texprobe lab show N`.", table.size() - 1));
  terminal.sheet({"", "", table});
  terminal.heading("Without a GPU, first:");
  terminal.command("export TEXPROBE_DEVICE=" + lab::labs_device());
  *invocation.out << terminal.text();
}

void show_lab(const Invocation& invocation) {
  CommandLine line{"lab show N [OPTIONS]",
                   "Prints a lab's handout, or with `mystery` for N, that of the mystery caches.",
                   "lab show 2"};
  line.add_flag("commands", "print only its commands, as a shell script");
  if (!line.parse(invocation, 1)) return;
  const std::string_view handout = lab::handout_called(line.operands().front());
  *invocation.out << (line.has("commands") ? lab::commands_of(handout) : std::string{handout});
}

/// What a probe would measure now; nothing if that is a GPU which is not there.
std::optional<lab::LabDevice> device_at_hand(const CommandLine& line) {
  try {
    return lab_device(line, "0");
  } catch (const NoGpuError&) {
    return std::nullopt;
  }
}

void print_sheet(const Invocation& invocation) {
  CommandLine line{"lab sheet N [OPTIONS]",
                   "Prints a lab's answer sheet, to fill in and check. It names the device that "
                   "you measure.",
                   "lab sheet 2 > lab2.csv"};
  add_device(line);
  if (!line.parse(invocation, 1)) return;
  const lab::Lab lab = lab::lab_numbered(line.operands().front());
  // Without a device, the student will measure somewhere else, and can fill the row in.
  const lab::LabDevice device = device_at_hand(line).value_or(lab::LabDevice{});
  *invocation.out << lab::sheet_text(lab.sheet(device.on_sheet()));
}

/// The `--device` that gives what the student of a lab's sheet measured.
std::string device_of_sheet(const CommandLine& line, const lab::Answers& answers) {
  std::string named = lab::answer_to(answers, lab::device_key);
  if (named.empty()) return lab_device(line, "0").name;
  // This needs no GPU, whatever TEXPROBE_DEVICE is by now.
  if (named == lab::labs_device() && !line.has("device")) return named;
  const std::optional<lab::LabDevice> device = device_at_hand(line);
  if (device && device->name_for(answers) == device->name) return device->name;
  throw InputError("its device row says '" + named + "', but " +
                   (device ? "this is '" + device->on_sheet() + "'" : "there is no GPU here") +
                   "; give the --device that you measured, or correct that row");
}

/// "1 of 3 answers need another look."
std::string account_of_checks(const std::vector<lab::Feedback>& feedback, std::size_t failed) {
  const auto unchecked = std::ranges::count(feedback, "unchecked", &lab::Feedback::verdict);
  if (std::ranges::count(feedback, "readable", &lab::Feedback::verdict) > 0)
    return (failed > 0 ? fmt::format("{} of {} answers need another look, and the others", failed,
                                     feedback.size())
                       : "All the answers") +
           " are possible. Whether they are right for your cache shows only when the sheet is "
           "graded";
  const std::string account =
      failed > 0 ? fmt::format("{} of {} answers need another look", failed, feedback.size())
                 : fmt::format("No {}answer needs another look", unchecked > 0 ? "checked " : "");
  return unchecked > 0 ? fmt::format("{}; {} could not be checked", account, unchecked) : account;
}

void check_answers(const Invocation& invocation) {
  CommandLine line{
      "lab check ANSWERS [OPTIONS]",
      "Checks a lab's sheet against the device that it names, and gives hints. A mystery "
      "cache's sheet is only checked for sense.",
      "lab check lab2.csv"};
  add_device(line);
  if (!line.parse(invocation, 1)) return;
  const std::string& file = line.operands().front();
  const formats::FileView view = formats::view_file(file);
  std::vector<Source> sources;
  std::string doubt;
  const std::vector<lab::Feedback> feedback = detail::within("checking " + file, [&] {
    const lab::FilledSheet sheet = lab::filled_sheet_from(view.bytes);
    if (!sheet.lab) return lab::check_for_sense(sheet);
    const std::string device = device_of_sheet(line, sheet.answers);
    const auto run = [&](const std::string& command, const std::string& on) {
      Findings findings = findings_of_command(command, on);
      find_or_add(sources, findings.source);
      return findings;
    };
    std::vector checked = lab::AnswerKey{*sheet.lab, run}.check(sheet.answers, device);
    if (lab::answer_to(sheet.answers, lab::device_key).empty() && !line.has("device") &&
        std::ranges::any_of(checked, &lab::Feedback::fits_elsewhere))
      doubt = " The sheet names no device, so it was held to --device " + device +
              ". If you measured another, give that.";
    return checked;
  });
  Table table{{"question", "verdict", "hint"}};
  std::size_t failed = 0;
  for (const lab::Feedback& one : feedback) {
    table.push_back({one.key, one.verdict, one.hint});
    if (!one.passes()) ++failed;
  }
  const std::string account = account_of_checks(feedback, failed);
  report::Terminal terminal{invocation.columns};
  for (std::size_t i = 1; i < sources.size(); ++i) report::show_answer(terminal, "", sources[i]);
  if (sources.empty())
    terminal.say(account + ".");
  else
    report::show_answer(terminal, account + "." + doubt, sources.front());
  terminal.sheet({"", "", table});
  *invocation.out << terminal.text();
  if (failed > 0) throw RunError(account);
}

constexpr std::array actions{
    Command{"list", "list the labs", list_labs},
    Command{"show", "print a handout", show_lab},
    Command{"sheet", "print a lab's answer sheet", print_sheet},
    Command{"check", "get hints on a filled sheet", check_answers},
    Command{"assign", "give each student of a roster a mystery cache", run_lab_assign},
    Command{"grade", "mark a class's sheets, into a gradebook or your own export", run_lab_grade}};

}  // namespace

lab::LabDevice lab_device(const CommandLine& line, const std::string& usual) {
  const NamedDevice opened = open_device(line, {}, device_asked_for(line).value_or(usual));
  return {opened.name, opened.device->source().device};
}

Findings findings_of_command(const std::string& command, const std::string& device) {
  std::vector<std::string> words = split(command, " ");
  if (std::ranges::count(words, "--device") == 0) append(words, {"--device", device});
  std::ostream nowhere{nullptr};
  Findings findings;
  (words.front() == "probe" ? run_probe : run_advise)({{words.begin() + 1, words.end()},
                                                       "texprobe " + command,
                                                       &nowhere,
                                                       report::usual_columns,
                                                       &findings});
  return findings;
}

void run_lab(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  if (words.empty() || words.front() == "--help" || words.front() == "-h") {
    Table table{{"action", "purpose"}};
    for (const Command& action : actions)
      table.push_back({std::string{action.name}, action.purpose});
    invocation.list("lab ACTION [OPTIONS]", table, "lab show 1");
    return;
  }
  const auto* const action = std::ranges::find(actions, words.front(), &Command::name);
  if (action == actions.end())
    throw InputError("unknown action '" + words.front() + "'; see `texprobe lab --help`");
  action->run(invocation.rest());
}

}  // namespace texprobe::cli
