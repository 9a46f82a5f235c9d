#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>

#include "host/formats/curve_columns.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::formats {
namespace {

/// No table has this many rows above its data.
constexpr std::size_t most_titles = 10'000;

/// A program's closing words take fewer lines than this.
constexpr int most_remarks = 100;

/// No header's line is this long.
constexpr std::size_t most_header_letters = 4000;

bool is_short_for_cycles(const std::string& unit) {
  return std::ranges::any_of(std::array{"cycle", "cyc", "cy", "clk", "clks"},
                             [&](const char* one) { return boost::algorithm::iequals(unit, one); });
}

bool is_unit(std::string cell) {
  boost::algorithm::trim_if(cell, boost::algorithm::is_any_of("()[]"));
  boost::algorithm::to_lower(cell);
  return bytes_in_unit(cell) || cell.ends_with("b/s") || is_short_for_cycles(cell) ||
         std::ranges::count(std::array<std::string_view, 10>{"-", "%", "cycles", "clocks", "ps",
                                                             "ns", "us", "µs", "ms", "s"},
                            cell) > 0;
}

std::size_t tolerance_at(std::string_view cell) {
  return std::min({cell.find("±"), cell.find("+/-"), cell.find("+-")});
}

/// Leaves "30 ns" of "30 ± 2 ns" and of "30 ns ± 2%".
void drop_tolerance(std::string& cell) {
  const std::size_t start = tolerance_at(cell);
  if (start == std::string::npos) return;
  const std::size_t end = cell.find_last_of("0123456789%") + 1;
  if (end <= start) return;
  const std::string value = boost::algorithm::trim_copy(cell.substr(0, start));
  if (!is_numeric(value))
    cell = value;
  else if (cell.find_first_not_of("±+/- 0123456789.,e%", start) >= end)
    cell = value + cell.substr(end);
}

/// Whether `word` is the unit of `cell`, or a part of its tolerance, which a blank has split off.
bool goes_with(const std::string& cell, const std::string& word) {
  if (tolerance_at(word) == 0 || cell.ends_with("±") || cell.ends_with("+/-") ||
      cell.ends_with("+-"))
    return true;
  return !is_numeric(word) && word != "-" &&
         (is_numeric(cell) || tolerance_at(cell) != std::string::npos) && is_unit(word);
}

/// Splits `line` at blanks into `width` headings. It tries gaps of two blanks, then every blank,
/// and then the gap before a word such as "latency". If none fits, the line stays whole.
Row split_headings(const Row& line, std::size_t width) {
  const std::string text =
      boost::algorithm::trim_copy(line.cells.front().substr(0, most_header_letters));
  static const std::array<std::regex, 3> gaps{
      std::regex{R"(\s{2,})"}, std::regex{R"(\s+)"},
      std::regex{R"(\s+(?=(time|latency|cycles|clocks|ns)\b))", std::regex::icase}};
  Row header{line.line, {}};
  for (const std::regex& gap : gaps) {
    header.cells = {std::sregex_token_iterator{text.begin(), text.end(), gap, -1}, {}};
    for (std::string& cell : header.cells)
      boost::algorithm::trim_if(cell, boost::algorithm::is_any_of("\""));
    while (&gap == &gaps.back() && width == 2 && header.cells.size() > 2) {
      header.cells[1] += " " + header.cells[2];
      header.cells.erase(header.cells.begin() + 2);
    }
    header = with_units_joined(header, width);
    if (header.cells.size() == width) return header;
  }
  return {line.line, {text}};
}

bool has_heading(const Row& row, const std::string& name) {
  return !name.empty() && !is_numeric(row.cells.front()) &&
         std::ranges::any_of(row.cells, [&](const std::string& cell) {
           return boost::algorithm::iequals(cell, name);
         });
}

/// The line of the last header that names both columns, or 0. Titles above it may hold numbers.
std::size_t find_header(TableReader table, const std::string& column) {
  std::size_t line = 0;
  Row row;
  for (std::size_t count = 0; count < most_titles && next_row(table, row); ++count) {
    const std::size_t numbers = numbers_in(row);
    if (numbers == row.cells.size() || (numbers >= 2 && line != 0)) break;
    const bool units = line != 0 && std::ranges::all_of(row.cells, is_unit);
    if (has_heading(row, column) ||
        (numbers == 0 && row.cells.size() > 1 && !units && names_both_columns(row)))
      line = row.line;
  }
  return line;
}

}  // namespace

std::string without_bars(std::string_view text) {
  if (!text.starts_with('|') &&
      std::ranges::none_of(std::array{"\n|", "-|-", "- | -", "-+-"}, [&](const char* mark) {
        return text.substr(0, most_head_bytes).find(mark) != std::string_view::npos;
      }))
    return "";
  std::string plain;
  for (const char letter : text) {
    const bool opens_line = plain.empty() || plain.back() == '\n' || plain.back() == '\r';
    if (letter == '*' || letter == '`' || (opens_line && (letter == '|' || letter == ' ')))
      continue;
    plain += letter == '|' ? '\t' : letter;
  }
  return plain;
}

std::string take_remarks(std::string_view& text) {
  std::string remark;
  std::string_view rest = text;
  for (int lines = 0; lines < most_remarks && !rest.empty(); ++lines) {
    const std::size_t end = rest.find_last_not_of(" \t\r\n,;") + 1;
    const std::size_t start = rest.substr(0, end).find_last_of("\r\n") + 1;
    const std::string_view line = rest.substr(start, end - start);
    TableReader table{line.substr(0, most_head_bytes)};
    if (Row row; next_row(table, row)) {
      if (is_data(row, table.separator())) {
        text = rest;
        return remark;
      }
      remark = line;
    }
    rest = rest.substr(0, start);
  }
  return "";
}

