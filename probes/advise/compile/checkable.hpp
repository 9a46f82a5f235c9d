#pragma once

#include <string>

namespace texprobe::advise {

/// Throws InputError unless the results of the source in `file`, which compiled to `ptx`, depend on
/// nothing but a thread's position and the image. Others could be neither compared nor timed as
/// they run in the user's program.
void require_checkable(const std::string& file, const std::string& ptx);

}  // namespace texprobe::advise
