#include "word_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "encoding.hpp"
#include "table_lines.hpp"

namespace texprobe::formats {
namespace {

/// Titles are a few rows, so this many show the separator.
constexpr std::size_t sampled_rows = 1000;

/// A row as it was saved. Its cells point into the text, and keep their quotes and blanks.
struct SavedRow {
  std::size_t line = 0;
  std::vector<std::string_view> cells;
};

/// The length of the quoted cell that `rest` starts with, or 0 if it starts with none. A quote that
/// no cell's end closes is a stray, and one that ends its line is a ditto mark.
std::size_t quoted_length(std::string_view rest, char separator) {
  const std::size_t opening = rest.find_first_not_of(' ');
  if (opening >= rest.size() || rest[opening] != '"' || opening + 1 == rest.size() ||
      is_line_end(rest[opening + 1]))
    return 0;
  std::size_t closing = rest.find('"', opening + 1);
  while (closing != std::string_view::npos && rest.substr(closing).starts_with("\"\""))
    closing = rest.find('"', closing + 2);
  if (closing == std::string_view::npos) return 0;
  const std::size_t end = std::min(rest.find_first_not_of(' ', closing + 1), rest.size());
  return end == rest.size() || rest[end] == separator || is_line_end(rest[end]) ? end : 0;
}

/// Cuts the cells of the next row off `text`, and returns the line breaks within them.
std::size_t take_cells(std::string_view& text, char separator, SavedRow& row) {
  const auto ends_cell = [&](char letter) { return letter == separator || is_line_end(letter); };
  std::size_t breaks = 0;
  for (row.cells.clear();; text.remove_prefix(1)) {
    if (row.cells.size() == most_kept_columns)
      refuse_line(row.line, fmt::format("it has more than {} columns", most_kept_columns));
    const std::string_view quoted = text.substr(0, quoted_length(text, separator));
    if (quoted.size() > most_line_bytes)
      refuse_line(row.line, "a cell is longer than the limit of " + format_bytes(most_line_bytes));
    breaks += static_cast<std::size_t>(
        std::max(std::ranges::count(quoted, '\n'), std::ranges::count(quoted, '\r')));
    row.cells.emplace_back(text.begin(), std::find_if(quoted.end(), text.end(), ends_cell));
    text.remove_prefix(row.cells.back().size());
    if (!text.starts_with(separator)) return breaks;
  }
}

/// Gives `use` each row that holds something, up to `rows_left` of them.
void for_saved_rows(std::string_view text, char separator, std::size_t rows_left, auto use) {
  SavedRow row;
  for (std::size_t line = 1; !text.empty() && rows_left > 0; ++line) {
    const std::string_view content = content_of(text);
    if (content.empty() || is_line_end(content.front())) {
      text = content;
    } else if (!is_fence(content)) {
      row.line = line;
      line += take_cells(text, separator, row);
      use(row);
      --rows_left;
    }
    take_line(text);
  }
}

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string words_in(std::string_view saved) {
  saved = without_blanks(saved);
  const bool quoted = quoted_length(saved, '\n') == saved.size() && !saved.empty();
  const bool stray = !quoted && std::ranges::count(saved, '"') == 1;
  if (quoted) saved = saved.substr(1, saved.size() - 2);
  std::string cell;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    if (saved[i] == '\r' || (saved[i] == '"' && stray)) continue;
    cell += saved[i] == '\n' ? ' ' : saved[i];
    if (saved[i] == '"' && quoted) ++i;
  }
  return std::string{without_blanks(cell)};
}

char commonest_separator(std::string_view text) {
  const std::array separators{'\t', ';', ','};
  std::array<std::size_t, separators.size()> rows{};
  for (std::size_t i = 0; i < separators.size(); ++i)
    for_saved_rows(text, separators[i], sampled_rows,
                   [&](const SavedRow& row) { rows[i] += row.cells.size() > 1 ? 1U : 0U; });
  return separators[static_cast<std::size_t>(std::ranges::max_element(rows) - rows.begin())];
}

WordTable table_in(std::string_view text, Indent indent) {
  check_lines(text, most_kept_lines);
  WordTable table{{}, commonest_separator(text)};
  std::size_t cells = 0;
  std::size_t rows = 0;
  for_saved_rows(text, table.separator, SIZE_MAX, [&](SavedRow& saved) {
    const auto is_empty = [](std::string_view c) { return c.empty() || words_in(c).empty(); };
    while (!saved.cells.empty() && is_empty(saved.cells.back())) saved.cells.pop_back();
    cells += saved.cells.size();
    ++rows;
    if (rows > most_kept_rows || cells > most_kept_cells)
      refuse_line(saved.line,
                  fmt::format("a roster or a sheet may have {} filled rows, and {} cells in them",
                              most_kept_rows, most_kept_cells));
    if (saved.cells.empty()) return;
    Row& row = table.rows.emplace_back(Row{saved.line, {}});
    row.cells.resize(saved.cells.size());
    std::ranges::transform(saved.cells, row.cells.begin(), [&](std::string_view cell) {
      std::string words = words_in(cell);
      if (indent == Indent::kept && !words.empty() && is_blank(cell.front()))
        words.insert(0, 1, ' ');
      return words;
    });
  });
  return table;
}

std::string excerpt_row(const SavedRow& row, const Excerpt& excerpt, char separator) {
  const auto saved = [&](std::size_t column) {
    return std::string{column < row.cells.size() ? row.cells[column] : ""};
  };
  const std::optional<std::string>& text = excerpt.rows.at(row.line);
  std::string filled = text.value_or(saved(excerpt.filled_column));
  const bool all_quoted =
      std::ranges::all_of(row.cells, [](std::string_view cell) { return cell.starts_with('"'); });
  if (text && (all_quoted || filled.find_first_of({separator, '"'}) != std::string::npos))
    filled = '"' + boost::algorithm::replace_all_copy(filled, "\"", "\"\"") + '"';
  std::string before;
  std::string after;
  for (const std::size_t column : excerpt.columns) {
    if (column < excerpt.filled_column)
      before += saved(column) + separator;
    else if (column > excerpt.filled_column || excerpt.inserted)
      after += separator + saved(column);
  }
  return before + filled + after;
}

}  // namespace

