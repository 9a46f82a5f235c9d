#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "texprobe/findings.hpp"

/// The pieces of terminal output.
namespace texprobe::report {

/// `text` with its control characters replaced, so that a file cannot steer the terminal.
std::string printable(std::string_view text);

/// `word` as a shell would take it back.
std::string shell_word(const std::string& word);

/// Rows of cells, the header first.
using Table = std::vector<std::vector<std::string>>;

/// The columns that have something below their header.
Table without_empty_columns(const Table& table);

/// Those columns as aligned lines.
std::string render(const Table& table);

/// "240.5 KiB" for bytes, "37%" for a share, "8x4x1" for a shape.
std::string value_text(const Value& value, std::string_view unit);

/// The value of one of an estimate's `given` or `details`, whose name may end in its unit.
std::string label_text(std::string_view name, const Value& value);

/// The value alone: ">= 64" for a lower bound, or the status if there is no value.
std::string brief(const Estimate& estimate);

/// The same, followed by its unit unless the value shows it.
std::string value_with_unit(const Estimate& estimate);

/// "240 KiB to 241 KiB"; nothing for an exact value or an open end.
std::string interval_text(const Estimate& estimate);

/// A row of marks whose length stands for `value`, where `most` is the longest.
std::string bar(double value, double most);

/// The position of `item` in `items`, where it is added if it is new.
std::size_t enlist(std::vector<std::string>& items, const std::string& item);

/// A line for each note, numbered from [1].
std::string footnotes(const std::vector<std::string>& notes);

/// `paragraph` as lines that fit a terminal.
std::string wrapped(std::string paragraph);

}  // namespace texprobe::report
