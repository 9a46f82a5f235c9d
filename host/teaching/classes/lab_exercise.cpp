// Marking a lab's sheets, each against the device that its student measured.

#include <array>

#include "host/teaching/classes/exercise.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {

Exercise lab_exercise(const Lab& lab, const LabDevice& device, bool vouched,
                      const RunCommand& run) {
  auto marks_of = [=, key = AnswerKey{lab, run}](std::size_t, const Answers& answers) mutable {
    const std::string named = answer_to(answers, device_key);
    const std::optional<std::string> measured = device.name_for(answers);
    if (!measured)
      return std::vector(
          lab.questions.size(),
          withheld(
              1, "it was measured on '" + named + "', and not on " + device.name +
                     "; if that is a mistake, write " + device.name +
                     " in its device row, and otherwise grade it with the --device that was used"));
    std::vector<Mark> marks;
    for (const auto& [question, verdict, hint, fits_elsewhere] : key.check(answers, *measured)) {
      if (fits_elsewhere && named.empty() && !vouched)
        marks.push_back(withheld(
            1, "an answer is wrong for " + *measured +
                   ", but the sheet does not say what was measured; say so with --device"));
      else
        marks.push_back({verdict == "right" ? 1.0 : 0, verdict == "unchecked" ? 0 : 1.0,
                         joined(std::array{verdict, hint}, {}, ". "), verdict == "unreadable"});
    }
    return marks;
  };
  return {lab.number, false, lab.sheet().questions, std::move(marks_of)};
}

}  // namespace texprobe::lab
