#pragma once

#include <span>

#include "handed_in.hpp"
#include "student.hpp"

/// What the name of a file, or of its folder, says about who handed it in.
namespace texprobe::lab {

struct Uploader {
  /// Nothing if the name does not tell.
  std::optional<std::size_t> student;
  /// It names somebody who is not in the roster.
  bool stranger = false;
};

/// For each of `files`, as a learning system has named it in a download of all the submissions.
std::vector<Uploader> uploaders_of(std::span<const HandedIn> files,
                                   std::span<const Student> students, const Directory& directory);

/// The student after whom `file` or one of its folders is named.
std::optional<std::size_t> namesake_of(const std::string& file, const Directory& directory);

}  // namespace texprobe::lab
