#include "host/report/terminal/terminal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace texprobe::report {
namespace {

/// Longer lines of prose are hard to read, however wide the terminal.
constexpr std::size_t widest_prose = 100;

constexpr std::size_t gap = 2;
constexpr std::size_t widest_bar = 40;
constexpr std::size_t least_bar_width = 10;
constexpr std::string_view arrow = " <- ";

/// A cell up to this long is a number or a name, and stays on one line.
constexpr std::size_t longest_whole_cell = 18;

std::size_t longest_word(std::string_view text) {
  return std::ranges::max(split(text, " "), {}, &std::string::size).size();
}

std::size_t table_width(const std::vector<std::size_t>& widths) {
  return std::reduce(widths.begin(), widths.end(), gap * widths.size());
}

/// Each column's width. While the table exceeds `room`, the column that can best spare it narrows.
std::vector<std::size_t> widths_within(const Table& table, std::size_t room) {
  std::vector<std::size_t> widths(table.front().size());
  std::vector<std::size_t> least(widths.size());
  for (const std::vector<std::string>& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t size = std::min(row[i].size(), room - gap);
      const std::size_t whole = &row == table.data() || size > longest_whole_cell ? 0 : size;
      widths[i] = std::max(widths[i], size);
      least[i] = std::max({least[i], whole, std::min(longest_word(row[i]), room / 3)});
    }
  }
  while (table_width(widths) > room && widths != least) {
    std::size_t loosest = 0;
    for (std::size_t i = 1; i < widths.size(); ++i)
      if (widths[i] - least[i] > widths[loosest] - least[loosest]) loosest = i;
    --widths[loosest];
  }
  return widths;
}

bool tells_rows_apart(const Table& table, const std::vector<std::size_t>& columns) {
  std::set<std::string> seen;
  for (std::size_t row = 1; row < table.size(); ++row)
    seen.insert(joined(columns, [&](std::size_t i) { return table[row][i] + "\n"; }));
  return seen.size() + 1 == table.size();
}

/// The columns of each part of a table that is split to fit `room`. Every part repeats those of the
/// first `headings` that fit beside its own.
std::vector<std::vector<std::size_t>> parts_within(const std::vector<std::size_t>& widths,
                                                   std::size_t headings, std::size_t room) {
  std::vector<std::vector<std::size_t>> parts(1);
  std::size_t taken = 0;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (taken + gap + widths[i] > room && i > 0) {
      parts.emplace_back();
      taken = 0;
      for (std::size_t kept = 0; kept < std::min(headings, i); ++kept) {
        if (taken + widths[kept] + widths[i] + (2 * gap) > room) continue;
        parts.back().push_back(kept);
        taken += gap + widths[kept];
      }
    }
    parts.back().push_back(i);
    taken += gap + widths[i];
  }
  return parts;
}

}  // namespace

std::vector<std::string> wrapped(std::string_view text, std::size_t columns) {
  std::vector<std::string> lines;
  while (text.size() > columns) {
    std::size_t end = text.rfind(' ', columns);
    if (end == std::string_view::npos) {
      // The later bytes of a letter in UTF-8 start with the bits 10.
      for (end = columns; end > 1 && static_cast<unsigned char>(text[end]) >> 6U == 2;) --end;
    }
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', end)));
  }
  if (!text.empty()) lines.emplace_back(text.substr(0, text.find_last_not_of(' ') + 1));
  return lines;
}

void Terminal::say(std::string_view paragraph, const std::string& lead) {
  std::string start = lead;
  for (const std::string& line :
       wrapped(printable(paragraph), std::min(columns_, widest_prose) - lead.size())) {
    text_ += start + line + "\n";
    start.assign(lead.size(), ' ');
  }
}

void Terminal::one_line(std::string_view text) {
  std::string line = printable(text);
  if (line.size() > columns_)
    line = line.substr(0, line.find_last_of(" ,", columns_ - 4) + 1) + "...";
  text_ += line + "\n";
}

