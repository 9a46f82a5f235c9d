#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "texprobe/device.hpp"

namespace texprobe::studies {

struct CheckResult {
  enum class Outcome : std::uint8_t { passed, failed, skipped };

  std::string_view claim;
  Outcome outcome = Outcome::skipped;
  /// What was wrong.
  std::string fault;
};

/// Holds `device` to what must be true of any GPU, and hands each result to `report` as it comes.
/// Without `timing`, the checks that depend on time are skipped; the others launch every kernel.
void selftest(Device& device, bool timing, const std::function<void(const CheckResult&)>& report);

}  // namespace texprobe::studies
