#include "host/formats/text_table.hpp"

#include <algorithm>

namespace texprobe::formats {
namespace {

/// Whether `cell`, a number with a mark at `mark`, could be a whole number with its thousands
/// separated.
bool could_be_grouped(std::string_view cell, std::size_t mark) {
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell.front() != '0' &&
         std::ranges::count_if(cell, is_digit) + 1 == std::ssize(cell);
}

/// Digits with marks, apostrophes or any kind of space between them, as in 1,048,576 or 1 024,5.
bool has_groups(std::string_view cell) {
  return cell.size() > 4 && is_digit(cell.front()) && is_digit(cell.back()) &&
         cell.find_first_not_of("0123456789.,' \u00A0\u202F\u2019") == std::string_view::npos;
}

}  // namespace

std::optional<double> number_in(std::string_view cell) {
  if (cell.size() > 1 && cell.front() == '+' && is_digit(cell[1])) cell.remove_prefix(1);
  if (const auto number = detail::read_number<double>(cell)) return number;
  std::string with_point{cell};
  std::ranges::replace(with_point, ',', '.');
  return detail::read_number<double>(with_point);
}

bool is_numeric(std::string_view cell) {
  // A date such as 25.12.2030 has groups too, but not of three.
  const std::size_t digits = cell.size() - 1 - cell.find_last_not_of("0123456789");
  return number_in(cell) || (has_groups(cell) && digits <= 3);
}

double TableNumbers::read(const Row& row, std::size_t column) {
  const auto place = [&] { return "column " + std::to_string(column + 1); };
  if (column >= row.cells.size() || row.cells[column].empty()) refuse(row, place() + " is missing");
  const std::string& cell = row.cells[column];
  const std::optional<double> number = number_in(cell);
  if (!number)
    refuse(row, quote(cell) + " in " + place() +
                    (has_groups(cell) ? " has a thousands separator; save the numbers without it"
                                      : " is not a number"));
  Column& seen = columns_[column];
  const auto mark = static_cast<std::size_t>(
      std::ranges::find_if(cell, [](char letter) { return letter == '.' || letter == ','; }) -
      cell.begin());
  if (mark == cell.size()) {
    seen.has_ungrouped = seen.has_ungrouped || *number >= 1000;
    if (*number < 1000) seen.most_small = std::max(seen.most_small, *number);
  } else if (const std::size_t comma = cell[mark] == ',' ? 1 : 0; !could_be_grouped(cell, mark)) {
    is_decimal_[comma] = true;
  } else {
    if (!seen.doubtful[comma]) seen.doubtful[comma] = Row{row.line, {cell}};
    seen.least_doubtful = std::min(seen.least_doubtful, *number);
  }
  return *number;
}

void TableNumbers::check_marks() const {
  for (const auto& [index, column] : columns_) {
    for (const std::size_t comma : {0U, 1U}) {
      if (!column.doubtful[comma] || is_decimal_[comma]) continue;
      const bool quoted = comma == 1 && separator_ == ',';
      // As decimals, 1.024 would be far below 768. 33.125 beside 33 gives no such cause for doubt.
      const bool goes_on_from_small = column.most_small >= 2 * column.least_doubtful;
      if (quoted || (!column.has_ungrouped && (is_decimal_[1 - comma] || goes_on_from_small))) {
        const Row& row = *column.doubtful[comma];
        refuse(row,
               quote(row.cells.front()) + " in column " + std::to_string(index + 1) +
                   " may have a thousands separator or a decimal mark; save the numbers without "
                   "separators, or with another number of decimals");
      }
    }
  }
}

}  // namespace texprobe::formats
