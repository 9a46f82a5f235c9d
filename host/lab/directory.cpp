// Matching IDs and names however they were saved.

#include "student.hpp"
#include "unicode_forms.hpp"

namespace texprobe::lab {
namespace {

/// "Li Wei" for "Wei, Li".
std::string first_name_first(std::string_view name) {
  const std::size_t comma = name.find(", ");
  if (comma == std::string_view::npos) return std::string{name};
  return std::string{name.substr(comma + 2)} + " " + std::string{name.substr(0, comma)};
}

}  // namespace

std::string plain_id(std::string_view saved) {
  const std::size_t mark = saved.find_first_not_of("0123456789");
  if (mark > 0 && mark < saved.size() && (saved[mark] == '.' || saved[mark] == ',')) {
    const std::string_view decimals = saved.substr(mark + 1);
    const bool thousands = mark <= 3 && decimals.size() == 3;
    if (!decimals.empty() && decimals.find_first_not_of('0') == std::string_view::npos &&
        !thousands)
      return std::string{saved.substr(0, mark)};
  }
  return in_form(UnicodeForm::composed, saved);
}

Spellings spellings_of(const std::string& saved) {
  const std::string id = plain_id(saved);
  const bool number = !id.empty() && id.find_first_not_of("0123456789") == std::string::npos;
  return {id, saved, number ? key_of(id) + ".0" : in_form(UnicodeForm::decomposed, id)};
}

std::string match_key(std::string_view id) {
  return key_of(file_stem({key_of(in_form(UnicodeForm::plain, plain_id(key_of(id)))), ""}));
}

Directory::Directory(std::span<const Student> students) {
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
