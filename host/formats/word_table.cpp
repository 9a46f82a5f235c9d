#include "host/formats/word_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/formats/encoding.hpp"

namespace texprobe::formats {
namespace {

/// Titles are a few rows, so this many show the separator.
constexpr std::size_t sampled_rows = 1000;

char commonest_separator(std::string_view text) {
  return std::ranges::max({'\t', ';', ','}, {}, [&](char separator) {
    RowSplitter rows{text, separator, Cells::words};
    std::size_t split_rows = 0;
    Row row;
    for (std::size_t i = 0; i < sampled_rows && rows.next(row); ++i)
      split_rows += rows.saved_cells().size() > 1 ? 1U : 0U;
    return split_rows;
  });
}

WordTable table_in(std::string_view text, Indent indent) {
  check_lines(text, most_kept_lines);
  WordTable table{{}, commonest_separator(text)};
  RowSplitter rows{text, table.separator, Cells::words};
  std::size_t cells = 0;
  for (Row row; rows.next(row); table.rows.push_back(row)) {
    cells += row.cells.size();
    if (table.rows.size() == most_kept_rows || cells > most_kept_cells)
      refuse(row, fmt::format("a roster or a sheet may have {} filled rows, and {} cells in them",
                              most_kept_rows, most_kept_cells));
    for (std::size_t i = 0; indent == Indent::kept && i < row.cells.size(); ++i)
      if (!row.cells[i].empty() && is_blank(rows.saved_cells()[i].front()))
        row.cells[i].insert(0, 1, ' ');
  }
  return table;
}

/// The `saved_cells` of the row on `line`, as far as `excerpt` takes them.
std::string excerpt_row(const std::vector<std::string_view>& saved_cells, std::size_t line,
                        const Excerpt& excerpt, char separator) {
  const auto saved = [&](std::size_t column) {
    return std::string{column < saved_cells.size() ? saved_cells[column] : ""};
  };
  const std::optional<std::string>& text = excerpt.rows.at(line);
  std::string filled = text.value_or(saved(excerpt.filled_column));
  const bool all_quoted =
      std::ranges::all_of(saved_cells, [](std::string_view cell) { return cell.starts_with('"'); });
  if (text && (all_quoted || filled.find_first_of({separator, '"'}) != std::string::npos))
    filled = in_csv_quotes(filled);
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
  std::size_t held = 0;
  for (const char byte : bytes)
    if (!is_filler(byte) && !is_line_end(byte) && byte != 0 && ++held > most_bytes) return true;
  return false;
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
  RowSplitter rows{text, separator, Cells::words};
  for (Row row; rows.next(row);)
    if (excerpt.rows.contains(row.line))
      part.append(excerpt_row(rows.saved_cells(), row.line, excerpt, separator)).append(line_end);
  return is_utf16(saved) ? as_utf16(part, saved) : part;
}

}  // namespace texprobe::formats
