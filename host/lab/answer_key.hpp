#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "handouts.hpp"

/// Holding a lab's sheet to the device that its student measured.
namespace texprobe::lab {

struct LabDevice {
  /// As `--device` takes it.
  std::string name;
  /// What it calls itself, such as "Tesla T4".
  std::string model;

  /// For a sheet's `device` row. It means the same on every machine.
  [[nodiscard]] std::string on_sheet() const { return name == labs_device() ? name : model; }

  /// The `--device` that gives what the sheet's student measured: the labs' recording, which
  /// everybody has, or this device, which a sheet that names none also gets. Otherwise nothing.
  [[nodiscard]] std::optional<std::string> name_for(const Answers& answers) const;
};

/// The findings of `texprobe COMMAND` on the student's device.
using RunCommand = std::function<Findings(const std::string& command)>;

/// What a device says to a lab's questions. Each command runs once.
class AnswerKey {
 public:
  /// `run` uses the `--device` called `device`.
  AnswerKey(Lab lab, std::string device, const RunCommand& run);

  /// One for each question.
  [[nodiscard]] std::vector<Feedback> check(const Answers& answers) const;

 private:
  Lab lab_;
  std::string device_;
  std::map<std::string, Findings> by_command_;
};

}  // namespace texprobe::lab
