#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "texprobe/units.hpp"

namespace texprobe::report {

std::string printable(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    // In UTF-8, the control characters from 0x80 to 0x9F follow the byte 0xC2.
    const bool wide_control = byte >= 0x80 && byte < 0xA0 && safe.ends_with('\xC2');
    if (wide_control) safe.pop_back();
    safe += byte < ' ' || byte == 0x7F || wide_control ? '?' : letter;
  }
  return safe;
}

std::string shell_word(const std::string& word) {
  const bool plain =
      !word.empty() && word.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#~!") == std::string::npos;
  return plain ? word : "'" + boost::algorithm::replace_all_copy(word, "'", R"('\'')") + "'";
}

Table without_empty_columns(const Table& table) {
  Table kept(table.size());
  for (std::size_t i = 0; i < table.front().size(); ++i) {
    const auto filled = [&](const auto& row) { return i < row.size() && !row[i].empty(); };
    if (std::none_of(table.begin() + 1, table.end(), filled)) continue;
    for (std::size_t row = 0; row < table.size(); ++row)
      kept[row].push_back(filled(table[row]) ? table[row][i] : "");
  }
  return kept;
}

std::string render(const Table& table) {
  const Table shown = without_empty_columns(table);
  std::vector<std::size_t> widths(shown.front().size());
  for (const std::vector<std::string>& row : shown) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const std::vector<std::string>& row : shown) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("  {:<{}}", row[i], widths[i]);
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }
  return text;
}

std::string value_text(const Value& value, std::string_view unit) {
  if (const auto* shape = std::get_if<Coord>(&value)) return format_shape(*shape);
  if (const auto* name = std::get_if<std::string>(&value)) return *name;
  const double* const number = std::get_if<double>(&value);
  if (number == nullptr) return "";
  if (unit == "bytes") return format_bytes(static_cast<std::uint64_t>(*number));
  return unit == "share" ? fmt::format("{:.3g}%", 100 * *number) : fmt::format("{}", *number);
}

std::string label_text(std::string_view name, const Value& value) {
  return value_text(value, name.substr(name.rfind('_') + 1));
}

std::string brief(const Estimate& estimate) {
  if (estimate.status == Status::undetermined || estimate.status == Status::disturbed)
    return name_of(estimate.status);
  return (estimate.status == Status::lower_bound ? ">= " : "") +
         value_text(estimate.value, estimate.unit);
}

std::string value_with_unit(const Estimate& estimate) {
  const bool implied =
      estimate.unit == "bytes" || estimate.unit == "share" || estimate.unit == "ways";
  const bool named = estimate.low != Value{} && !implied;
  return brief(estimate) + (named ? " " + estimate.unit : "");
}

std::string bar(double value, double most) {
  constexpr double bar_width = 40;
  std::string marks(
      static_cast<std::size_t>(most > 0 ? std::ceil(bar_width * std::max(0.0, value) / most) : 0),
      '#');
  return marks;
}

std::size_t enlist(std::vector<std::string>& items, const std::string& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
  return static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
}

std::string interval_text(const Estimate& estimate) {
  if (estimate.low == estimate.high || estimate.high == Value{}) return "";
  return value_text(estimate.low, estimate.unit) + " to " +
         value_text(estimate.high, estimate.unit);
}

std::string footnotes(const std::vector<std::string>& notes) {
  std::string text;
  for (std::size_t i = 0; i < notes.size(); ++i)
    text += fmt::format("  [{}] {}\n", i + 1, printable(notes[i]));
  return text;
}

std::string wrapped(std::string paragraph) {
  constexpr std::size_t columns = 100;
  for (std::size_t start = 0; paragraph.size() - start > columns;) {
    const std::size_t gap = paragraph.rfind(' ', start + columns);
    if (gap == std::string::npos || gap < start) break;
    paragraph[gap] = '\n';
    start = gap + 1;
  }
  return paragraph + "\n";
}

}  // namespace texprobe::report
