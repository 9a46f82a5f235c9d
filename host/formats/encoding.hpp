#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace texprobe::formats {

/// Excel reads a CSV file as UTF-8 only if it starts with this.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline std::string_view without_mark(std::string_view bytes) {
  return bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// The text in `bytes`, without its byte order mark. UTF-16 that has one is converted, and what is
/// not UTF-8 is taken for Windows-1252. Throws InputError if they are not text, or too much to
/// convert.
std::string as_utf8(std::string_view bytes);

/// The same as a part of `bytes`; nothing if they need converting.
std::optional<std::string_view> utf8_in(std::string_view bytes);

bool is_utf8(std::string_view bytes);

inline bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// `text` in UTF-16, with the byte order and the mark of `like`.
std::string as_utf16(std::string_view text, std::string_view like);

inline bool is_ascii_text(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte >= '\t' && byte < 0x80; });
}

/// What `read` makes of `as_utf8(bytes)`. UTF-8, as large files are, is not copied for that.
auto with_text(std::string_view bytes, auto read) {
  const std::optional<std::string_view> text = utf8_in(bytes);
  return text ? read(*text) : read(as_utf8(bytes));
}

}  // namespace texprobe::formats
