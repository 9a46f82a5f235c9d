#pragma once

#include <memory>
#include <optional>
#include <string>

#include "probes/core/experiment/device.hpp"

namespace texprobe {

/// What follows "`kind`:" in `name`, if it starts so.
inline std::optional<std::string> after(const std::string& name, const std::string& kind) {
  if (!name.starts_with(kind + ":")) return std::nullopt;
  return name.substr(kind.size() + 1);
}

/// The device that `name` stands for: a GPU's number, the model, a twin or a replay. Null if it is
/// none of these.
std::unique_ptr<Device> device_called(const std::string& name);

}  // namespace texprobe
