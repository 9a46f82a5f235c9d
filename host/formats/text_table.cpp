#include "text_table.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>

#include "texprobe/detail/number.hpp"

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
  for (const char separator : {'\t', ';', ','}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

std::vector<std::string> cells_of(const std::string& line, char separator) {
  using Rules = boost::escaped_list_separator<char>;
  std::vector<std::string> cells;
  for (const std::string& token :
       boost::tokenizer<Rules>{line, Rules{"", std::string(1, separator), "\""}}) {
    std::string cell = boost::algorithm::trim_copy(token);
    if (separator != ' ' || !cell.empty()) cells.push_back(std::move(cell));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

using Lines = std::vector<std::pair<std::size_t, std::string_view>>;

char separator_among_numbers(const Lines& lines) {
  char separator = separator_in(lines.back().second);
  if (cells_of(std::string{lines.back().second}, separator).size() > 1) return separator;
  // A file that was cut short may end in a lone number, which must not turn 1,2 into 1.2.
  for (const auto& [number, line] : lines) {
    if (separator == ' ' && line.front() >= '0' && line.front() <= '9')
      separator = separator_in(line);
  }
  return separator;
}

char separator_among_words(const Lines& lines) {
  return std::ranges::max(std::array{'\t', ';', ','}, {}, [&](char separator) {
    return std::ranges::count_if(lines, [&](const auto& line) {
      return cells_of(std::string{line.second} + "x", separator).size() > 1;
    });
  });
}

}  // namespace

TextTable split_table(std::string_view text, Blanks blanks) {
  Lines lines;
  std::pair<std::size_t, std::string_view> comment;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    const std::size_t start = line.find_first_not_of(" \t,;\"");
    if (start == std::string_view::npos) continue;
    if (!is_comment(line.substr(start))) {
      lines.emplace_back(number, line);
    } else if (lines.empty()) {
      comment = {number, line.substr(start + 1)};
    }
  }
  TextTable table;
  if (lines.empty()) return table;
  table.separator =
      blanks == Blanks::join ? separator_among_words(lines) : separator_among_numbers(lines);
  for (const auto& [number, line] : lines) {
    std::vector<std::string> cells = cells_of(std::string{line}, table.separator);
    if (!cells.empty()) table.rows.push_back({number, std::move(cells)});
  }
  if (comment.first != 0)
    table.comment = Row{comment.first, cells_of(std::string{comment.second}, table.separator)};
  return table;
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

std::optional<double> number_in(std::string cell, char separator) {
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  return detail::read_number<double>(cell);
}

}  // namespace texprobe::formats
