#include "files.hpp"

#include <unistd.h>

#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "texprobe/error.hpp"
#include "texprobe/units.hpp"

namespace texprobe::formats {
namespace {

namespace fs = std::filesystem;

/// A hundred characterizations' worth.
constexpr std::uint64_t most_input_bytes = 256 * mib;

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

bool is_utf8(const std::string& text) {
  for (auto next = text.begin(); next != text.end();) {
    if (boost::locale::utf::utf_traits<char>::decode(next, text.end()) > 0x10FFFF) return false;
  }
  return true;
}

/// Windows-1252 is Latin-1 but for these, from 0x80 on.
std::string from_windows_1252(const std::string& text) {
  constexpr std::u16string_view extras = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::u16string units;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    units += byte >= 0x80 && byte < 0xA0 ? extras[byte - 0x80U] : char16_t{byte};
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

bool write_to(const fs::path& file, std::string_view text) {
  std::ofstream stream{file, std::ios::binary};
  stream.write(text.data(), static_cast<std::streamsize>(text.size()));
  stream.close();
  return !stream.fail();
}

}  // namespace

std::string read_file(const fs::path& file) {
  const std::string too_large =
      file.string() + " is larger than the limit of " + format_bytes(most_input_bytes);
  std::error_code no_size;
  if (const auto bytes = fs::file_size(file, no_size); !no_size && bytes > most_input_bytes)
    throw InputError(too_large);
  std::ifstream stream{file, std::ios::binary};
  std::string text;
  std::array<char, 64 * kib> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > most_input_bytes) throw InputError(too_large);
  }
  if (!stream.eof()) throw InputError("cannot read " + file.string() + ": " + last_error());
  return text;
}

std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw InputError("it is a workbook or an archive; save it as CSV");
  std::string text{bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)};
  if (const bool little = bytes.starts_with("\xFF\xFE"); little || bytes.starts_with("\xFE\xFF")) {
    std::u16string units;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
      const auto low = static_cast<unsigned char>(bytes[little ? i : i + 1]);
      const auto high = static_cast<unsigned char>(bytes[little ? i + 1 : i]);
      units += static_cast<char16_t>((256 * high) + low);
    }
    text = boost::locale::conv::utf_to_utf<char>(units);
  }
  if (text.find('\0') != std::string::npos)
    throw InputError("it is not a text file in UTF-8 or UTF-16");
  return is_utf8(text) ? text : from_windows_1252(text);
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
      (!is_stream(file) && access((target.parent_path() / ".").c_str(), W_OK | X_OK) != 0)) {
    throw InputError("cannot write " + file.string() + ": " + last_error());
  }
}

void write_file(const fs::path& file, std::string_view text) {
  if (is_stream(file)) {
    if (!write_to(file, text))
      throw RunError("cannot write " + file.string() + ": " + last_error());
    return;
  }
  const fs::path target = target_of(file);
  const fs::path draft = target.parent_path() / (".texprobe-" + std::to_string(getpid()) + ".part");
  std::error_code error;
  if (write_to(draft, text)) {
    fs::rename(draft, target, error);
    if (!error) return;
  }
  const std::string cause = error ? error.message() : last_error();
  fs::remove(draft, error);
  throw RunError("cannot write " + file.string() + ": " + cause);
}

}  // namespace texprobe::formats
