#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace texprobe::formats {

/// The bytes of a file or a pipe. A large one is mapped, so that refusing it takes no heap.
struct FileView {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// Throws InputError if `file` cannot be read or is over 256 MiB. A pipe that long is first given
/// to `check_start`, as far as it was read, which may throw one for an earlier fault. `file`
/// becomes an input.
FileView view_file(const std::filesystem::path& file,
                   void (*check_start)(std::string_view) = nullptr);

/// The same for data that go to the GPU, where only a pipe has that limit.
FileView view_data(const std::filesystem::path& file);

/// A copy of the bytes that `view_file` gives.
std::string read_file(const std::filesystem::path& file);

/// The same, through `as_utf8`.
std::string read_text(const std::filesystem::path& file);

/// The bytes of a regular file that is not thereby an input; nothing if it cannot be read.
std::optional<FileView> peek_file(const std::filesystem::path& file);

/// Where `file` really is. A link is followed, so that replacing the file does not cut the link.
std::filesystem::path target_of(const std::filesystem::path& file);

/// Whether two names lead to one file or folder, which need not exist yet. A stream does not count.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether `file` is a regular file, and not empty.
bool holds_anything(const std::filesystem::path& file);

/// Makes `folder` and those above it, where they are missing. Throws InputError if it cannot.
void make_folder(const std::filesystem::path& folder);

/// Makes `folder`, or if that exists, `folder`-2 and so on. Making it is what claims it, so runs
/// that start at the same moment get different ones. Throws InputError if it cannot.
std::filesystem::path make_new_folder(const std::filesystem::path& folder);

/// Throws InputError unless `write_file` could write `file` now. It leaves nothing behind.
void check_writable(const std::filesystem::path& file);

/// Keeps other processes from claiming `file` for as long as the result lives, or until this
/// process dies. Throws InputError if one has claimed it. A file system without locks grants every
/// claim.
std::shared_ptr<const void> claim_file(const std::filesystem::path& file);

/// Whether `file` is a device or a pipe, which can be written only once.
bool is_stream(const std::filesystem::path& file);

/// With `owner`, nobody else can ever read a file, even if they could read the one that it
/// replaces.
enum class Readers : std::uint8_t { anyone, owner };

/// Waiting for the disk takes far longer than writing a small file. So a command that makes
/// thousands of new ones calls `flush_disk_of` once, before it says that they are there.
enum class Flush : std::uint8_t { now, later };
void flush_disk_of(const std::filesystem::path& folder);

/// Replaces `file` in one step, so that it is never seen half written. A device or a pipe is
/// written as it is, and its reader may leave early. Throws RunError on failure, and the old file
/// is then untouched. This is for `cli::OutputFile`, which knows what may be replaced.
void replace_file(const std::filesystem::path& file, std::string_view text,
                  Readers readers = Readers::anyone, Flush flush = Flush::now);

/// The same for a new file. While a command runs, it throws InputError rather than replace
/// anything.
void write_file(const std::filesystem::path& file, std::string_view text,
                Readers readers = Readers::anyone, Flush flush = Flush::now);

/// `name`, or the recording in it if it is a folder that `characterize` made.
std::string recording_file(const std::string& name);

/// Whether the file `name` starts as a recording does.
bool holds_recording(const std::string& name);

/// Whether `text` names the recording's schema, of any version.
bool looks_like_recording(std::string_view text);

}  // namespace texprobe::formats
