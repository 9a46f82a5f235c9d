#pragma once

#include <span>

#include "probes/core/study/campaign.hpp"
#include "probes/core/study/kernel_launch.hpp"

namespace texprobe::advise::launches {

/// The type of a parameter or a variable, as device/survey.cuh describes it.
struct ValueType {
  enum class Role : std::uint8_t { plain, pointer, handle };

  std::size_t bytes = 0;
  Role role = Role::plain;
  /// The bytes of each number in it or behind it: negative for floats, and 0 if that is unknown.
  int number = 0;
};

/// Holds the arguments of `launch`, and then its constants, to `types`. It converts a scalar as a
/// call in C++ would, where that loses nothing but a float's last digits. Throws InputError, which
/// names the argument and what was expected.
void fit_to(std::span<const ValueType> types, KernelLaunch& launch, const Log& log);

}  // namespace texprobe::advise::launches
