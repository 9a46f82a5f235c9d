#pragma once

#include <cstddef>
#include <string>

#include "texprobe/error.hpp"

namespace texprobe::formats {

[[noreturn]] inline void refuse_line(std::size_t line, const std::string& cause) {
  throw InputError("line " + std::to_string(line) + ": " + cause);
}

}  // namespace texprobe::formats
