#include "footprint_limit.hpp"

#include <cmath>

#include "limits.hpp"
#include "table_numbers.hpp"
#include "texprobe/error.hpp"

namespace texprobe::formats {

FootprintLimit::FootprintLimit(std::string_view start) {
  TableReader table{start.substr(0, start.find_last_of("\r\n") + 1)};
  try {
    Row first;
    columns_ = read_curve_head(table, first);
    separator_ = table.separator();
    first_row_line_ = first.line;
  } catch (const InputError&) {
    // Unless its head is too long, the whole may still be a curve.
    table.check_head();
  }
}

void FootprintLimit::check(std::string_view piece) {
  if (!columns_) return;
  rest_ += piece;
  std::string_view text = rest_;
  for (;;) {
    const std::size_t left = text.size();
    const std::string_view line = take_line(text);
    if (text.empty()) {
      rest_.erase(0, rest_.size() - left);
      return;
    }
    if (++line_ >= first_row_line_ && line.find('#') == std::string_view::npos) count(line);
  }
}

void FootprintLimit::count(std::string_view line) {
  const std::string_view cell = cell_of(line, separator_, columns_->footprint);
  if (cell == last_cell_) return;
  last_cell_ = cell;
  if (const std::optional<double> amount = number_in(cell); amount > 0) {
    footprints_.insert(std::ceil(*amount * static_cast<double>(columns_->unit_bytes)));
    check_footprints(footprints_.size(), line_);
  }
}

}  // namespace texprobe::formats
