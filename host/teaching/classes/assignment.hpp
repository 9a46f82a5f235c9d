#pragma once

#include <filesystem>

#include "host/teaching/classes/roster.hpp"
#include "host/teaching/classes/secret.hpp"

namespace texprobe::lab {

struct Assigned {
  std::size_t added = 0;
  /// How many students keep a cache that they were given under another of their identifiers.
  std::size_t kept_otherwise = 0;
  /// The folders whose cache belongs to no student of this roster.
  std::vector<std::string> strangers;
};

/// Gives each student a folder in `folder`, with a mystery cache and an answer sheet. Files that
/// are there already stay, so a late student can be added. Throws InputError, before it gives out
/// anything, if a cache there came from another secret or is of the other kind.
Assigned assign(const Roster& roster, const SecretSource& source, bool sealed,
                const std::filesystem::path& folder);

}  // namespace texprobe::lab
