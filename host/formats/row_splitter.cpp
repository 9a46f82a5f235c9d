#include "host/formats/row_splitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

namespace texprobe::formats {
namespace {

/// A heading or a note in a table of numbers has at most this many line breaks.
constexpr std::size_t most_breaks_among_numbers = 8;

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The length of the quoted cell that `text` starts with, or 0 if it starts with none. A quote that
/// is not closed at the end of a cell is a stray, and a quote that ends its line is a ditto mark.
std::size_t quoted_length(std::string_view text, char separator) {
  const std::size_t opening = text.find_first_not_of(' ');
  if (opening >= text.size() || text[opening] != '"' || opening + 1 == text.size() ||
      is_line_end(text[opening + 1]))
    return 0;
  std::size_t closing = text.find('"', opening + 1);
  while (closing != std::string_view::npos && text.substr(closing).starts_with("\"\""))
    closing = text.find('"', closing + 2);
  if (closing == std::string_view::npos) return 0;
  std::size_t end = closing + 1;
  if (separator != ' ') end = std::min(text.find_first_not_of(' ', end), text.size());
  return end == text.size() || text[end] == separator || is_line_end(text[end]) ? end : 0;
}

std::string text_in(std::string_view saved_cell, Cells kind) {
  std::string cell{without_blanks(saved_cell)};
  const auto quotes = std::ranges::count(cell, '"');
  if (quotes == 0) return cell;
  if (quotes == 1 || kind == Cells::numbers)
    std::erase(cell, '"');
  else if (quoted_length(cell, '\n') == cell.size())
    cell = boost::algorithm::replace_all_copy(cell.substr(1, cell.size() - 2), "\"\"", "\"");
  std::erase(cell, '\r');
  std::ranges::replace(cell, '\n', ' ');
  return std::string{without_blanks(cell)};
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line{text.begin(),
                              std::ranges::find_if(text, [](char c) { return is_line_end(c); })};
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

std::size_t line_breaks_in(std::string_view text) {
  return static_cast<std::size_t>(
      std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')));
}

void check_lines(std::string_view text, std::size_t most_lines) {
  // Letters are counted, since converting to UTF-8 adds bytes that the file does not have.
  const auto starts_a_letter = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (number > most_lines)
      refuse_line(number, fmt::format("a table may have {} lines", most_lines));
    if (const std::string_view line = take_line(text);
        line.size() > most_line_bytes &&
        std::cmp_greater(std::ranges::count_if(line, starts_a_letter), most_line_bytes))
      refuse_line(number, "it is longer than the limit of " + format_bytes(most_line_bytes));
  }
}

std::string_view content_of(std::string_view text) {
  while (!text.empty() && is_filler(text.front())) text.remove_prefix(1);
  return text.starts_with("```") || text.starts_with("~~~") ? "" : take_line(text);
}

/// The next cell if it is quoted, and otherwise an empty view of its start.
std::string_view RowSplitter::quoted_cell() const {
  const std::string_view quoted = rest_.substr(0, quoted_length(rest_, separator_));
  if (kind_ == Cells::words || quoted.empty()) return quoted;
  const bool holds_rows =
      quoted.find(separator_, quoted.find_first_of("\r\n")) != std::string_view::npos ||
      line_breaks_in(quoted) > most_breaks_among_numbers;
  return holds_rows ? quoted.substr(0, 0) : quoted;
}

void RowSplitter::take_cells(Row& row) {
  const auto ends_cell = [&](char letter) { return letter == separator_ || is_line_end(letter); };
  const std::size_t most_columns = kind_ == Cells::words ? most_kept_columns : most_wide_cells;
  const std::string_view start = rest_;
  row.line = line_;
  for (saved_cells_.clear();; rest_.remove_prefix(1)) {
    while (separator_ == ' ' && (rest_.starts_with(' ') || rest_.starts_with('\t')))
      rest_.remove_prefix(1);
    if (saved_cells_.size() == most_columns)
      refuse_line(row.line, fmt::format("it has more than {} columns", most_columns));
    const std::string_view quoted = quoted_cell();
    if (quoted.size() > most_line_bytes)
      refuse_line(row.line, "a cell is longer than the limit of " + format_bytes(most_line_bytes));
    line_ += line_breaks_in(quoted);
    saved_cells_.emplace_back(rest_.begin(), std::find_if(quoted.end(), rest_.end(), ends_cell));
    rest_.remove_prefix(saved_cells_.back().size());
    if (!rest_.starts_with(separator_)) break;
  }
  saved_row_ = {start.begin(), rest_.begin()};
  // A spreadsheet may save thousands of empty cells in each row, and they get no memory.
  auto end = saved_cells_.end();
  while (end != saved_cells_.begin() && (end[-1].empty() || text_in(end[-1], kind_).empty())) --end;
  row.cells.resize(static_cast<std::size_t>(end - saved_cells_.begin()));
  std::transform(saved_cells_.begin(), end, row.cells.begin(),
                 [&](std::string_view cell) { return text_in(cell, kind_); });
}

bool RowSplitter::next(Row& row) {
  while (!rest_.empty()) {
    const bool has_content = !content_of(rest_).empty();
    if (has_content) take_cells(row);
    take_line(rest_);
    ++line_;
    if (has_content && !row.cells.empty()) return true;
  }
  saved_row_ = rest_;
  return false;
}

std::string in_csv_quotes(const std::string& cell) {
  return '"' + boost::algorithm::replace_all_copy(cell, "\"", "\"\"") + '"';
}

}  // namespace texprobe::formats
