#include "answer_sheet.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <regex>

#include "choices.hpp"
#include "encoding.hpp"
#include "word_table.hpp"

namespace texprobe::lab {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// The rows that say what a sheet is, and answer nothing.
constexpr std::array own_rows{"question", "lab", "student", "stamp", device_key};

/// No question has a longer name, however it is dressed.
constexpr std::size_t most_key_bytes = 60;

/// "texture_hit" for "Texture hit", "- **texture_hit**" or "2. texture-hit".
std::string row_key(const std::string& cell) {
  static const std::regex dress{R"(^[^a-z]+|[^a-z0-9]+$)"};
  static const std::regex gap{"[ -]+"};
  const std::string lower = boost::algorithm::to_lower_copy(cell.substr(0, most_key_bytes));
  return std::regex_replace(std::regex_replace(lower, dress, ""), gap, "_");
}

/// Whether `cell` is one of those under "what to give".
bool is_prompt(const std::string& cell) {
  return std::ranges::count(cell, ' ') >= 3 &&
         std::ranges::any_of(std::array{"the ", "a ", "your ", "leave "},
                             [&](const char* start) { return cell.starts_with(start); });
}

bool could_answer(const std::string& cell) {
  return !cell.empty() && !is_prompt(cell) &&
         (cell.find_first_of(decimal_digits) != std::string::npos || choices_in(cell));
}

/// The answer in `cells`, which follow the key.
std::string answer_in(std::span<const std::string> cells, char separator) {
  if (cells.empty()) return "";
  std::string answer = cells.front();
  // It may have been typed into a later column.
  if (const auto later = std::ranges::find_if(cells, could_answer);
      answer.empty() && later != cells.end())
    return *later;
  for (const std::string& cell : cells.subspan(1)) {
    if (answer.empty() || cell.empty() || is_prompt(cell)) break;
    const bool after_digit = decimal_digits.find(answer.back()) != std::string::npos;
    // Typed into a text editor, the comma of "49,152", "global, tex1d" or "model:ways=4,line=64"
    // parts two cells.
    const bool goes_on = decimal_digits.find(cell.front()) != std::string::npos ||
                         (answer.starts_with("model:") && cell.find('=') != std::string::npos) ||
                         (choices_in(answer) && choices_in(answer + "," + cell));
    if (separator == ',' && goes_on)
      answer += "," + cell;
    else if (after_digit && bytes_in_unit(cell))
      answer += " " + cell;
    else
      break;
  }
  return answer;
}

/// The key and the answer on `row`.
std::pair<std::string, std::string> entry_in(const formats::Row& row, char separator) {
  std::vector<std::string> cells = row.cells;
  cells.erase(cells.begin(),
              std::ranges::find_if(cells, [](const std::string& cell) { return !cell.empty(); }));
  if (const std::size_t mark = cells.front().find_first_of(":="); mark != std::string::npos) {
    const std::string rest = boost::algorithm::trim_copy(cells.front().substr(mark + 1));
    cells.front().erase(mark);
    if (!rest.empty()) cells.insert(cells.begin() + 1, rest);
  }
  return {row_key(cells.front()), answer_in(std::span{cells}.subspan(1), separator)};
}

}  // namespace

std::string sheet_text(const Sheet& sheet, const Answers& answers) {
  std::string text = formats::csv_row({"question", "answer", "what to give"});
  const auto add_fixed = [&](const char* key, const std::string& value) {
    if (!value.empty()) text += formats::csv_row({key, value, "leave this row as it is"});
  };
  add_fixed("lab", sheet.lab);
  add_fixed("student", sheet.student);
  if (sheet.student.empty())
    text += formats::csv_row(
        {"student", answer_to(answers, "student"), "your student ID - if you hand this in"});
  for (const Question& question : sheet.questions)
    text += formats::csv_row({question.key, answer_to(answers, question.key), question.ask});
  add_fixed("stamp", sheet.stamp);
  if (!sheet.lab.empty())
    text += formats::csv_row({device_key, sheet.device, "the device that you measured"});
  return text;
}

std::vector<std::string> keys_of(std::span<const Question> questions) {
  std::vector<std::string> keys;
  std::ranges::transform(questions, std::back_inserter(keys), &Question::key);
  return keys;
}

Answers answers_from(std::string_view bytes, std::span<const std::string> keys) {
  const formats::WordTable table = formats::read_word_table(bytes);
  const auto is_own = [](const std::string& key) { return std::ranges::count(own_rows, key) > 0; };
  Answers answers;
  std::string stray;
  for (const formats::Row& row : table.rows) {
    const auto [key, answer] = entry_in(row, table.separator);
    if (std::ranges::count(keys, key) == 0) {
      if (!key.empty() && !is_own(key) && could_answer(answer)) stray = key;
      continue;
    }
    std::string& kept = answers[key];
    if (!kept.empty() && !answer.empty() && kept != answer)
      formats::refuse(row, key + " has two different answers");
    if (kept.empty()) kept = answer;
  }
  const auto is_there = [&](const std::string& key) { return answers.contains(key); };
  const auto is_answered = [&](const std::string& key) { return !is_own(key) && is_there(key); };
  if (!stray.empty() && std::ranges::any_of(keys, is_answered) &&
      !std::ranges::all_of(keys, is_there))
    answers[stray_key] = stray;
  return answers;
}

}  // namespace texprobe::lab
