#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "roster.hpp"

namespace texprobe::lab {

/// Gives each student a folder in `folder`, with a mystery cache and an answer sheet. Files that
/// are there already stay, so a late student can be added. Returns how many students are new.
/// Throws InputError, before it writes anything, if a cache there came from another secret.
std::size_t assign(const Roster& roster, std::string_view secret,
                   const std::filesystem::path& folder);

struct Gradebook {
  /// A row for each student, and then for each sheet that is nobody's.
  std::string csv;
  std::size_t graded = 0;
  /// Each sheet that is missing, duplicate, broken or nobody's.
  std::vector<std::string> problems;
};

/// Marks the sheets in `folder` and below it, apart from the file `own_output`. Throws InputError
/// if the sheets were given out with another secret.
Gradebook grade(const Roster& roster, std::string_view secret, const std::filesystem::path& folder,
                const std::filesystem::path& own_output);

/// What a student's sheet carries to show which secret it was given out with.
std::string stamp_for(std::string_view secret, const Student& student);

}  // namespace texprobe::lab
