#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/formats/files.hpp"
#include "probes/core/study/kernel_launch.hpp"

namespace texprobe::formats {

inline constexpr std::string_view launch_schema = "texprobe.launch/1";

/// The launch in `json`. `open` gives the bytes of each file that it names. Throws InputError,
/// which names the argument, its file and what was expected.
KernelLaunch launch_from(std::string_view json,
                         const std::function<FileView(const std::string&)>& open);

/// The same from the file `name`, or from the `launch.json` in that folder.
KernelLaunch load_launch(const std::string& name);

}  // namespace texprobe::formats
