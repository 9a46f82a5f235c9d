#include "text_table.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>
#include <regex>
#include <utility>

#include "table_lines.hpp"

namespace texprobe::formats {
namespace {

/// A spreadsheet's errors also start with `#`, and a row that has one must not vanish.
bool is_comment(std::string_view line) {
  return line.starts_with('#') &&
         std::ranges::none_of(
             std::array{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"},
             [&](const char* error) { return line.starts_with(error); });
}

char separator_in(std::string_view line) {
  for (const char separator : {'\t', ';', ','})
    if (line.find(separator) != std::string_view::npos) return separator;
  return ' ';
}

bool has_odd_quotes(std::string_view line) {
  return line.find('"') != std::string_view::npos && std::ranges::count(line, '"') % 2 != 0;
}

/// Cuts the next row off `text`, and adds its lines to `count`. A quoted cell may hold a few line
/// breaks, but no separator after one: such lines are rows, and the quotes are strays or ditto
/// marks.
std::string_view take_row(std::string_view& text, std::size_t& count) {
  constexpr std::size_t most_breaks = 8;
  const std::string_view line = take_line(text);
  ++count;
  if (!has_odd_quotes(line) || line.starts_with('#') || line.ends_with('"')) return line;
  const std::size_t quote = line.rfind('"');
  if (quote != 0 && separator_in(line.substr(quote - 1, 1)) == ' ') return line;
  std::string_view rest = text;
  for (std::size_t breaks = 1; breaks <= most_breaks && !rest.empty(); ++breaks) {
    const std::string_view next = take_line(rest);
    if (separator_in(next.substr(0, next.find('"'))) != ' ') break;
    if (!has_odd_quotes(next)) continue;
    text = rest;
    count += breaks;
    return {line.begin(), next.end()};
  }
  return line;
}

bool is_row(std::string_view line) {
  const std::string_view content = content_of(line);
  return !content.empty() && !is_comment(content) && !is_fence(content);
}

void split(std::string_view line, char separator, std::vector<std::string>& cells,
           std::size_t most_cells = SIZE_MAX) {
  cells.clear();
  std::string cell;
  const auto end_cell = [&] {
    while (!cell.empty() && is_blank(cell.back())) cell.pop_back();
    if (separator != ' ' || !cell.empty()) cells.push_back(cell);
    cell.clear();
  };
  bool in_quotes = false;
  for (const char letter : line) {
    if (letter == '"') {
      in_quotes = !in_quotes;
    } else if (letter == separator && !in_quotes) {
      end_cell();
      if (cells.size() == most_cells) break;
    } else if (!cell.empty() || !is_blank(letter)) {
      if (letter != '\r') cell += letter == '\n' ? ' ' : letter;
    }
  }
  end_cell();
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

Row split_comment(const Row& comment, char separator) {
  Row row{comment.line, {}};
  split(comment.cells.front(), separator, row.cells);
  return row;
}

std::size_t width_of(std::string_view line, char separator) {
  std::vector<std::string> cells;
  split(line, separator, cells);
  return cells.size();
}

/// As in `4096 30,5`, and not in `4 096,30`, where the blank may part thousands.
bool has_blanks_and_decimal_commas(std::string_view line) {
  static const std::regex numbers{R"( *\d+(,\d+)?( +\d+(,\d+)?)+ *)"};
  static const std::regex thousands{R"((^|[ ,])\d{1,3} \d{3}($|[ ,]))"};
  const std::string text{line.substr(0, 200)};
  return std::regex_match(text, numbers) && !std::regex_search(text, thousands);
}

std::string_view last_row_of(std::string_view text) {
  std::string_view last_row;
  for (std::size_t lines = 0; !text.empty();)
    if (const std::string_view line = take_row(text, lines); is_row(line)) last_row = line;
  return last_row;
}

char separator_among_numbers(std::string_view text) {
  const std::string_view last_row = last_row_of(text);
  if (has_blanks_and_decimal_commas(last_row)) return ' ';
  char separator = separator_in(last_row);
  if (width_of(last_row, separator) > 1) return separator;
  // A file that was cut short may end in a lone number, which must not turn 1,2 into 1.2.
  while (separator == ' ' && !text.empty()) {
    const std::string_view line = take_line(text);
    if (!line.empty() && line.front() >= '0' && line.front() <= '9') separator = separator_in(line);
  }
  return separator;
}

}  // namespace

void check_lines(std::string_view text, std::size_t most_lines) {
  // Letters are counted, since converting to UTF-8 adds bytes that the file does not have.
  const auto starts_a_letter = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (number > most_lines)
      refuse_line(number, "a table may have " + std::to_string(most_lines) + " lines");
    if (const std::string_view line = take_line(text);
        line.size() > most_line_bytes &&
        std::cmp_greater(std::ranges::count_if(line, starts_a_letter), most_line_bytes))
      refuse_line(number, "it is longer than the limit of " + format_bytes(most_line_bytes));
  }
}

void refuse(const Row& row, const std::string& cause) { refuse_line(row.line, cause); }

std::string quote(std::string_view cell) { return "'" + std::string{cell.substr(0, 80)} + "'"; }

TableReader::TableReader(std::string_view text) : rest_{text}, bytes_{text.size()} {
  check_lines(text);
  for (std::string_view head = text; !head.empty() && !is_row(take_row(head, line_));) {
    bytes_above_row_ = bytes_ - head.size();
    check_head();
  }
  line_ = bytes_above_row_ = 0;
  separator_ = separator_among_numbers(text);
}

bool TableReader::next(Row& row, std::size_t most_cells) {
  constexpr std::size_t most_comments = 1000;
  // A comment matters only as a header, which is never this long.
  constexpr std::size_t most_comment_bytes = 64 * kib;
  comments_.clear();
  while (!rest_.empty()) {
    const std::size_t number = line_ + 1;
    bytes_above_row_ = bytes_ - rest_.size();
    const std::string_view line = take_row(rest_, line_);
    if (!is_row(line)) {
      if (comments_.size() == most_comments) comments_.pop_back();
      if (const std::string_view content = content_of(line); is_comment(content))
        comments_.push_back({number, {std::string{content.substr(1, most_comment_bytes)}}});
      continue;
    }
    row.line = number;
    split(line, separator_, row.cells, most_cells);
    if (row.cells.size() > most_narrow_cells) wide_cells_ += row.cells.size();
    if (wide_cells_ > most_wide_cells)
      refuse(row, "a table this wide may have " + std::to_string(most_wide_cells) +
                      " cells; keep fewer rows or columns");
    if (!row.cells.empty()) return true;
  }
  bytes_above_row_ = bytes_;
  return false;
}

void TableReader::check_head() const {
  if (bytes_above_row_ > most_head_bytes)
    refuse_line(line_, "the data must start within the first " + format_bytes(most_head_bytes));
}

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (std::string cell : cells) {
    std::ranges::replace_if(cell, [](unsigned char byte) { return byte < ' '; }, ' ');
    if (const std::size_t start = cell.find_first_not_of(' ');
        start != std::string::npos && start == cell.find_first_of("=+-@"))
      cell.insert(0, "'");
    if (cell.find_first_of(",;\"") != std::string::npos)
      cell = '"' + boost::algorithm::replace_all_copy(cell, "\"", "\"\"") + '"';
    row += cell + ",";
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

std::optional<Row> header_among(const std::vector<Row>& comments, std::size_t width,
                                bool (*is_header)(const Row&)) {
  for (const Row& comment : comments | std::views::reverse) {
    for (const char separator : {'\t', ';', ',', ' '}) {
      Row header = split_comment(comment, separator);
      if (separator == ' ') header = with_units_joined(std::move(header), width);
      if (header.cells.size() == width && is_header(header)) return header;
    }
  }
  return std::nullopt;
}

}  // namespace texprobe::formats
