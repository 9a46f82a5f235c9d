#pragma once

#include <string>
#include <string_view>

namespace texprobe::formats {

/// Excel reads a CSV file as UTF-8 only if it starts with this.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

inline bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

/// The text in `bytes`, without its byte order mark. UTF-16 that has one is converted, and what is
/// not UTF-8 is taken for Windows-1252. Throws InputError if they are not text.
std::string as_utf8(std::string bytes);

/// UTF-16 as UTF-8, but with a `?` for each byte that is not ASCII, and no byte order
/// mark. That keeps what limits count, and is quicker than converting.
std::string outline_of_utf16(std::string_view bytes, bool little_endian);

}  // namespace texprobe::formats
