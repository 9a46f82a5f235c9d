#pragma once

#include <string>

#include "probes/advise/launch/variant_code.hpp"

namespace texprobe::advise::launches {

/// The header that `--emit` writes for `choice`. `readers` are the functions that must lie between
/// its two includes.
std::string emitted_code(const std::string& kernel, const Survey& survey, const Choice& choice,
                         const std::vector<std::string>& readers);

}  // namespace texprobe::advise::launches
