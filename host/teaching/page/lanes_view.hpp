#pragma once

#include <nlohmann/json.hpp>

#include "host/devices/twin/twin_device.hpp"

namespace texprobe::page {

/// What the page's tab "Lanes" draws: one warp on an image, with its groups, banks and cost by the
/// rule of `twin`.
///
/// `request` has the `options` of `probe warp --tile`. Lanes that were moved by hand are in
/// `moved`, as [lane, x, y].
nlohmann::json lanes_view(const nlohmann::json& request, const Twin& twin);

}  // namespace texprobe::page