void Terminal::heading(std::string_view paragraph) {
  if (!text_.empty()) text_ += "\n";
  say(paragraph);
}

void Terminal::command(std::string_view line) {
  text_ += "  " + joined(wrapped(line, columns_ - 6), {}, " \\\n    ") + "\n";
}

void Terminal::table(const Table& whole, std::size_t headings, const std::vector<Bar>& bars) {
  Table table = without_empty_columns(whole);
  const std::size_t for_bars = bars.empty() ? 0 : least_bar_width;
  const bool fits_screen =
      table_width(widths_within(table, columns_ - for_bars)) + for_bars <= columns_;
  const std::size_t columns = fits_screen ? columns_ : table_columns_;
  const std::size_t room = columns - for_bars;
  std::vector<std::size_t> widths = widths_within(table, room);
  std::vector<std::vector<std::size_t>> parts = parts_within(widths, headings, room);
  const auto is_clear = [&](std::vector<std::size_t> part) {
    std::erase_if(part, [&](std::size_t i) { return i >= headings; });
    return tells_rows_apart(table, part);
  };
  if (!std::all_of(parts.begin() + 1, parts.end(), is_clear)) {
    for (std::size_t row = 0; row < table.size(); ++row)
      table[row].insert(table[row].begin(), row == 0 ? "row" : std::to_string(row));
    widths = widths_within(table, room);
    parts = parts_within(widths, 1, room);
  }
  for (const std::vector<std::size_t>& part : parts) {
    if (&part != parts.data()) text_ += "\n";
    block(table, widths, part, &part == &parts.back() ? bars : std::vector<Bar>{}, columns);
  }
}

void Terminal::block(const Table& table, const std::vector<std::size_t>& widths,
                     const std::vector<std::size_t>& shown, const std::vector<Bar>& bars,
                     std::size_t columns) {
  std::size_t spare = columns;
  for (const std::size_t i : shown) spare -= gap + widths[i];
  double longest = 0;
  std::size_t mark_width = 0;
  for (const Bar& bar : bars) {
    longest = std::max(longest, bar.length);
    if (!bar.mark.empty()) mark_width = std::max(mark_width, arrow.size() + bar.mark.size());
  }
  const bool marks_beside = spare >= least_bar_width + mark_width;
  const std::size_t taken = gap + (marks_beside ? mark_width : 0);
  const auto bar_width = static_cast<double>(std::min(widest_bar, spare - std::min(spare, taken)));
  for (std::size_t row = 0; row < table.size(); ++row) {
    std::vector<std::string> lines(1);
    std::size_t start = gap;
    for (const std::size_t i : shown) {
      const std::vector<std::string> parts = wrapped(printable(table[row][i]), widths[i]);
      lines.resize(std::max(lines.size(), parts.size()));
      for (std::size_t k = 0; k < parts.size(); ++k)
        lines[k] = fmt::format("{:<{}}{}", lines[k], start, parts[k]);
      start += gap + widths[i];
    }
    if (row > 0 && longest > 0) {
      const Bar& bar = bars[row - 1];
      const auto length =
          static_cast<std::size_t>(std::ceil(bar_width * (std::max(0.0, bar.length) / longest)));
      std::string marks(length, '#');
      if (marks_beside && !bar.mark.empty()) marks.append(arrow).append(bar.mark);
      if (!marks.empty()) lines[0] = fmt::format("{:<{}}{}", lines[0], start, marks);
    }
    for (const std::string& line : lines) text_ += line + "\n";
    if (row > 0 && !marks_beside && !bars.empty()) say(bars[row - 1].mark, "    ^ ");
  }
}

void Terminal::sheet(const Sheet& sheet) {
  heading(joined(std::array{sheet.name, sheet.title}, {}, ": "));
  if (!sheet.table.empty()) table(sheet.table, 2, sheet.bars);
  text_ += sheet.verbatim;
  for (std::size_t i = 0; i < sheet.reasons.size(); ++i)
    say(sheet.reasons[i], fmt::format("  [{}] ", i + 1));
}

}  // namespace texprobe::report
