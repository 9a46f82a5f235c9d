#include "host/teaching/labs/notes.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <regex>

#include "host/formats/word_table.hpp"

namespace texprobe::lab {
namespace {

constexpr std::string_view note_prefix = "note_";

}  // namespace

std::string notes_text(const Notes& notes) {
  std::string text;
  for (const auto& [number, note] : notes) {
    const std::string key = std::string{note_prefix} + std::to_string(number);
    const std::string lines = boost::algorithm::trim_right_copy(note);
    for (std::string_view rest = lines; !rest.empty();)
      text += formats::csv_row({key, "> " + std::string{formats::take_line(rest)}});
  }
  return text;
}

bool is_note(const formats::Row& row) {
  static const std::regex key{std::string{note_prefix} + R"(\d{1,3})"};
  return std::regex_match(row.cells.front(), key);
}

Notes notes_from(std::string_view bytes) {
  const formats::WordTable table = formats::read_word_table(bytes, formats::Indent::kept);
  Notes notes;
  for (const formats::Row& row : table.rows) {
    if (!is_note(row)) continue;
    // Typed into a text editor, a line's commas part it into several cells.
    std::string line;
    for (std::size_t i = 1; i < row.cells.size(); ++i)
      line.append(i > 1 ? 1 : 0, table.separator).append(row.cells[i]);
    if (line.starts_with('>')) line.erase(0, line.starts_with("> ") ? 2 : 1);
    const auto [note, is_new] =
        notes.try_emplace(std::stoi(row.cells.front().substr(note_prefix.size())), line);
    if (!is_new) note->second += "\n" + line;
  }
  return notes;
}

}  // namespace texprobe::lab
