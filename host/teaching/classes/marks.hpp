#pragma once

#include <string>
#include <vector>

#include "host/teaching/labs/mystery.hpp"

/// The points for the answers about a mystery cache.
namespace texprobe::lab {

struct Mark {
  double points = 0;
  double out_of = 0;
  std::string reason;
  /// The answer could not be read, so `points` says nothing and a person must look.
  bool unreadable = false;
  /// It is `unreadable` only because the student may have measured another device or cache.
  bool device_in_doubt = false;
};

/// The mark that a person must give, because it is in doubt what the student measured.
inline Mark withheld(double out_of, const std::string& reason) {
  return {0, out_of, reason, true, true};
}

Mark sum_of(std::span<const Mark> marks);

/// The marks for the questions that every cache has.
std::vector<Mark> marks_for(const Answers& answers, const ModelParameters& cache);

inline double points_for(const Answers& answers, const Mystery& mystery) {
  return sum_of(marks_for(answers, mystery.cache())).points;
}

/// The mark for a sealed cache's question about `walk`.
Mark walk_mark(const Answers& answers, const ModelParameters& cache, const ShuttleWalk& walk);

}  // namespace texprobe::lab
