#include "uploaders.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <regex>

#include "lists.hpp"
#include "roster_columns.hpp"
#include "unicode_forms.hpp"

namespace texprobe::lab {
namespace {

/// The student that the longest end of `text` names, which starts after one of `marks`.
std::optional<std::size_t> named_at_end(std::string_view text, std::string_view marks,
                                        const Directory& directory) {
  for (std::size_t mark = 0; (mark = text.find_first_of(marks)) != std::string_view::npos;) {
    text.remove_prefix(mark + 1);
    if (const auto student = directory.find(text)) return student;
  }
  return std::nullopt;
}

struct Naming {
  /// A name may be spelt otherwise in the roster, and any folder may look like a repository.
  enum class By : std::uint8_t { id, name, repository } by;
  std::optional<std::size_t> student{};
};

/// Whether Canvas may have made `start` from `name`, as it makes "oneal" from "One, Al". A student
/// who calls a file lab_2_1012_final.csv has not.
bool is_made_from(const std::string& start, const std::string& name) {
  const auto ascii_letters = [](const std::string& text) {
    std::string letters = letters_of(in_form(UnicodeForm::plain, text));
    std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
    return letters;
  };
  const std::string letters = ascii_letters(start);
  return letters.empty() || letters == "late" || ascii_letters(name).empty() ||
         std::ranges::any_of(split(name, " "), [&](const std::string& word) {
           const std::string own = ascii_letters(word);
           return own.size() > 1 && letters.find(own) != std::string::npos;
         });
}

std::optional<Naming> naming_of(const std::string& part, std::span<const Student> students,
                                const Directory& directory) {
  using enum Naming::By;
  static const std::regex blackboard{R"(^(.+)_attempt_\d{4}(-\d\d){5})"};
  static const std::regex moodle{R"(^(.+)_(\d+)_assignsubmission_)"};
  static const std::regex brightspace{R"(^\d+-\d+ ?- (.+?) ?- )"};
  static const std::regex sakai{R"(^(\D+, \D*[^ \d])\(([^() ]+)\)$)"};
  // The second number counts all of Canvas's files, so it is no year.
  static const std::regex canvas{R"(^(\D*)_(\d+)_(?!20\d\d_)\d{3,}_.)"};
  std::smatch match;
  if (std::regex_search(part, match, blackboard))
    return Naming{id, named_at_end(match.str(1), "_", directory)};
  if (std::regex_search(part, match, moodle)) {
    if (!directory.has_one_like("participant")) return Naming{name, directory.find(match.str(1))};
    return Naming{id, directory.find("Participant " + match.str(2))};
  }
  if (std::regex_search(part, match, brightspace))
    return Naming{name, directory.find(match.str(1))};
  if (std::regex_search(part, match, sakai)) {
    if (const auto student = directory.find(match.str(2))) return Naming{id, student};
    return Naming{name, directory.find(match.str(1))};
  }
  if (!std::regex_search(part, match, canvas)) return std::nullopt;
  const std::optional<std::size_t> student = directory.find(match.str(2));
  if (student && !is_made_from(match.str(1), students[*student].name)) return std::nullopt;
  return Naming{id, student};
}

/// GitHub Classroom's repositories are ASSIGNMENT-USER. A number there is a week's or a lab's.
std::optional<std::size_t> owner_of_repository(const std::string& file,
                                               const Directory& directory) {
  const std::vector<std::string> parts = split(file, "/");
  for (const std::string& folder : std::span{parts}.first(parts.size() - 1)) {
    if (folder.find_last_not_of("0123456789") == folder.find_last_of('-')) continue;
    if (const auto student = named_at_end(folder, "-", directory)) return student;
  }
  return std::nullopt;
}

/// Whether the file is named after the stranger in its student row, whose user name may end as a
/// student's does.
bool is_named_after_stranger(const HandedIn& file, const Directory& directory) {
  const std::string named = answer_to(file.answers, "student");
  return !named.empty() && !directory.find(named) &&
         (file.file.find("_" + named + "_attempt_") != std::string::npos ||
          file.file.find("-" + named + "/") != std::string::npos);
}

}  // namespace

std::vector<Uploader> uploaders_of(std::span<const HandedIn> files,
                                   std::span<const Student> students, const Directory& directory) {
  using enum Naming::By;
  std::vector<Naming> namings;
  std::map<Naming::By, std::set<std::size_t>> found;
  for (const HandedIn& file : files) {
    Naming naming{repository, owner_of_repository(file.file, directory)};
    const std::vector<std::string> parts = split(file.file, "/");
    for (const std::string& part : parts | std::views::reverse)
      naming = naming_of(part, students, directory).value_or(naming);
    if (naming.student) found[naming.by].insert(*naming.student);
    namings.push_back(naming);
  }
  std::vector<Uploader> uploaders;
  for (const auto& [by, student] : namings) {
    const bool longer = student && is_named_after_stranger(files[uploaders.size()], directory);
    // If no ID fits anybody, the roster lacks that kind of ID.
    if (longer || (by == id && !student && !found[id].empty()))
      uploaders.push_back({std::nullopt, true});
    else
      uploaders.push_back({by == repository && found[by].size() < 2 ? std::nullopt : student});
  }
  return uploaders;
}

std::optional<std::size_t> namesake_of(const std::string& file, const Directory& directory) {
  const std::filesystem::path path{file};
  for (const auto& name : {path.stem(), path.parent_path().filename(), *path.begin()})
    if (const auto student = directory.find(name.string())) return student;
  return owner_of_repository(file, directory);
}

}  // namespace texprobe::lab
