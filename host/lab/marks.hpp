#pragma once

#include <span>
#include <string>
#include <vector>

#include "answer_sheet.hpp"
#include "model_device.hpp"

/// The questions about a mystery cache, and what each answer earns.
namespace texprobe::lab {

std::span<const Question> mystery_questions();

struct Mark {
  double points = 0;
  double out_of = 0;
  std::string reason;
};

/// One for each of `mystery_questions`.
std::vector<Mark> marks_for(const Answers& answers, const ModelParameters& cache);

/// The right answer to each of them.
std::vector<double> truths_of(const ModelParameters& cache);

}  // namespace texprobe::lab
