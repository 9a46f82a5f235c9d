#pragma once

#include <string>
#include <vector>

#include "mystery.hpp"

/// The points for the answers about a mystery cache.
namespace texprobe::lab {

struct Mark {
  double points = 0;
  double out_of = 0;
  std::string reason;
  /// The answer could not be read, so `points` says nothing and a person must look.
  bool unreadable = false;
  /// It is `unreadable` only because what the student measured is in doubt, as `reason` says.
  bool device_in_doubt = false;
};

/// One for each of `mystery_questions`.
std::vector<Mark> marks_for(const Answers& answers, const ModelParameters& cache);

/// For the question on `walk`.
Mark walk_mark(const Answers& answers, const ModelParameters& cache, const Shuttle& walk);

}  // namespace texprobe::lab
