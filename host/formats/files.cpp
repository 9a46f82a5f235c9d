#include "files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "encoding.hpp"
#include "limits.hpp"
#include "texprobe/detail/within.hpp"

namespace texprobe::formats {
namespace {

namespace fs = std::filesystem;

/// Up to this much is read at once. Converting it to UTF-8 can take nine times as much.
constexpr std::size_t most_unscreened_bytes = 16 * mib;

/// More than the longest line, even in UTF-16.
constexpr std::size_t piece_bytes = 4 * mib;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string last_error() { return std::generic_category().message(errno); }

bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(fs::status(file, ignored));
}

/// A link is followed, so that replacing the file does not cut the link.
fs::path target_of(const fs::path& file) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(file, error), error);
  return error ? file : target;
}

[[noreturn]] void fail_to_read(const fs::path& file) {
  throw InputError("cannot read " + file.string() + ": " + last_error());
}

void check_size(const fs::path& file, std::uintmax_t bytes) {
  if (bytes > most_input_bytes)
    throw InputError(file.string() + " is larger than the limit of " +
                     format_bytes(most_input_bytes));
}

/// Adds to `text` until `stream` ends, and then returns true, or until it has `enough_bytes`.
bool read_into(std::string& text, std::FILE* stream, std::size_t enough_bytes,
               const fs::path& file) {
  std::array<char, 64 * kib> block{};
  while (text.size() < enough_bytes) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), stream);
    if (std::ferror(stream) != 0) fail_to_read(file);
    text.append(block.data(), count);
    if (count < block.size()) return true;
  }
  return false;
}

/// Replaces `text`, the start of a long `stream`, with the whole, once that has passed `screen`. A
/// pipe cannot be read twice, so it waits in a temporary file.
void read_screened(std::string& text, std::FILE* stream, const fs::path& file,
                   const Screen& screen) {
  const File spool{is_stream(file) ? std::tmpfile() : nullptr, std::fclose};
  if (is_stream(file) && !spool) fail_to_read(file);
  // A wider pipe makes its two ends wait for each other less often. It is no fault if this fails.
  if (spool) fcntl(fileno(stream), F_SETPIPE_SZ, static_cast<int>(mib));
  std::size_t bytes = 0;
  for (bool ended = false;; ended = read_into(text, stream, piece_bytes, file)) {
    check_size(file, bytes += text.size());
    for (std::size_t i = 0; screen && i < text.size(); i += piece_bytes)
      detail::within(file.string(), [&] { screen(std::string_view{text}.substr(i, piece_bytes)); });
    if (spool && std::fwrite(text.data(), 1, text.size(), spool.get()) != text.size())
      fail_to_read(file);
    text.clear();
    if (ended) break;
  }
  std::FILE* const whole = spool ? spool.get() : stream;
  if (std::fseek(whole, 0, SEEK_SET) != 0) fail_to_read(file);
  text.reserve(bytes);
  read_into(text, whole, bytes, file);
}

bool write_to(std::FILE* stream, std::string_view text) {
  return stream != nullptr &&
         (text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size()) &&
         std::fflush(stream) == 0;
}

/// Processes in different containers or on different nodes may have the same ID.
fs::path draft_for(const fs::path& target) {
  return target.parent_path() / (".texprobe-" + std::to_string(std::random_device{}()) + ".part");
}

/// Only a trial tells, as permissions do not bind root and say nothing of a full disk.
bool can_write_beside(const fs::path& target) {
  const fs::path draft = draft_for(target);
  const bool written = write_to(File{std::fopen(draft.c_str(), "wbx"), std::fclose}.get(), " ");
  const int cause = errno;
  unlink(draft.c_str());
  errno = cause;
  return written;
}

/// The text must be on the disk before the rename, or a crash could leave the name to an empty
/// file.
bool replace(const fs::path& target, const fs::path& draft, std::string_view text) {
  const File stream{std::fopen(draft.c_str(), "wbx"), std::fclose};
  if (struct stat old{}; stream && stat(target.c_str(), &old) == 0)
    fchmod(fileno(stream.get()), old.st_mode);
  return write_to(stream.get(), text) && (fsync(fileno(stream.get())) == 0 || errno == EINVAL) &&
         std::rename(draft.c_str(), target.c_str()) == 0;
}

}  // namespace

std::string read_file(const fs::path& file, const Screen& screen) {
  std::error_code no_size;
  const std::uintmax_t bytes = fs::file_size(file, no_size);
  if (!no_size) check_size(file, bytes);
  const File stream{std::fopen(file.c_str(), "rb"), std::fclose};
  if (!stream) fail_to_read(file);
  std::string text;
  text.reserve(no_size ? most_unscreened_bytes
                       : std::min<std::uintmax_t>(bytes, most_unscreened_bytes));
  if (!read_into(text, stream.get(), most_unscreened_bytes, file))
    read_screened(text, stream.get(), file, screen);
  return text;
}

std::string read_text(const fs::path& file, const Screen& screen) {
  std::string bytes = read_file(file, screen);
  return detail::within(file.string(), [&] { return as_utf8(std::move(bytes)); });
}

fs::path make_new_folder(const fs::path& folder) {
  std::error_code error;
  fs::path made = folder;
  for (int n = 2; !fs::create_directory(made, error) && (!error || error == std::errc::file_exists);
       ++n)
    made = folder.string() + "-" + std::to_string(n);
  if (error) throw InputError("cannot make the folder '" + made.string() + "': " + error.message());
  return made;
}

void check_writable(const fs::path& file) {
  if (file.empty()) throw InputError("an output file's name is empty");
  const fs::path target = target_of(file);
  std::error_code ignored;
  if (fs::is_directory(target, ignored) || !file.has_filename()) {
    throw InputError("cannot write " + file.string() + ": it is a folder");
  }
  const bool exists = fs::exists(file, ignored);
  if ((exists && access(file.c_str(), W_OK) != 0) ||
      (!is_stream(file) && !can_write_beside(target))) {
    throw InputError("cannot write " + file.string() + ": " + last_error());
  }
}

void write_file(const fs::path& file, std::string_view text) {
  if (is_stream(file)) {
    const File stream{std::fopen(file.c_str(), "wb"), std::fclose};
    if (!write_to(stream.get(), text))
      throw RunError("cannot write " + file.string() + ": " + last_error());
    return;
  }
  const fs::path target = target_of(file);
  const fs::path draft = draft_for(target);
  if (replace(target, draft, text)) return;
  const std::string cause = last_error();
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw RunError("cannot write " + file.string() + ": " + cause);
}

}  // namespace texprobe::formats
