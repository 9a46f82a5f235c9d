#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/teaching/labs/feedback.hpp"

/// Checking a lab's sheet against the device that its student measured.
namespace texprobe::lab {

struct LabDevice {
  /// As `--device` takes it.
  std::string name;
  /// What it calls itself, such as "Tesla T4".
  std::string model;

  /// What a sheet's `device` row calls it. Unlike a GPU's number, this fits on every machine.
  [[nodiscard]] std::string on_sheet() const { return name == labs_device() ? name : model; }

  /// The `--device` to check `answers` against: the labs' recording if the sheet names that, and
  /// this device if the sheet names it or no device. Nothing if the sheet names another.
  [[nodiscard]] std::optional<std::string> name_for(const Answers& answers) const;
};

/// Gives the findings of `texprobe COMMAND --device DEVICE`.
using RunCommand = std::function<Findings(const std::string& command, const std::string& device)>;

/// Finds the right answers to a lab's questions by running its commands, once on each device.
class AnswerKey {
 public:
  AnswerKey(Lab lab, RunCommand run) : lab_{std::move(lab)}, run_{std::move(run)} {}

  /// The feedback on each question, for a student who measured the `--device` called `device`.
  std::vector<Feedback> check(const Answers& answers, const std::string& device);

 private:
  Lab lab_;
  RunCommand run_;
  std::map<std::pair<std::string, std::string>, Findings> by_command_and_device_;
};

}  // namespace texprobe::lab
