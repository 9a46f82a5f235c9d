#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/text_table.hpp"

/// Small tables of words, such as rosters and answer sheets. Blanks belong to their cells, and `#`
/// is a letter like any other.
namespace texprobe::formats {

struct WordTable {
  std::vector<Row> rows;
  /// The comma, semicolon or tab that the most rows have.
  char separator = ',';
};

/// Whether a cell keeps one of the blanks in front of it, which tell "128, 256" from "128,256".
enum class Indent : bool { dropped, kept };

/// `bytes` may be in any encoding that `as_utf8` takes. Throws InputError if they pass a limit.
WordTable read_word_table(std::string_view bytes, Indent indent = Indent::dropped);

/// Whether a table has more than `most_bytes` beside its separators, blanks and quotes.
bool holds_more_than(std::string_view bytes, std::size_t most_bytes);

/// Some of a table's rows and columns, with new text in one column.
struct Excerpt {
  /// The columns that are copied.
  std::set<std::size_t> columns;
  std::size_t filled_column = 0;
  /// The filled column is new, and goes in front of the one that had its number.
  bool inserted = false;
  /// By the line on which a row starts, its text in the filled column; nothing to keep its own.
  std::map<std::size_t, std::optional<std::string>> rows;
};

/// That part of the table `saved`, with the same encoding, separator, quotes and line ends.
std::string excerpt_of(std::string_view saved, char separator, const Excerpt& excerpt);

}  // namespace texprobe::formats
