#include "host/teaching/classes/student.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "host/formats/encoding.hpp"
#include "host/teaching/labs/mystery.hpp"

namespace texprobe::lab {
namespace {

/// Sorting a letter's accents takes quadratic time, and a file's name has at most this many bytes.
constexpr std::size_t most_name_bytes = 255;

/// `text` stays as it is if it is not UTF-8, or is longer than any name.
std::string normalized(std::string_view text, decltype(&utf8proc_NFC) to_form) {
  std::string same{text};
  if (text.size() > most_name_bytes || formats::is_ascii_text(text)) return same;
  const std::unique_ptr<void, void (*)(void*)> converted{
      to_form(reinterpret_cast<const utf8proc_uint8_t*>(same.c_str())), std::free};
  return converted ? static_cast<const char*>(converted.get()) : same;
}

/// "Li Wei" for "Wei, Li".
std::string first_name_first(std::string_view name) {
  const std::size_t comma = name.find(", ");
  if (comma == std::string_view::npos) return std::string{name};
  return std::string{name.substr(comma + 2)} + " " + std::string{name.substr(0, comma)};
}

}  // namespace

std::string composed(std::string_view text) { return normalized(text, utf8proc_NFC); }
std::string fully_decomposed(std::string_view text) { return normalized(text, utf8proc_NFKD); }

std::string plain_id(std::string_view saved) {
  const std::size_t mark = saved.find_first_not_of("0123456789");
  if (mark > 0 && mark < saved.size() && (saved[mark] == '.' || saved[mark] == ',')) {
    const std::string_view decimals = saved.substr(mark + 1);
    const bool thousands = mark <= 3 && decimals.size() == 3;
    if (!decimals.empty() && decimals.find_first_not_of('0') == std::string_view::npos &&
        !thousands)
      return std::string{saved.substr(0, mark)};
  }
  return composed(saved);
}

std::string other_spelling(std::string_view saved) {
  const std::string id = plain_id(saved);
  const bool number = !id.empty() && id.find_first_not_of("0123456789") == std::string::npos;
  return number ? key_of(id) + ".0" : normalized(id, utf8proc_NFD);
}

std::string match_key(std::string_view id) {
  return key_of(file_stem(key_of(fully_decomposed(plain_id(key_of(id))))));
}

Directory::Directory(std::span<const Student> roster) : students{roster} {
  for (std::size_t i = 0; i < students.size(); ++i) {
    by_id_.emplace(match_key(students[i].id), i);
    for (const std::string& identifier : students[i].identifiers)
      if (!identifier.empty()) by_other_[match_key(first_name_first(identifier))].insert(i);
  }
}

std::optional<std::size_t> Directory::find(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  if (const auto own = by_id_.find(match_key(text)); own != by_id_.end()) return own->second;
  const auto other = by_other_.find(match_key(first_name_first(text)));
  if (other == by_other_.end() || other->second.size() > 1) return std::nullopt;
  return *other->second.begin();
}

}  // namespace texprobe::lab
