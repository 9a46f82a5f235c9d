#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace texprobe::formats {

/// The whole of `file`. Throws InputError if it cannot be read or is over 256 MiB.
std::string read_file(const std::filesystem::path& file);

/// Excel reads a CSV file as UTF-8 only if it starts with this.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The text in `bytes`, without its byte order mark. UTF-16 that has one is converted, and what is
/// not UTF-8 is taken for Windows-1252. Throws InputError if they are not text.
std::string as_utf8(std::string_view bytes);

/// Throws InputError unless `write_file` could write `file` now. It leaves nothing behind.
void check_writable(const std::filesystem::path& file);

/// Replaces `file` in one step, so that it is never seen half written. A device or a pipe is
/// written as it is. Throws RunError on failure, and the old file is then untouched.
void write_file(const std::filesystem::path& file, std::string_view text);

}  // namespace texprobe::formats
