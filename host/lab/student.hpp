#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What identifies a student, and finding one by any of it.
namespace texprobe::lab {

struct Student {
  /// The `plain_id` of the cell in the roster's column of IDs, or else of the name.
  std::string id;
  std::string name;
  /// Everything that may have served as the ID, as it was saved and some of it empty. A position
  /// means the same column for every student of a roster.
  std::vector<std::string> identifiers{};
  std::size_t line = 0;
};

/// What stays of an ID when a spreadsheet or a student retypes it: no spaces at the ends, no upper
/// case in ASCII, and no leading zeros in a number. Mystery caches depend on it, so it never
/// changes.
std::string key_of(std::string_view id);

/// An ID whatever saved it: in Unicode's composed form, and 1000 for 1000.0.
std::string plain_id(std::string_view saved);

/// The spellings of an ID that a cache may come from: the plain one, that in this roster, and that
/// in a roster saved otherwise. Up to 0.3.0, a cache came from the ID as its roster spelt it.
using Spellings = std::array<std::string, 3>;
Spellings spellings_of(const std::string& saved);

/// The start of a student's file names, which no two students of a roster share.
std::string file_stem(const Student& student);

/// What a sheet or its file is matched to a student by. No two students of a roster share it.
std::string match_key(std::string_view id);

/// Finds students by their position in a roster.
class Directory {
 public:
  explicit Directory(std::span<const Student> students);

  /// The student whose ID is `text`, or else the only one who has it as another identifier or name.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view text) const;

  /// Whether some identifier starts with the lower-case `word`.
  [[nodiscard]] bool has_one_like(const std::string& word) const {
    const auto next = by_other_.lower_bound(word);
    return next != by_other_.end() && next->first.starts_with(word);
  }

 private:
  std::map<std::string, std::size_t> by_id_;
  std::map<std::string, std::set<std::size_t>> by_other_;
};

}  // namespace texprobe::lab
