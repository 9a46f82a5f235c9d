#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What identifies a student, and finding one however an ID or a name was saved.
namespace texprobe::lab {

struct Student {
  /// The `plain_id` of the cell in the roster's column of IDs, or else of the name.
  std::string id;
  std::string name;
  /// Every cell that may have served as the ID, as it was saved, and also if it is empty. A
  /// position means the same column for every student of a roster.
  std::vector<std::string> identifiers{};
  /// The student's line in the roster.
  std::size_t line = 0;
};

/// Unicode has several ways to write a letter such as é, and systems differ in which they save.
/// These give `text` in the form NFC, as most systems save it, and in NFKD, which also makes
/// full-width letters, ligatures and no-break spaces plain.
std::string composed(std::string_view text);
std::string fully_decomposed(std::string_view text);

/// An ID without the traces of the program that saved it: `composed`, and 1000 for 1000.0.
std::string plain_id(std::string_view saved);

/// How another program may have saved that ID: 1000.0 for 1000, or decomposed, as macOS does.
std::string other_spelling(std::string_view saved);

/// What a sheet or its file is matched to a student by. No two students of a roster share it.
std::string match_key(std::string_view id);

/// Finds a student's position in a roster.
class Directory {
 public:
  explicit Directory(std::span<const Student> roster);

  /// The student whose ID is `text`, or else the only one who has it as another identifier or name.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;

  /// The same for what a student has typed, perhaps without accents: Muller and Mueller find
  /// Müller. A name that two students may have typed finds neither, unless it is an ID.
  [[nodiscard]] std::optional<std::size_t> find_typed(std::string_view text) const;

  /// Whether any student has an identifier that starts with the lower-case `word`.
  [[nodiscard]] bool has_one_starting_with(const std::string& word) const {
    const auto next = by_other_.lower_bound(word);
    return next != by_other_.end() && next->first.starts_with(word);
  }

  std::span<const Student> students;

 private:
  std::map<std::string, std::size_t> by_id_;
  std::map<std::string, std::set<std::size_t>> by_other_;
  std::map<std::string, std::set<std::size_t>> by_unaccented_;
};

}  // namespace texprobe::lab
