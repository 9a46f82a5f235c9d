#pragma once

#include <string>

#include "bench.hpp"

namespace texprobe::classroom {

/// Answers the page's requests. Both are JSON objects, and a request's `ask` names one of:
///
///   setup                      the paths, and each lab's questions
///   run    command, columns    the `text` that the terminal would print
///   bench  the fields of Knobs its views
///   open                       the `student`, `stamp` and `questions` of the mystery cache
///   check  lab, answers        `feedback` on each answer
///   sheet  lab, answers        the `name` and `text` of the file to hand in, and `feedback` on
///                              whether each answer can be marked
///   resume lab, text           the `answers` in such a file
///
/// Any may have `mystery`, the text of a .cache file. Without a `lab`, the answers are about that.
/// A request that fails gets only an `error`.
class Classroom {
 public:
  std::string answer(const std::string& request);

 private:
  Desk desk_;
  Bench bench_{desk_};
};

}  // namespace texprobe::classroom
