#include "host/formats/text_table.hpp"

#include <algorithm>
#include <array>
#include <regex>

namespace texprobe::formats {
namespace {

/// A spreadsheet's errors also start with `#`, and a row that starts with one must not vanish.
bool is_comment(std::string_view content) {
  return content.starts_with('#') &&
         std::ranges::none_of(
             std::array{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"},
             [&](const char* error) { return content.starts_with(error); });
}

char separator_in(std::string_view line) {
  for (const char separator : {'\t', ';', ','})
    if (line.find(separator) != std::string_view::npos) return separator;
  return ' ';
}

/// As in `4096 30,5`, and not in `4 096,30`, where the blank may separate thousands.
bool has_blanks_and_decimal_commas(std::string_view line) {
  static const std::regex numbers{R"( *\d+(,\d+)?( +\d+(,\d+)?)+ *)"};
  static const std::regex thousands{R"((^|[ ,])\d{1,3} \d{3}($|[ ,]))"};
  const std::string text{line.substr(0, 200)};
  return std::regex_match(text, numbers) && !std::regex_search(text, thousands);
}

/// The last line that has a digit and is no comment; failing that, the first with any content.
std::string_view last_row_of(std::string_view text) {
  std::string_view last_row;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string_view content = content_of(line);
    if (!content.empty() && !is_comment(content) &&
        (last_row.empty() || std::ranges::any_of(content, is_digit)))
      last_row = line;
  }
  return last_row;
}

char separator_among_numbers(std::string_view text) {
  check_lines(text);
  const std::string_view last_row = last_row_of(text);
  if (has_blanks_and_decimal_commas(last_row)) return ' ';
  char separator = separator_in(last_row);
  if (Row row; RowSplitter{last_row, separator, Cells::numbers}.next(row) && row.cells.size() > 1)
    return separator;
  // A file that was cut short may end in a lone number, which must not turn 1,2 into 1.2.
  while (separator == ' ' && !text.empty()) {
    std::string_view line = take_line(text);
    if (line.starts_with('"')) line.remove_prefix(1);
    if (!line.empty() && is_digit(line.front())) separator = separator_in(line);
  }
  return separator;
}

}  // namespace

void refuse(const Row& row, const std::string& cause) { refuse_line(row.line, cause); }

std::string quote(std::string_view cell) { return "'" + std::string{cell.substr(0, 80)} + "'"; }

TableReader::TableReader(std::string_view text)
    : text_{text}, rows_{text, separator_among_numbers(text), Cells::numbers} {}

bool TableReader::next(Row& row) {
  constexpr std::size_t most_comments = 1000;
  // A comment matters only as a header, which is never this long.
  constexpr std::size_t most_comment_bytes = 64 * kib;
  const bool is_first = rows_.saved_row().empty();
  comments_.clear();
  for (;;) {
    const bool found = rows_.next(row);
    if (is_first) check_head();
    if (!found) return false;
    const std::string_view content = content_of(rows_.saved_row());
    if (!is_comment(content)) break;
    if (comments_.size() == most_comments) comments_.pop_back();
    comments_.push_back({row.line, {std::string{content.substr(1, most_comment_bytes)}}});
  }
  if (separator() == ' ') std::erase(row.cells, "");
  if (row.cells.size() > most_narrow_cells) wide_cells_ += row.cells.size();
  if (wide_cells_ > most_wide_cells)
    refuse(row, "a table this wide may have " + std::to_string(most_wide_cells) +
                    " cells; keep fewer rows or columns");
  return true;
}

void TableReader::check_head() const {
  if (std::cmp_greater(rows_.saved_row().data() - text_.data(), most_head_bytes))
    refuse_line(1 + line_breaks_in(text_.substr(0, most_head_bytes)),
                "the data must start within the first " + format_bytes(most_head_bytes));
}

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (std::string cell : cells) {
    std::ranges::replace_if(cell, [](unsigned char byte) { return byte < ' '; }, ' ');
    if (const std::size_t start = cell.find_first_not_of(' ');
        start != std::string::npos && start == cell.find_first_of("=+-@"))
      cell.insert(0, "'");
    row += (cell.find_first_of(",;\"") == std::string::npos ? cell : in_csv_quotes(cell)) + ",";
  }
  row.back() = '\n';
  return row;
}

Row with_units_joined(Row words, std::size_t width) {
  for (const bool bare : {false, true}) {
    std::vector<std::string> cells;
    std::size_t spare = words.cells.size() - std::min(words.cells.size(), width);
    for (const std::string& word : words.cells) {
      const bool unit = bare ? bytes_in_unit(word) || word == "cycles" || word == "ns"
                             : word.starts_with('(') || word.starts_with('[');
      if (unit && spare > 0 && !cells.empty()) {
        cells.back() += " " + word;
        --spare;
      } else {
        cells.push_back(word);
      }
    }
    words.cells = std::move(cells);
  }
  return words;
}

}  // namespace texprobe::formats
