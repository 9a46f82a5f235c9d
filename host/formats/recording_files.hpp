#pragma once

#include <string>
#include <string_view>

namespace texprobe::formats {

/// `name`, or the recording in it if it is a folder that `characterize` made.
std::string recording_file(const std::string& name);

/// Whether the file `name` starts as a recording does.
bool holds_recording(const std::string& name);

/// Whether `text` names the recording's schema, of any version.
bool looks_like_recording(std::string_view text);

}  // namespace texprobe::formats
