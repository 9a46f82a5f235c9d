#include "host/teaching/classes/student.hpp"

#include <utf8proc.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <memory>
#include <regex>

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

/// A letter that has a spelling of its own on a keyboard that lacks it, as a `match_key` has it.
struct ForeignLetter {
  const char* letter;
  const char* bare;
  const char* spelt_out;
};

constexpr std::array<ForeignLetter, 16> foreign_letters{{{"a\u0308", "a", "ae"},
                                                         {"o\u0308", "o", "oe"},
                                                         {"u\u0308", "u", "ue"},
                                                         {"a\u030A", "a", "aa"},
                                                         {"ø", "o", "oe"},
                                                         {"Ø", "o", "oe"},
                                                         {"æ", "ae", "ae"},
                                                         {"Æ", "ae", "ae"},
                                                         {"œ", "oe", "oe"},
                                                         {"Œ", "oe", "oe"},
                                                         {"ß", "ss", "ss"},
                                                         {"ł", "l", "l"},
                                                         {"Ł", "l", "l"},
                                                         {"đ", "d", "dj"},
                                                         {"Đ", "d", "dj"},
                                                         {"ı", "i", "i"}}};

/// The keys "muller" and "mueller" for Müller.
std::array<std::string, 2> unaccented_keys(std::string_view name) {
  // These are U+0300 to U+033F in UTF-8, which hold the accents of the Latin alphabets.
  static const std::regex accent{"\xCC."};
  std::array<std::string, 2> keys;
  keys.fill(match_key(first_name_first(name)));
  for (const auto& [letter, bare, spelt_out] : foreign_letters) {
    boost::algorithm::replace_all(keys[0], letter, bare);
    boost::algorithm::replace_all(keys[1], letter, spelt_out);
  }
  for (std::string& key : keys) key = std::regex_replace(key, accent, "");
  return keys;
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
    for (const std::string& identifier : students[i].identifiers) {
      if (identifier.empty()) continue;
      by_other_[match_key(first_name_first(identifier))].insert(i);
      for (const std::string& key : unaccented_keys(identifier)) by_unaccented_[key].insert(i);
    }
  }
}

std::optional<std::size_t> Directory::find(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  if (const auto own = by_id_.find(match_key(text)); own != by_id_.end()) return own->second;
  const auto other = by_other_.find(match_key(first_name_first(text)));
  if (other == by_other_.end() || other->second.size() > 1) return std::nullopt;
  return *other->second.begin();
}

std::optional<std::size_t> Directory::find_typed(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  // Müller may type the name of a classmate Muller, but not the other way round.
  const bool sure = by_id_.contains(match_key(text)) || !formats::is_ascii_text(text);
  if (const auto exact = find(text); exact && sure) return exact;
  std::set<std::size_t> fitting;
  for (const std::string& key : unaccented_keys(text))
    if (const auto found = by_unaccented_.find(key); found != by_unaccented_.end())
      fitting.insert(found->second.begin(), found->second.end());
  return fitting.size() == 1 ? std::optional{*fitting.begin()} : std::nullopt;
}

}  // namespace texprobe::lab
