#include "answer_sheet.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <regex>
#include <set>
#include <utility>

#include "choices.hpp"
#include "encoding.hpp"
#include "handouts.hpp"
#include "lists.hpp"
#include "mystery.hpp"
#include "word_table.hpp"

namespace texprobe::lab {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// The rows that say what a sheet is, and answer nothing.
constexpr std::array own_rows{"question", "lab", "student", "stamp", device_key};

constexpr auto fixed_prompt = "leave this row as it is";
constexpr auto student_prompt = "your student ID - if you hand this in";
constexpr auto device_prompt = "the device that you measured";

/// What the sheets of earlier releases ask in other words.
constexpr std::array earlier_prompts{"a lone contiguous warp's wait for L2 in cycles",
                                     "the SM's cost with 16 contiguous warps",
                                     "the fastest path for the rotation",
                                     "the fastest path for the stencil",
                                     "the widest cheap spread along y on array2d",
                                     "the widest cheap spread along y on pitch2d",
                                     "the widest cheap spread from L1 with 32 warps",
                                     "the widest cheap spread from L2 with 32 warps"};

/// A report may start a line or two with a question's name. Every sheet has this many questions.
constexpr std::ptrdiff_t least_sheet_rows = 3;

/// No question has a longer name, however it is dressed.
constexpr std::size_t most_key_bytes = 60;

/// "texture_hit" for "Texture hit", "- **texture_hit**" or "2. texture-hit".
std::string row_key(const std::string& cell) {
  static const std::regex dress{R"(^[^a-z]+|[^a-z0-9]+$)"};
  static const std::regex gap{"[ -]+"};
  const std::string lower = boost::algorithm::to_lower_copy(cell.substr(0, most_key_bytes));
  return std::regex_replace(std::regex_replace(lower, dress, ""), gap, "_");
}

/// `text` with one 0 for each of its numbers.
std::string without_numbers(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c >= '1' && c <= '9'; }, '0');
  const auto in_number = [](char a, char b) { return a == '0' && b == '0'; };
  text.erase(std::ranges::unique(text, in_number).begin(), text.end());
  return text;
}

/// Whether `cell` is under "what to give" on some sheet, word for word.
bool is_printed(const std::string& cell) {
  static const std::set<std::string> prompts = [] {
    std::set<std::string> all{fixed_prompt, student_prompt, device_prompt};
    all.insert(earlier_prompts.begin(), earlier_prompts.end());
    for (const Question& question : mystery_questions()) all.insert(question.ask);
    for (const Lab& lab : all_labs())
      for (const LabQuestion& asked : lab.questions) all.insert(asked.question.ask);
    return all;
  }();
  static const std::string walk =
      without_numbers(Mystery{"", "", true}.sheet().questions.back().ask);
  const std::string text = boost::algorithm::trim_copy(cell);
  return prompts.contains(text) || without_numbers(text) == walk;
}

bool is_added(const std::string& cell) { return !cell.empty() && !is_printed(cell); }

/// Whether `cell` is worded as those under "what to give" are.
bool is_prompt(const std::string& cell) {
  const std::string text = boost::algorithm::trim_copy(cell);
  return std::ranges::count(text, ' ') >= 3 &&
         std::ranges::any_of(std::array{"the ", "a ", "your ", "leave "},
                             [&](const char* start) { return text.starts_with(start); });
}

bool could_answer(const std::string& cell) {
  return cell.find_first_of(decimal_digits) != std::string::npos || choices_in(cell);
}

/// Takes the answer out of `cells`, which follow the key. Typed into a text editor, the comma of
/// "49,152", "128, or 256" or "model:ways=4,line=64" parts it into several.
std::string take_answer(std::span<std::string> cells, char separator) {
  // It may have been typed into a later column.
  const auto first = std::ranges::find_if(cells, is_added);
  if (first == cells.end()) return "";
  cells = {first, cells.end()};
  const bool prompted = std::ranges::any_of(cells, is_printed);
  std::string answer = boost::algorithm::trim_copy(std::exchange(cells.front(), ""));
  for (std::string& cell : cells.subspan(1)) {
    if (!is_added(cell) || (!prompted && is_prompt(cell))) break;
    if (const std::string word = boost::algorithm::trim_copy(cell); bytes_in_unit(word))
      answer.append(" ").append(word);
    else if (prompted || could_answer(cell) || cell.find('=') != std::string::npos)
      answer.append(separator == ',' ? "," : "; ").append(cell);
    else
      break;
    cell.clear();
  }
  return answer;
}

