#pragma once

#include <functional>

#include "campaign.hpp"
#include "device_option.hpp"
#include "outputs.hpp"

namespace texprobe::cli {

using Plan = std::function<void(studies::Campaign&, const studies::Axes&)>;

/// Runs `plan` on `device`, going on from any runs that `recording` has, and delivers the results.
/// If a signal or a RunError ends it early, it saves what was measured, and then throws.
void measure(const NamedDevice& device, const Plan& plan, const studies::Axes& axes,
             Recording recording, const Outputs& outputs, const Invocation& invocation);

}  // namespace texprobe::cli
