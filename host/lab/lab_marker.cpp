#include "lab_marker.hpp"

#include <array>

#include "lists.hpp"

namespace texprobe::lab {

std::vector<Mark> LabMarker::operator()(std::size_t /*student*/, const Answers& answers) {
  const std::string named = answer_to(answers, device_key);
  const std::optional<std::string> device = device_.name_for(answers);
  if (!device) {
    const std::string reason = "it was measured on '" + named + "', and not on " + device_.name +
                               "; grade it with that --device, or correct its device row";
    return {lab_.questions.size(), Mark{0, 1, reason, true, true}};
  }
  const auto run = [&](const std::string& command) { return run_(command, *device); };
  const AnswerKey& key = keys_.try_emplace(*device, lab_, *device, run).first->second;
  std::vector<Mark> marks;
  for (const auto& [question, verdict, hint, fits_elsewhere] : key.check(answers)) {
    if (fits_elsewhere && named.empty() && !vouched_) {
      marks.push_back({0, 1,
                       "an answer is wrong for " + *device +
                           ", but the sheet does not say what was measured; say so with --device",
                       true, true});
    } else {
      marks.push_back({verdict == "right" ? 1.0 : 0, verdict == "unchecked" ? 0 : 1.0,
                       joined(std::array{verdict, hint}, {}, ". "), verdict == "unreadable"});
    }
  }
  return marks;
}

}  // namespace texprobe::lab
