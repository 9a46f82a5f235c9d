#include "host/teaching/labs/answer_sheet.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <regex>
#include <set>
#include <utility>

#include "host/formats/encoding.hpp"
#include "host/formats/word_table.hpp"
#include "host/teaching/labs/choices.hpp"
#include "host/teaching/labs/handouts.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "host/teaching/labs/notes.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

constexpr std::array identifying_rows{"lab", "student", "stamp", device_key};

constexpr auto fixed_prompt = "leave this row as it is";
constexpr auto student_prompt = "your student ID - if you hand this in";
constexpr auto device_prompt = "the device that you measured";

/// Prompts that sheets of earlier releases have, and today's do not.
constexpr std::array earlier_prompts{"a lone contiguous warp's wait for L2 in cycles",
                                     "the SM's cost with 16 contiguous warps",
                                     "the bytes that are evicted together",
                                     "the bytes that one miss brings in",
                                     "the fastest path for the rotation",
                                     "the fastest path for the stencil",
                                     "the widest cheap spread along y on array2d",
                                     "the widest cheap spread along y on pitch2d",
                                     "the widest cheap spread from L1 with 32 warps",
                                     "the widest cheap spread from L2 with 32 warps"};

/// Every sheet has at least this many questions. A report may start a line or two with their keys.
constexpr std::ptrdiff_t least_sheet_rows = 3;

/// No key is longer, even with a bullet or emphasis around it.
constexpr std::size_t most_key_bytes = 60;

/// "texture_hit" for "Texture hit", "- **texture_hit**" or "2. texture-hit".
std::string row_key(const std::string& cell) {
  static const std::regex markup{R"(^[^a-z]+|[^a-z0-9]+$)"};
  static const std::regex gap{"[ -]+"};
  const std::string lower = boost::algorithm::to_lower_copy(cell.substr(0, most_key_bytes));
  return std::regex_replace(std::regex_replace(lower, markup, ""), gap, "_");
}

/// `text` with a 0 for each of its numbers, since each student's walk has other numbers.
std::string without_numbers(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c >= '1' && c <= '9'; }, '0');
  const auto in_number = [](char a, char b) { return a == '0' && b == '0'; };
  text.erase(std::ranges::unique(text, in_number).begin(), text.end());
  return text;
}

/// Whether `cell` is one of the prompts under "what to give", word for word.
bool is_printed(const std::string& cell) {
  static const std::set<std::string> prompts = [] {
    std::set<std::string> all{fixed_prompt, student_prompt, device_prompt};
    all.insert(earlier_prompts.begin(), earlier_prompts.end());
    for (const Question& question : mystery_questions()) all.insert(question.ask);
    for (const Lab& lab : all_labs())
      for (const Question& question : lab.sheet().questions) all.insert(question.ask);
    return all;
  }();
  static const std::string walk =
      without_numbers(Mystery{"", "", true}.sheet().questions.back().ask);
  const std::string text = boost::algorithm::trim_copy(cell);
  return prompts.contains(text) || without_numbers(text) == walk;
}

/// Whether the student typed `cell`.
bool is_added(const std::string& cell) { return !cell.empty() && !is_printed(cell); }

/// Whether `cell` is worded like a prompt, as one that the student has edited still is.
bool resembles_prompt(const std::string& cell) {
  const std::string text = boost::algorithm::trim_copy(cell);
  return std::ranges::count(text, ' ') >= 3 &&
         std::ranges::any_of(std::array{"the ", "a ", "your ", "leave "},
                             [&](const char* start) { return text.starts_with(start); });
}

bool could_answer(const std::string& cell) {
  return cell.find_first_of("0123456789") != std::string::npos || choices_in(cell);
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
    if (!is_added(cell) || (!prompted && resembles_prompt(cell))) break;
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

std::string added_to(std::span<const std::string> cells) {
  return joined(cells, [](const std::string& c) {
    return is_added(c) ? boost::algorithm::trim_copy(c) : "";
  });
}

struct SheetRow {
  std::string key;
  std::string answer;
  /// Whatever else the student typed into the row.
  std::string rest;
};

SheetRow sheet_row_of(const formats::Row& row, char separator) {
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

bool says_nothing(const std::string& text) {
  static const std::regex telling{
      // A digit of any script, a formula, or what a spreadsheet has made of one.
      R"([^-a-z .,:;?!'"/()_*]|)"
      // A number in words.
      R"(\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|never)\b|)"
      R"(teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|)"
      // An answer by way of another.
      R"(\b(?:same|equal|ditto|half|twice|double|see|above|below|line|sector)|)"
      // A part of a path's name.
      R"(glob|ldg|load|tex|pitch|arr|layer|surf|filter)"};
  return !std::regex_search(
      boost::algorithm::to_lower_copy(boost::algorithm::replace_all_copy(text, "’", "'")), telling);
}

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

Answers answers_from(std::string_view bytes, std::span<const Question> questions) {
  const formats::WordTable table = formats::read_word_table(bytes, formats::Indent::kept);
  Answers answers;
  std::string stray;
  for (const formats::Row& row : table.rows) {
    if (is_note(row)) continue;
    const auto [key, answer, rest] = sheet_row_of(row, table.separator);
    const bool asked = std::ranges::count(questions, key, &Question::key) > 0;
    const bool identifying = std::ranges::count(identifying_rows, key) > 0;
    if (says_nothing(stray) && !identifying) stray = asked ? rest : added_to(row.cells);
    // The header and any titles above it are no answers.
    if (key == "question") stray.clear();
    if (!asked && !identifying) continue;
    std::string& kept = answers[key];
    if (!kept.empty() && !answer.empty() && kept != answer)
      formats::refuse(row, key + " has two different answers");
    if (kept.empty()) kept = answer;
  }
  const auto has_row = [&](const Question& q) { return answers.contains(q.key); };
  const auto is_open = [&](const Question& q) { return answer_to(answers, q.key).empty(); };
  if (!says_nothing(stray) && std::ranges::any_of(questions, has_row) &&
      std::ranges::any_of(questions, is_open))
    answers[stray_key] = stray;
  return answers;
}

bool resembles_sheet(std::string_view bytes, std::span<const Question> questions) {
  std::set<std::string> found;
  for (const formats::Row& row : formats::read_word_table(bytes).rows) {
    const std::string text = joined(row.cells);
    if (text.find(fixed_prompt) != std::string::npos) return true;
    const std::string start = row_key(text);
    for (const Question& question : questions)
      if (start.starts_with(question.key)) found.insert(question.key);
  }
  return std::ssize(found) >= least_sheet_rows;
}

}  // namespace texprobe::lab
