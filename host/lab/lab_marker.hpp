#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "answer_key.hpp"
#include "marks.hpp"

namespace texprobe::lab {

/// The findings of `texprobe COMMAND --device DEVICE`.
using RunOnDevice = std::function<Findings(const std::string& command, const std::string& device)>;

/// Marks a lab's sheets. A right answer earns a point, and a question that the device does not
/// decide counts for nobody.
class LabMarker {
 public:
  /// If `vouched`, the instructor says that the sheets which name no device are of `device`.
  LabMarker(Lab lab, LabDevice device, bool vouched, RunOnDevice run)
      : lab_{std::move(lab)}, device_{std::move(device)}, vouched_{vouched}, run_{std::move(run)} {}

  /// One for each question. They are `unreadable` where it is in doubt what the student measured.
  std::vector<Mark> operator()(std::size_t student, const Answers& answers);

 private:
  Lab lab_;
  LabDevice device_;
  bool vouched_;
  RunOnDevice run_;
  /// By device, made when a sheet first needs it.
  std::map<std::string, AnswerKey> keys_;
};

}  // namespace texprobe::lab
