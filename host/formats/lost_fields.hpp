#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace texprobe::formats {

/// A field of the recording in `text` that reading it and writing it again would drop.
std::optional<std::string> field_lost_in_rewriting(std::string_view text);

}  // namespace texprobe::formats
