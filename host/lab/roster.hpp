#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace texprobe::lab {

struct Student {
  /// From the roster's column of IDs, or else the name.
  std::string id;
  std::string name;
};

struct Roster {
  std::vector<Student> students;
  /// What an instructor should check, such as a row that was passed over.
  std::vector<std::string> remarks;
};

/// What stays of an ID when a spreadsheet or a student retypes it: no spaces at the ends, no upper
/// case in ASCII, and no leading zeros in a number. Mystery caches depend on it, so it never
/// changes.
std::string key_of(std::string_view id);

/// The start of a student's file names, which no two students of a roster share.
std::string file_stem(const Student& student);

/// What a sheet or its file is matched to a student by. No two students of a roster share it.
std::string match_key(std::string_view id);

/// Throws InputError, naming the lines, if it has no students or two that cannot be told apart.
Roster roster_from(std::string_view bytes);

}  // namespace texprobe::lab
