#include "hints.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "choices.hpp"
#include "lists.hpp"
#include "mystery.hpp"
#include "text_table.hpp"

namespace texprobe::lab {
namespace {

/// The least that any mystery cache has.
constexpr double least_line_bytes = 64;
constexpr double least_sector_bytes = 32;

std::vector<Feedback> check_mystery(const Answers& answers) {
  std::vector<Question> questions = Mystery{"", "", true}.sheet().questions;
  if (!answers.contains(walk_key)) questions.pop_back();
  questions.back().ask.resize(
      std::min(questions.back().ask.size(), questions.back().ask.find('.')));
  std::map<std::string, double> amounts;
  std::vector<Feedback> feedback;
  for (const Question& question : questions) {
    const std::string& key = question.key;
    feedback.push_back(fault_in(question, answers).value_or(Feedback{key, "readable", ""}));
    if (!feedback.back().passes()) continue;
    const double amount = amounts[key] = *amount_in(answers.at(key), question.unit);
    std::string doubt;
    if (key == "capacity" && amount < least_capacity_bytes) doubt = lacks_unit;
    if ((key == "line" && amount < least_line_bytes) ||
        (key == "sector" && amount < least_sector_bytes))
      doubt = in_texels;
    if ((key == "line" || key == "sector") && std::exp2(std::round(std::log2(amount))) != amount)
      doubt = "Lines and sectors are powers of two.";
    if (key == "sector" && amounts.contains("line") && amount > amounts["line"])
      doubt = "A sector is part of a line, or all of it.";
    if (key == "miss" && amounts.contains("hit") && amount <= amounts["hit"])
      doubt = "A miss takes longer than a hit.";
    if (!doubt.empty()) feedback.back() = {key, "wrong", doubt};
  }
  return feedback;
}

}  // namespace

std::optional<Feedback> fault_in(const Question& question, const Answers& answers) {
  const auto& [key, ask, unit] = question;
  const std::string answer = answer_to(answers, key);
  if (answer.empty() && answers.contains(stray_key))
    return Feedback{key, "unreadable",
                    "If " + formats::quote(answers.at(stray_key)) +
                        " answers this, put the answer in the cell after " + key + "."};
  if (answer.empty()) return Feedback{key, "blank", "Give " + ask + "."};
  if (unit.empty() ? choices_in(answer).has_value() : amount_in(answer, unit).has_value())
    return std::nullopt;
  if (unit.empty())
    return Feedback{key, "unreadable",
                    "Name one of these paths: " + joined(all_of<Path>(), name_of<Path>) + "."};
  return Feedback{
      key, "unreadable",
      "Give one number, in " + unit + (unit == "bytes" ? " or with a unit such as KiB." : ".")};
}

FilledSheet filled_sheet_from(std::string_view bytes) {
  const Answers owner = answers_from(bytes, std::vector<std::string>{"lab", "student"});
  FilledSheet sheet;
  if (const std::string number = answer_to(owner, "lab"); !number.empty())
    sheet.lab = lab_numbered(key_of(number));
  else if (answer_to(owner, "student").empty())
    throw InputError(
        "it has no row that names its lab or its student; start from `texprobe lab sheet N`");
  sheet.answers = answers_from(
      bytes, sheet.lab ? keys_of(*sheet.lab) : keys_of(Mystery{"", "", true}.sheet().questions));
  return sheet;
}

std::vector<Feedback> check_for_sense(const FilledSheet& sheet) {
  if (!sheet.lab) return check_mystery(sheet.answers);
  std::vector<Feedback> feedback;
  for (const LabQuestion& q : sheet.lab->questions) {
    const std::string& key = q.question.key;
    feedback.push_back(fault_in(q.question, sheet.answers).value_or(Feedback{key, "readable", ""}));
    if (feedback.back().passes() && q.question.unit.empty() &&
        choices_in(sheet.answers.at(key))->several())
      feedback.back() = {key, "wrong", name_only_one};
  }
  return feedback;
}

}  // namespace texprobe::lab
