#include "host/devices/open.hpp"
#include "host/devices/replay/replay_device.hpp"
#include "host/devices/twin/twin_device.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "texprobe/formats.hpp"

namespace texprobe {

std::unique_ptr<Device> device_called(const std::string& name) {
  if (name == "model") return open_model({});
  if (const auto parameters = after(name, "model")) return open_model(parse_model(*parameters));
  if (const auto file = after(name, "twin")) return open_twin(formats::load_recording(*file));
  if (const auto file = after(name, "replay")) return open_replay(formats::load_recording(*file));
  const auto number = detail::read_number<std::uint16_t>(name);
  return number ? open_gpu(*number) : nullptr;
}

}  // namespace texprobe
