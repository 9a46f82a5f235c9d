#pragma once

#include "model_device.hpp"

namespace texprobe::model {

/// Throws InputError, naming the key, unless `parameters` describe a cache that can be built.
void check_parameters(const ModelParameters& parameters);

}  // namespace texprobe::model
