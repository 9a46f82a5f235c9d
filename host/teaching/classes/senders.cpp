#include "host/teaching/classes/senders.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <regex>

#include "host/teaching/classes/roster_columns.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// The student named by the end of `text`, after a `separator`. The longest such name wins.
std::optional<std::size_t> named_at_end(std::string_view text, char separator,
                                        const Directory& directory) {
  for (std::size_t mark = 0; (mark = text.find(separator)) != std::string_view::npos;) {
    text.remove_prefix(mark + 1);
    if (const auto student = directory.find(text)) return student;
  }
  return std::nullopt;
}

/// The uploader that the name of a file or a folder shows.
struct Uploader {
  /// An ID is sure. A name may be spelt otherwise in the roster, and any folder may look like a
  /// repository.
  enum class By : std::uint8_t { id, name, repository } by;
  std::optional<std::size_t> student{};
};

/// Canvas starts a file's name with its uploader's, as "oneal" for "One, Al". Whether `start` may
/// come from `name` tells such files from one that a student has called lab_2_1012_final.csv.
bool is_made_from(const std::string& start, const std::string& name) {
  const auto ascii_letters = [](const std::string& text) {
    std::string letters = letters_of(fully_decomposed(text));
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

std::optional<Uploader> uploader_in(const std::string& part, const Directory& directory) {
  using enum Uploader::By;
  static const std::regex blackboard{R"(^(.+)_attempt_\d{4}(-\d\d){5})"};
  static const std::regex moodle{R"(^(.+)_(\d+)_assignsubmission_)"};
  static const std::regex brightspace{R"(^\d+-\d+ ?- (.+?) ?- )"};
  static const std::regex sakai{R"(^(\D+, \D*[^ \d])\(([^() ]+)\)$)"};
  // The second number counts all of Canvas's files, so it is no year.
  static const std::regex canvas{R"(^(\D*)_(\d+)_(?!20\d\d_)\d{3,}_.)"};
  std::smatch match;
  if (std::regex_search(part, match, blackboard))
    return Uploader{id, named_at_end(match.str(1), '_', directory)};
  if (std::regex_search(part, match, moodle)) {
    if (!directory.has_one_starting_with("participant"))
      return Uploader{name, directory.find(match.str(1))};
    return Uploader{id, directory.find("Participant " + match.str(2))};
  }
  if (std::regex_search(part, match, brightspace))
    return Uploader{name, directory.find(match.str(1))};
  if (std::regex_search(part, match, sakai)) {
    if (const auto student = directory.find(match.str(2))) return Uploader{id, student};
    return Uploader{name, directory.find(match.str(1))};
  }
  if (!std::regex_search(part, match, canvas)) return std::nullopt;
  const std::optional<std::size_t> student = directory.find(match.str(2));
  if (student && !is_made_from(match.str(1), directory.students[*student].name))
    return std::nullopt;
  return Uploader{id, student};
}

/// GitHub Classroom calls a repository ASSIGNMENT-USER. A folder such as week-2 names no student.
std::optional<std::size_t> owner_of_repository(const std::string& file,
                                               const Directory& directory) {
  const std::vector<std::string> parts = split(file, "/");
  for (const std::string& folder : std::span{parts}.first(parts.size() - 1)) {
    if (folder.find_last_not_of("0123456789") == folder.find_last_of('-')) continue;
    if (const auto student = named_at_end(folder, '-', directory)) return student;
  }
  return std::nullopt;
}

/// Whether the file is named after somebody in its `student` row who is not in the roster. The file
/// of a stranger j_ann would otherwise be taken for that of the student ann.
bool is_named_after_stranger(const HandedIn& file, const Directory& directory) {
  const std::string named = answer_to(file.answers, "student");
  return !named.empty() && !directory.find(named) &&
         (file.file.find("_" + named + "_attempt_") != std::string::npos ||
          file.file.find("-" + named + "/") != std::string::npos);
}

/// The student after whom `file` or one of its folders is named.
std::optional<std::size_t> namesake_of(const std::string& file, const Directory& directory) {
  const std::filesystem::path path{file};
  for (const auto& name : {path.stem(), path.parent_path().filename(), *path.begin()})
    if (const auto student = directory.find_typed(name.string())) return student;
  return owner_of_repository(file, directory);
}

}  // namespace

std::vector<Sender> senders_of(std::span<const HandedIn> files, const Directory& directory,
                               const Exercise& exercise) {
  using enum Uploader::By;
  std::vector<Uploader> uploaders;
  std::map<Uploader::By, std::set<std::size_t>> found;
  for (const HandedIn& file : files) {
    Uploader uploader{repository, owner_of_repository(file.file, directory)};
    const std::vector<std::string> parts = split(file.file, "/");
    for (const std::string& part : parts | std::views::reverse)
      uploader = uploader_in(part, directory).value_or(uploader);
    if (uploader.student) found[uploader.by].insert(*uploader.student);
    uploaders.push_back(uploader);
  }
  std::vector<Sender> senders;
  for (auto [by, student] : uploaders) {
    const HandedIn& file = files[senders.size()];
    const std::string row = answer_to(file.answers, "student");
    const std::optional<std::size_t> named = directory.find_typed(row);
    const std::optional<std::size_t> issued = exercise.issued_to(file.answers);
    // If no uploader's ID fits anybody, the roster only lacks that kind of ID.
    const bool is_stranger =
        student ? is_named_after_stranger(file, directory) : by == id && !found[id].empty();
    if (by == repository && found[by].size() < 2) student.reset();
    if (!student) student = named ? named : issued;
    if (!student && (row.empty() || exercise.lab)) student = namesake_of(file.file, directory);
    senders.push_back({is_stranger ? std::nullopt : student, is_stranger,
                       !named || named == issued ? issued : std::nullopt});
  }
  return senders;
}

}  // namespace texprobe::lab
