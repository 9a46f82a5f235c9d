#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace texprobe::formats {

/// Is shown a large file in pieces of 4 MiB before it is read into memory, and throws InputError if
/// they are past a limit.
using Screen = std::function<void(std::string_view piece)>;

/// The whole of `file`. Throws InputError if it cannot be read, is over 256 MiB, or fails `screen`.
std::string read_file(const std::filesystem::path& file, const Screen& screen = {});

/// The same, through `as_utf8`.
std::string read_text(const std::filesystem::path& file, const Screen& screen = {});

/// Makes `folder`, or if that exists, `folder`-2 and so on. Making it is what claims it, so runs
/// that start at the same moment get different ones. Throws InputError if it cannot.
std::filesystem::path make_new_folder(const std::filesystem::path& folder);

/// Throws InputError unless `write_file` could write `file` now. It leaves nothing behind.
void check_writable(const std::filesystem::path& file);

/// Replaces `file` in one step, so that it is never seen half written. A device or a pipe is
/// written as it is. Throws RunError on failure, and the old file is then untouched.
void write_file(const std::filesystem::path& file, std::string_view text);

}  // namespace texprobe::formats
