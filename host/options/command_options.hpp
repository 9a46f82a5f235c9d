#pragma once

#include <span>
#include <string>
#include <vector>

#include "probes/core/probe.hpp"

namespace texprobe {

/// The options that one command takes, and the values that it was given. The program and the labs'
/// page both read their commands with this class.
class CommandOptions : public OptionValues {
 public:
  void add(const std::string& name, const std::string& value_name, const std::string& help) {
    declared_.push_back({name, value_name, help});
  }
  void add(const std::vector<Option>& more) { append(declared_, more); }
  void add_flag(const std::string& name, const std::string& help) { add(name, "", help); }

  [[nodiscard]] const std::vector<Option>& declared() const { return declared_; }

  /// Replaces the values and operands with those in `words`. Throws InputError for an option that
  /// is unknown or abbreviated, lacks its value, or is given twice.
  void read(std::span<const std::string> words);

  /// The words that are neither options nor their values.
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

  /// What was given for the `deciding` options, as a request to `probe`.
  [[nodiscard]] Request request_to(std::string_view probe,
                                   const std::vector<Option>& deciding) const;

  /// The same for all the options of `probe`, and for its operand, which must be the only one.
  [[nodiscard]] Request request_to(const Probe& probe) const;

 private:
  std::vector<Option> declared_;

  std::vector<std::string> operands_;
};

}  // namespace texprobe
