#include "measuring.hpp"

#include <spdlog/spdlog.h>

#include <cstdlib>
#include <filesystem>

#include "cuda_device.hpp"
#include "files.hpp"
#include "formats.hpp"
#include "model_device.hpp"
#include "mystery.hpp"
#include "replay_device.hpp"

namespace texprobe::cli {
namespace {

std::string device_name(const CommandLine& line) {
  const char* const usual =
      std::getenv("TEXPROBE_DEVICE");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return line.text("device").value_or(usual == nullptr || *usual == '\0' ? "0" : usual);
}

/// What follows "`kind`:" in `name`, if it starts so.
std::optional<std::string> after(const std::string& name, const std::string& kind) {
  if (!name.starts_with(kind + ":")) return std::nullopt;
  return name.substr(kind.size() + 1);
}

Recording recorded_so_far(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::exists(file, ignored) ? formats::load_recording(file) : Recording{};
}

}  // namespace

void add_device(CommandLine& line) {
  line.add(
      "device", "DEVICE",
      "a GPU's number (default 0, or TEXPROBE_DEVICE); model[:capacity=48KiB,...] or mystery:FILE, "
      "which simulate; replay:FILE, which answers from a recording; or record:FILE, which adds to "
      "one");
}

std::unique_ptr<Device> open_device(const CommandLine& line) {
  const std::string name = device_name(line);
  if (name == "model") return open_model({});
  if (const auto parameters = after(name, "model")) return open_model(parse_model(*parameters));
  if (const auto file = after(name, "mystery")) return lab::open_mystery(*file);
  if (const auto file = after(name, "replay")) return open_replay(formats::load_recording(*file));
  if (const auto file = after(name, "record")) {
    formats::check_writable(*file);
    Recording earlier = recorded_so_far(*file);
    return open_replay(std::move(earlier), open_gpu(0));
  }
  if (name.empty() || name.size() > 4 ||
      name.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError((line.has("device") ? "--device '" : "TEXPROBE_DEVICE '") + name +
                     "' is neither a GPU's number nor model[:KEY=VALUE,...], mystery:FILE, "
                     "replay:FILE or record:FILE");
  }
  return open_gpu(std::stoi(name));
}

void measure(const CommandLine& line, Device& device, Recording& recording,
             const std::function<void(studies::Campaign&)>& plan) {
  recording.source = device.source();
  studies::Campaign campaign{device, recording};
  plan(campaign);
  const auto file = after(device_name(line), "record");
  if (!file) return;
  Recording so_far = recorded_so_far(*file);
  if (so_far.runs.empty()) {
    so_far = recording;
    so_far.study = "several";
  }
  extend(so_far, recording);
  formats::write_file(*file, formats::recording_to_json(so_far));
  spdlog::info("{} now holds {} runs", *file, so_far.runs.size());
}

}  // namespace texprobe::cli