std::string take_unit(std::string& cell) {
  drop_tolerance(cell);
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  if (end == cell.size() || !is_numeric(std::string_view{cell}.substr(0, end))) return "";
  const std::string unit =
      boost::algorithm::trim_copy(boost::algorithm::erase_all_copy(cell.substr(end), "\u00A0"));
  if (!is_unit(unit)) return "";
  cell.resize(end);
  return is_short_for_cycles(unit) ? "cycles" : unit;
}

bool is_missing(const std::string& cell) {
  if (cell.empty() || cell.front() == '#') return true;
  if (is_digit(cell.back())) return false;
  return std::ranges::any_of(std::array{"n/a", "na", "nan", "-nan", "null", "none", "-", "--", "?"},
                             [&](const char* one) { return boost::algorithm::iequals(cell, one); });
}

std::size_t numbers_in(const Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(row.cells, [](std::string cell) {
    take_unit(cell);
    return is_numeric(cell);
  }));
}

bool next_row(TableReader& table, Row& row) {
  const auto is_rule = [](const std::string& cell) {
    return cell.find_first_not_of("-=:+`") == std::string::npos;
  };
  const bool blanks = table.separator() == ' ';
  do {
    if (!table.next(row)) return false;
  } while (std::ranges::all_of(row.cells, is_rule) && row.cells.front().size() > 1);
  for (std::size_t i = 1; i < row.cells.size(); ++i) {
    // A comment may end a row.
    const std::size_t mark = row.cells[i] == "#" && blanks ? 0 : row.cells[i].find(" # ");
    if (mark == std::string::npos || !is_numeric(row.cells.front())) continue;
    row.cells[i].resize(mark);
    row.cells.resize(mark == 0 ? i : i + 1);
  }
  std::size_t kept = 1;
  for (std::size_t i = 1; blanks && i < row.cells.size(); ++i) {
    if (goes_with(row.cells[kept - 1], row.cells[i]))
      row.cells[kept - 1] += " " + row.cells[i];
    else
      std::swap(row.cells[kept++], row.cells[i]);
  }
  if (blanks) row.cells.resize(kept);
  return true;
}

bool is_data(const Row& row, char separator) {
  const std::size_t numbers = numbers_in(row);
  if (row.cells.front().starts_with("clock:")) return false;
  const bool starts_with_number = numbers_in({0, {row.cells.front()}}) == 1;
  if (separator == ' ')
    return numbers == row.cells.size() ||
           (starts_with_number &&
            std::all_of(row.cells.begin() + 1, row.cells.end(), is_missing)) ||
           (numbers >= 2 && (2 * numbers >= row.cells.size() ||
                             numbers_in({0, {row.cells[0], row.cells[1]}}) == 2));
  return numbers >= 2 || starts_with_number;
}

Row commented_header(const Row& comment, std::size_t width, const std::string& column) {
  TableReader table{comment.cells.front()};
  Row header;
  if (!table.next(header)) return {};
  header.line = comment.line;
  if (table.separator() == ' ') header = split_headings(comment, width);
  // A comment may also be prose, which has numbers or does not fit the columns.
  static const std::regex number{R"(\b\d+\b)"};
  const bool named =
      header.cells.size() == width && names_both_columns(header) &&
      !std::regex_search(comment.cells.front().substr(0, most_header_letters), number);
  return named || has_heading(header, column) ? header : Row{};
}

std::vector<Row> read_head(TableReader& table, Row& first, Row& header, const std::string& column) {
  const std::size_t header_line = find_header(table, column);
  std::vector<Row> titles;
  std::vector<Row> comments;
  Row units;
  std::string_view saved_header;
  for (std::size_t count = 0;; ++count) {
    const bool more = count < most_titles && next_row(table, first);
    if (!more) first = {};
    table.check_head();
    if (!more) throw InputError("it is neither a recording nor a table of numbers");
    append(titles, table.comments());
    if (!table.comments().empty()) comments = table.comments();
    if (first.line > header_line &&
        (is_data(first, table.separator()) ||
         (header_line != 0 && table.separator() != ' ' && numbers_in(first) > 0)))
      break;
    titles.push_back({first.line, {joined(first.cells, {}, " ")}});
    if (header.line != 0 && first.line != header_line &&
        std::ranges::all_of(first.cells, is_unit)) {
      units = first;
    } else if (header_line == 0 || first.line == header_line) {
      header = first;
      saved_header = table.saved_row();
    }
  }
  const std::size_t width = first.cells.size();
  if (header.line != 0 && table.separator() == ' ')
    header = split_headings({header.line, {std::string{saved_header}}}, width);
  if (units.line > header.line && table.separator() == ' ' && units.cells.size() != width)
    refuse(units, "blanks do not show which column each unit belongs to; put them in the headings");
  for (std::size_t i = 0;
       units.line > header.line && i < std::min(units.cells.size(), header.cells.size()); ++i)
    header.cells[i] += " " + units.cells[i];
  for (std::size_t i = comments.size(); header_line == 0 && i > 0; --i) {
    if (Row commented = commented_header(comments[i - 1], width, column); commented.line != 0) {
      header = std::move(commented);
      break;
    }
  }
  return titles;
}

}  // namespace texprobe::formats
