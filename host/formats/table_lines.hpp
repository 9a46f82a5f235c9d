#pragma once

#include <algorithm>
#include <string_view>

/// The lines of a table, as both of its readers see them.
namespace texprobe::formats {

inline bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

inline bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// An empty row of a spreadsheet has only these.
inline bool is_filler(char letter) {
  return letter == ',' || letter == ';' || letter == '\t' || letter == ' ' || letter == '"';
}

/// Cuts the next line off `text`. It may end in LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
  // A search for one letter is far faster than one for two, and a block bounds it if that is
  // absent.
  constexpr std::size_t block_bytes = 256;
  std::size_t length = 0;
  for (std::size_t passed = block_bytes; passed == block_bytes; length += passed) {
    std::string_view block = text.substr(length, block_bytes);
    block = block.substr(0, block.find('\n'));
    passed = std::min(block.size(), block.find('\r'));
  }
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

/// `text` from its first letter that is no separator, blank or quote.
inline std::string_view content_of(std::string_view text) {
  return {std::ranges::find_if_not(text, [](char letter) { return is_filler(letter); }),
          text.end()};
}

/// A table that was copied from Markdown has such a line above and below it.
inline bool is_fence(std::string_view content) {
  return content.starts_with("```") || content.starts_with("~~~");
}

}  // namespace texprobe::formats
