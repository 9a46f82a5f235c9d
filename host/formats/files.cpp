#include "host/formats/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "host/formats/encoding.hpp"
#include "host/formats/inputs.hpp"
#include "host/formats/limits.hpp"
#include "texprobe/detail/parsing.hpp"

namespace texprobe::formats {
namespace {

namespace fs = std::filesystem;

/// Less than this is simply read, so that a usual pipe needs no temporary file.
constexpr std::size_t least_mapped_bytes = 16 * mib;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_read(const fs::path& file) {
  throw InputError("cannot read " + file.string() + ": " + last_error());
}

void check_size(const fs::path& file, std::uintmax_t bytes) {
  if (bytes > most_input_bytes)
    throw InputError(file.string() + " is larger than the limit of " +
                     format_bytes(most_input_bytes));
}

/// Reads whole blocks until it has `enough_bytes`, or `stream` ends.
std::string read_from(std::FILE* stream, std::size_t enough_bytes, const fs::path& file,
                      std::size_t expected_bytes = 0) {
  std::string text;
  text.reserve(expected_bytes);
  std::array<char, 64 * kib> block{};
  while (text.size() < enough_bytes && std::feof(stream) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    if (std::ferror(stream) != 0) fail_to_read(file);
  }
  return text;
}

FileView map_file(std::FILE* stream, std::size_t bytes, const fs::path& file) {
  void* const start = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
  if (start == MAP_FAILED) fail_to_read(file);
  return {{static_cast<const char*>(start), bytes},
          {start, [bytes](void* mapped) { munmap(mapped, bytes); }}};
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
bool replace(const fs::path& target, const fs::path& draft, std::string_view text, Readers readers,
             Flush flush) {
  struct stat old{};
  const bool keeps_mode = readers == Readers::anyone && stat(target.c_str(), &old) == 0;
  // Whoever has opened a draft can go on reading it, so it is never more open than its final mode.
  const mode_t mode = keeps_mode || readers == Readers::owner ? S_IRUSR | S_IWUSR : 0666;
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return false;
  const File stream{fdopen(descriptor, "wb"), std::fclose};
  if (keeps_mode) fchmod(descriptor, old.st_mode);
  return write_to(stream.get(), text) &&
         (flush == Flush::later || fsync(descriptor) == 0 || errno == EINVAL) &&
         std::rename(draft.c_str(), target.c_str()) == 0;
}

FileView view_of_file(const fs::path& file, void (*check_start)(std::string_view),
                      bool limited = true) {
  const File stream{std::fopen(file.c_str(), "rb"), std::fclose};
  if (!stream) fail_to_read(file);
  std::error_code no_size;
  const std::uintmax_t size = fs::file_size(file, no_size);
  if (!no_size && size >= least_mapped_bytes) {
    if (limited) check_size(file, size);
    return map_file(stream.get(), size, file);
  }
  const auto part = std::make_shared<std::string>(
      read_from(stream.get(), least_mapped_bytes, file, no_size ? 0 : size));
  if (part->size() < least_mapped_bytes) return {*part, part};
  // A pipe cannot be mapped, but a copy of it can.
  const File copy{std::tmpfile(), std::fclose};
  std::size_t bytes = 0;
  while (!part->empty() && bytes <= most_input_bytes) {
    if (!write_to(copy.get(), *part)) fail_to_read(file);
    bytes += part->size();
    *part = read_from(stream.get(), 64 * kib, file);
  }
  FileView view = map_file(copy.get(), bytes, file);
  if (bytes > most_input_bytes && check_start != nullptr)
    detail::within(file.string(), [&] { check_start(view.bytes); });
  check_size(file, bytes);
  return view;
}

}  // namespace

FileView view_file(const fs::path& file, void (*check_start)(std::string_view)) {
  note_input(file);
  return view_of_file(file, check_start);
}

FileView view_data(const fs::path& file) {
  note_input(file);
  return view_of_file(file, nullptr, false);
}

std::string read_file(const fs::path& file) { return std::string{view_file(file).bytes}; }

std::string read_text(const fs::path& file) {
  const FileView view = view_file(file);
  return detail::within(file.string(), [&] { return as_utf8(view.bytes); });
}

std::optional<FileView> peek_file(const fs::path& file) {
  if (!holds_anything(file)) return std::nullopt;
  try {
    return view_of_file(file, nullptr);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

fs::path target_of(const fs::path& file) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(file, error), error);
  return error ? file : target;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return !is_stream(a) && (fs::equivalent(a, b, ignored) || target_of(a) == target_of(b));
}

bool holds_anything(const fs::path& file) {
  std::error_code error;
  return fs::file_size(file, error) > 0 && !error;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw InputError("cannot make the folder '" + folder.string() + "': " + error.message());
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
  if (fs::is_directory(target, ignored) || !file.has_filename())
    throw InputError("cannot write " + file.string() + ": it is a folder");
  const bool exists = fs::exists(file, ignored);
  if ((exists && access(file.c_str(), W_OK) != 0) ||
      (!is_stream(file) && !can_write_beside(target)))
    throw InputError("cannot write " + file.string() + ": " + last_error());
}

bool is_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(fs::status(file, ignored));
}

std::shared_ptr<const void> claim_file(const fs::path& file) {
  const fs::path target = target_of(file);
  const fs::path lock =
      target.parent_path() / ("." + target.filename().string().substr(0, 200) + ".lock");
  for (;;) {
    File stream{std::fopen(lock.c_str(), "ae"), std::fclose};
    if (!stream) return {};
    if (flock(fileno(stream.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw InputError("another texprobe is measuring for " + file.string() +
                       "; wait for it, or choose another name");
    // The process that held the lock may have removed its file since this one opened it.
    if (struct stat held{}; fstat(fileno(stream.get()), &held) == 0 && held.st_nlink == 0) continue;
    return {stream.release(), [lock](std::FILE* held) {
              unlink(lock.c_str());
              static_cast<void>(std::fclose(held));
            }};
  }
}

void replace_file(const fs::path& file, std::string_view text, Readers readers, Flush flush) {
  if (is_stream(file)) {
    const File stream{std::fopen(file.c_str(), "wb"), std::fclose};
    if (!write_to(stream.get(), text) && errno != EPIPE)
      throw RunError("cannot write " + file.string() + ": " + last_error());
    return;
  }
  const fs::path target = target_of(file);
  const fs::path draft = draft_for(target);
  if (replace(target, draft, text, readers, flush)) return;
  const std::string cause = last_error();
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw RunError("cannot write " + file.string() + ": " + cause);
}

void flush_disk_of(const fs::path& folder) {
  const File stream{std::fopen(folder.c_str(), "re"), std::fclose};
#ifndef __EMSCRIPTEN__
  if (stream && syncfs(fileno(stream.get())) != 0)
    throw RunError("cannot write " + folder.string() + ": " + last_error());
#endif
}

void write_file(const fs::path& file, std::string_view text, Readers readers, Flush flush) {
  if (RunningCommand::exists() && holds_anything(file))
    throw InputError(file.string() + " exists already, so it stays; choose another name");
  replace_file(file, text, readers, flush);
}

}  // namespace texprobe::formats