struct Entry {
  std::string key;
  std::string answer;
  /// What else was added to its row.
  std::string rest;
};

std::string added_to(std::span<const std::string> cells) {
  return joined(cells, [](const std::string& c) {
    return is_added(c) ? boost::algorithm::trim_copy(c) : "";
  });
}

Entry entry_in(const formats::Row& row, char separator) {
  std::vector<std::string> cells = row.cells;
  cells.erase(cells.begin(),
              std::ranges::find_if(cells, [](const std::string& cell) { return !cell.empty(); }));
  if (const std::size_t mark = cells.front().find_first_of(":="); mark != std::string::npos) {
    const std::string rest = boost::algorithm::trim_copy(cells.front().substr(mark + 1));
    cells.front().erase(mark);
    if (!rest.empty()) cells.insert(cells.begin() + 1, rest);
  }
  const std::span<std::string> after_key = std::span{cells}.subspan(1);
  const std::string key = row_key(cells.front());
  // A name or a date may stand beside an ID.
  if (key == "student" && !after_key.empty() && is_added(after_key.front()))
    return {key, boost::algorithm::trim_copy(after_key.front()), ""};
  return {key, take_answer(after_key, separator), added_to(after_key)};
}

}  // namespace

std::string sheet_text(const Sheet& sheet, const Answers& answers) {
  std::string text = formats::csv_row({"question", "answer", "what to give"});
  const auto add_fixed = [&](const char* key, const std::string& value) {
    if (!value.empty()) text += formats::csv_row({key, value, fixed_prompt});
  };
  add_fixed("lab", sheet.lab);
  add_fixed("student", sheet.student);
  if (sheet.student.empty())
    text += formats::csv_row({"student", answer_to(answers, "student"), student_prompt});
  for (const Question& question : sheet.questions)
    text += formats::csv_row({question.key, answer_to(answers, question.key), question.ask});
  add_fixed("stamp", sheet.stamp);
  if (!sheet.lab.empty()) text += formats::csv_row({device_key, sheet.device, device_prompt});
  return text;
}

std::vector<std::string> keys_of(std::span<const Question> questions) {
  std::vector<std::string> keys;
  std::ranges::transform(questions, std::back_inserter(keys), &Question::key);
  return keys;
}

Answers answers_from(std::string_view bytes, std::span<const std::string> keys) {
  const formats::WordTable table = formats::read_word_table(bytes, formats::Indent::kept);
  const auto is_own = [](const std::string& key) { return std::ranges::count(own_rows, key) > 0; };
  Answers answers;
  std::string stray;
  for (const formats::Row& row : table.rows) {
    const auto [key, answer, rest] = entry_in(row, table.separator);
    const bool asked = std::ranges::count(keys, key) > 0;
    // Above the header are titles.
    if (key == "question") stray.clear();
    if (stray.empty() && !is_own(key)) stray = asked ? rest : added_to(row.cells);
    if (!asked) continue;
    std::string& kept = answers[key];
    if (!kept.empty() && !answer.empty() && kept != answer)
      formats::refuse(row, key + " has two different answers");
    if (kept.empty()) kept = answer;
  }
  const auto has_row = [&](const std::string& key) {
    return !is_own(key) && answers.contains(key);
  };
  const auto is_open = [&](const std::string& key) { return answer_to(answers, key).empty(); };
  if (!stray.empty() && std::ranges::any_of(keys, has_row) && std::ranges::any_of(keys, is_open))
    answers[stray_key] = stray;
  return answers;
}

bool resembles_sheet(std::string_view bytes, std::span<const std::string> keys) {
  const formats::WordTable table = formats::read_word_table(bytes);
  std::set<std::string> found;
  for (const formats::Row& row : table.rows) {
    const std::string text = joined(row.cells);
    if (text.find(fixed_prompt) != std::string::npos) return true;
    const std::string start = row_key(text);
    for (const std::string& key : keys)
      if (start.starts_with(key)) found.insert(key);
  }
  return std::ssize(found) >= least_sheet_rows;
}

}  // namespace texprobe::lab
