#pragma once

#include "host/teaching/classes/exercise.hpp"

namespace texprobe::lab {

/// Whose a file is. A student is a position in the roster.
struct Sender {
  /// Who handed it in: the uploader that a learning system has put into its name, or else the
  /// student in its `student` row, or in its stamp, or after whom it is named.
  std::optional<std::size_t> student;
  /// Its name shows an uploader who is not in the roster.
  bool is_stranger = false;
  /// The student whose stamp it has, unless its `student` row names a classmate.
  std::optional<std::size_t> stamped_for;
};

/// The sender of each of `files`.
std::vector<Sender> senders_of(std::span<const HandedIn> files, const Directory& directory,
                               const Exercise& exercise);

}  // namespace texprobe::lab
