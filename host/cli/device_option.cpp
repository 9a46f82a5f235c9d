#include "host/cli/measuring.hpp"

#include <spdlog/spdlog.h>

#include <cstdlib>

#include "host/devices/open.hpp"
#include "host/devices/replay/replay_device.hpp"
#include "host/formats/files.hpp"
#include "host/formats/inputs.hpp"
#include "host/teaching/labs/handouts.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "probes/cuda/cuda_device.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

std::string device_name(const CommandLine& line, const std::string& earlier_name) {
  // What a recording says must not lead to writing another file.
  if (!earlier_name.empty() && !earlier_name.starts_with("record:"))
    return line.text("device").value_or(earlier_name);
  return device_asked_for(line).value_or("0");
}

Recording recorded_so_far(const std::string& file) {
  formats::note_input(file);
  if (!formats::holds_anything(file)) return {};
  check_extensible(file);
  return formats::load_recording(file);
}

std::unique_ptr<Device> any_device_called(const std::string& name, const std::string& origin) {
  if (const auto file = after(name, "mystery")) {
    const std::string bytes = formats::read_file(*file);
    return lab::open_mystery(detail::within(*file, [&] { return lab::mystery_from(bytes); }));
  }

  if (const auto file = after(name, "record")) {
    formats::check_writable(*file);
    Recording earlier = recorded_so_far(*file);
    return open_replay(std::move(earlier), open_gpu(0));
  }
  if (std::unique_ptr<Device> device = device_called(name)) return device;
  throw InputError(
      origin + " '" + name +
      "' is neither a GPU's number nor model[:KEY=VALUE,...], twin:FILE, mystery:FILE, "
      "replay:FILE or record:FILE");
}

}  // namespace

void add_device(CommandLine& line) {
  line.add(grouped(
      measurement_group,
      {{"device", "DEVICE",
        "a GPU's number (default 0, or TEXPROBE_DEVICE); model[:capacity=48KiB,...], model:gpu=t4, "
        "twin:RECORDING or mystery:FILE, which simulate; replay:FILE, which answers from a "
        "recording; or record:FILE, which adds to one."}}));
}

std::optional<std::string> device_asked_for(const CommandLine& line) {
  const char* const usual =
      std::getenv("TEXPROBE_DEVICE");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  if (line.has("device") || usual == nullptr || *usual == '\0') return line.text("device");
  return usual;
}

NamedDevice open_device(const CommandLine& line, const Request& request,
                        const std::string& earlier_name) {
  const std::string name = device_name(line, earlier_name);
  if (const auto file = after(name, "replay")) {
    Recording recording = formats::load_recording(*file);
    std::optional<Recording> own;
    const auto is_the_same = [&](const Request& r) {
      return r.probe == request.probe && r.options == request.options;
    };
    if (std::ranges::any_of(recording.requests, is_the_same)) own = recording;
    return {name, open_replay(std::move(recording)), std::move(own)};
  }
  return {name, any_device_called(name, line.has("device") ? "--device" : "TEXPROBE_DEVICE")};
}

std::optional<NamedDevice> stand_in_for(const NamedDevice& device) {
  if (device.name != lab::labs_device()) return std::nullopt;
  const std::string name = std::string{"twin:"} + lab::labs_twin;
  return NamedDevice{name, device_called(name)};
}

std::shared_ptr<const void> claim_for_replay(const NamedDevice& device) {
  const auto file = after(device.name, "record");
  return file ? formats::claim_file(*file) : nullptr;
}

void keep_for_replay(const NamedDevice& device, const Recording& recording) {
  const auto file = after(device.name, "record");
  if (!file) return;
  Recording so_far = recorded_so_far(*file);
  if (so_far.runs.empty()) {
    so_far = recording;
    so_far.study = "several";
  }
  extend(so_far, recording);
  formats::replace_file(*file, formats::recording_to_json(so_far));
  spdlog::info("{} now holds {} runs", *file, so_far.runs.size());
}

}  // namespace texprobe::cli
