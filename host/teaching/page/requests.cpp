#include "host/teaching/page/requests.hpp"

#include "host/formats/encoding.hpp"
#include "host/teaching/labs/answer_key.hpp"
#include "host/teaching/labs/notes.hpp"
#include "host/teaching/page/interactive_plots.hpp"
#include "host/teaching/page/lanes_view.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::page {
namespace {

using nlohmann::json;

json questions_json(const lab::Sheet& sheet) {
  json questions = json::array();
  for (const auto& [key, ask, unit] : sheet.questions)
    questions.push_back({{"key", key}, {"ask", ask}, {"unit", unit}});
  return questions;
}

json setup_json() {
  json setup;
  for (const Path path : all_of<Path>())
    setup["paths"].push_back({{"name", name_of(path)}, {"axes", axes_of(path)}});
  for (const lab::Lab& lab : lab::all_labs())
    setup["questions"][lab.number] = questions_json(lab.sheet());
  return setup;
}

PlotControls controls_in(const json& request) {
  return {from_name<Path>(request.at("path").get<std::string>()),
          request.at("footprint_bytes"),
          std::max(link_bytes, request.value("stride_bytes", 0U)),
          request.value("spread", 0U),
          from_name<Axis>(request.value("axis", "x")),
          request.value("warps", 1U)};
}

lab::Notes notes_in(const json& request) {
  lab::Notes notes;
  const json written = request.value("notes", json::object());
  for (const auto& note : written.items()) notes[std::stoi(note.key())] = note.value();
  return notes;
}

json notes_json(const lab::Notes& notes) {
  json written = json::object();
  for (const auto& [number, text] : notes) written[std::to_string(number)] = text;
  return written;
}

json feedback_json(const std::vector<lab::Feedback>& all) {
  json feedback = json::array();
  for (const lab::Feedback& one : all)
    feedback.push_back(
        {{"key", one.key}, {"verdict", one.verdict}, {"hint", one.hint}, {"passes", one.passes()}});
  return feedback;
}

std::vector<lab::Feedback> feedback_on(const lab::FilledSheet& sheet, const CommandRunner& runner) {
  if (!sheet.lab) return lab::check_for_sense(sheet);
  const auto run = [&](const std::string& command, const std::string& /*device*/) {
    return analyze(runner.run(command).recording);
  };
  return lab::AnswerKey{*sheet.lab, run}.check(sheet.answers, lab::labs_device());
}

/// The answers in `bytes`, which must be a filled copy of `sheet`.
lab::Answers answers_to(const lab::Sheet& sheet, const std::string& bytes) {
  const lab::Answers answers = lab::answers_from(bytes, sheet.questions);
  demand(lab::answer_to(answers, "lab") == sheet.lab &&
             lab::answer_to(answers, "stamp") == sheet.stamp,
         sheet.lab.empty() ? "it is not the sheet of this cache"
                           : "it is not the sheet of lab " + sheet.lab);
  demand(lab::LabDevice{lab::labs_device(), ""}.name_for(answers).has_value(),
         "it was measured on '" + lab::answer_to(answers, lab::device_key) +
             "', which this page does not have; check it with `texprobe lab check`");
  return answers;
}

json reply_json(const json& request) {
  static const CommandRunner runner;
  static InteractivePlots plots{runner};
  const std::string ask = request.at("ask");
  std::optional<lab::Mystery> mystery;
  if (request.contains("mystery"))
    mystery = lab::mystery_from(request["mystery"].get<std::string>());
  if (ask == "setup") return setup_json();
  if (ask == "run")
    return {{"text", runner.run(request.at("command"), mystery).text(request.at("columns"))}};
  if (ask == "lanes") return lanes_view(request, runner.twin());
  if (ask == "bench") return plots.data_for(controls_in(request), mystery);

  const lab::Sheet sheet =
      request.contains("lab")
          ? lab::lab_numbered(request["lab"].get<std::string>()).sheet(lab::labs_device())
          : mystery.value().sheet();
  if (ask == "open") {
    return {{"student", sheet.student},
            {"stamp", sheet.stamp},
            {"sealed", mystery.value().sealed},
            {"questions", questions_json(sheet)}};
  }
  if (ask == "resume") {
    const std::string saved = request.at("text");
    return {{"answers", answers_to(sheet, saved)}, {"notes", notes_json(lab::notes_from(saved))}};
  }
  const lab::Answers answers = request.at("answers");
  const std::string text = std::string{formats::byte_order_mark} + lab::sheet_text(sheet, answers);
  // The page judges the very answers that the instructor will get.
  const lab::FilledSheet filled = lab::filled_sheet_from(text);
  if (ask == "check") return {{"feedback", feedback_json(feedback_on(filled, runner))}};
  const std::string name = sheet.lab.empty() ? lab::file_stem(sheet.student) : "lab" + sheet.lab;
  const std::string with_notes = text + lab::notes_text(notes_in(request));
  return {{"name", name + ".csv"},
          {"text", with_notes},
          {"too_long", with_notes.size() > lab::most_sheet_bytes},
          {"feedback", feedback_json(lab::check_for_sense(filled))}};
}

}  // namespace

std::string reply_to(const std::string& request) {
  json reply;
  try {
    reply = reply_json(json::parse(request));
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  return reply.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace texprobe::page
