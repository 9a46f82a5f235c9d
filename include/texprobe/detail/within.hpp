#pragma once

#include <string>
#include <string_view>

#include "texprobe/error.hpp"

namespace texprobe::detail {

/// What `action` returns. An InputError from it gets `place` in front: a file, a field, an option.
template <class Action>
decltype(auto) within(std::string_view place, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(std::string{place} + ": " + error.what());
  }
}

}  // namespace texprobe::detail
