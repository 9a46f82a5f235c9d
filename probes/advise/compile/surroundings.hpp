#pragma once

#include <string>
#include <vector>

#include "texprobe/detail/embedded.hpp"

/// What every source is compiled with.
namespace texprobe::advise {

/// The headers of device/, and stand-ins for the standard ones, which NVRTC lacks.
std::vector<EmbeddedFile> known_headers();

/// For a GPU of `compute_capability`, or for any if that is empty. See `target_option`.
std::vector<std::string> usual_options(std::string compute_capability, bool ptx = false);

}  // namespace texprobe::advise