bool holds_more_than(std::string_view bytes, std::size_t most_bytes) {
  // In UTF-16, every other byte of a separator is 0.
  const auto is_text = [](char byte) {
    return !is_filler(byte) && !is_line_end(byte) && byte != 0;
  };
  if (bytes.size() <= most_bytes) return false;
  std::size_t held = 0;
  for (const char byte : bytes) {
    if (is_text(byte)) ++held;
    if (held > most_bytes) break;
  }
  return held > most_bytes;
}

WordTable read_word_table(std::string_view bytes, Indent indent) {
  if (bytes.size() > most_kept_bytes || holds_more_than(bytes, most_kept_text_bytes))
    throw InputError(fmt::format(
        "it has {}, and a roster or a sheet may have {}, with {} of text in its cells; delete the "
        "rows and columns that are empty or not needed",
        format_bytes(bytes.size()), format_bytes(most_kept_bytes),
        format_bytes(most_kept_text_bytes)));
  return with_text(bytes, [&](std::string_view text) { return table_in(text, indent); });
}

std::string excerpt_of(std::string_view saved, char separator, const Excerpt& excerpt) {
  const std::string converted = is_utf16(saved) ? as_utf8(saved) : "";
  // Separators, quotes and digits are the same bytes in UTF-8 and in Windows-1252.
  std::string_view text = is_utf16(saved) ? converted : saved;
  std::string part{text.starts_with(byte_order_mark) ? byte_order_mark : ""};
  text.remove_prefix(part.size());
  std::string_view rest = text;
  const std::string_view first_line = take_line(rest);
  const std::string_view line_end{first_line.end(), rest.begin()};
  for_saved_rows(text, separator, SIZE_MAX, [&](const SavedRow& row) {
    if (excerpt.rows.contains(row.line))
      part.append(excerpt_row(row, excerpt, separator)).append(line_end);
  });
  return is_utf16(saved) ? as_utf16(part, saved) : part;
}

}  // namespace texprobe::formats
