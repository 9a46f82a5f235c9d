#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "model_device.hpp"
#include "roster.hpp"

/// A simulated cache for each student, which only probing reveals.
///
/// The secret and a student's ID give a token, and the token gives the cache. Both steps are fixed
/// for good: a class is graded with whatever release is installed by then.
namespace texprobe::lab {

/// The secret cannot be worked out from it, except by guessing.
std::string token_for(std::string_view secret, const Student& student);

ModelParameters cache_for(const std::string& token);

/// The text of the file that a student gets.
std::string mystery_file(const Student& student, const std::string& token);

/// The cache of that `file`, as a device whose source says nothing of its geometry. Throws
/// InputError if the file is not one, or was changed.
std::unique_ptr<Device> open_mystery(const std::string& file);

}  // namespace texprobe::lab
