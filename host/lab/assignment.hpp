#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "marks.hpp"
#include "roster.hpp"

namespace texprobe::lab {

struct Assigned {
  std::size_t added = 0;
  /// The students who keep a cache that another of their identifiers gave them.
  std::size_t kept_otherwise = 0;
  /// The folders with a cache that is nobody's in this roster.
  std::vector<std::string> strangers;
};

/// The caches that `folder` holds in students' folders.
std::vector<Mystery> caches_in(const std::filesystem::path& folder);

/// Gives each student a folder in `folder`, with a mystery cache and an answer sheet. Files that
/// are there already stay, so a late student can be added. Throws InputError, before it writes
/// anything, if a cache there came from another secret, or is of the other kind.
Assigned assign(const Roster& roster, std::string_view secret, bool sealed,
                const std::filesystem::path& folder);

}  // namespace texprobe::lab
