#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "host/cli/outputs.hpp"
#include "probes/core/study/campaign.hpp"

/// From `--device` to a Device, and running a plan on it until it ends or a signal stops it.
namespace texprobe::cli {

/// A signal asked the program to end.
struct Stopped : std::runtime_error {
  Stopped(const std::string& message, int number) : std::runtime_error{message}, signal{number} {}

  int signal;
};

/// While it lives, Ctrl-C, SIGTERM and SIGHUP are only noted, so that what was measured can be
/// saved. Another that comes over a second later ends the process at once.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// Throws Stopped if one has come.
  static void heed();

 private:
  static constexpr std::array numbers{SIGINT, SIGTERM, SIGHUP};

  std::array<struct sigaction, numbers.size()> previous_{};
};

struct NamedDevice {
  /// As `--device` takes it.
  std::string name;
  std::unique_ptr<Device> device;
  /// The recording that is replayed, if the command at hand is the one that made it.
  std::optional<Recording> made_by_this_command{};
};

void add_device(CommandLine& line);

/// What `--device` says, or else TEXPROBE_DEVICE.
std::optional<std::string> device_asked_for(const CommandLine& line);

/// The device that `--device` names, or else `earlier_name` unless that is `record:`, or else
/// TEXPROBE_DEVICE, or else the first GPU. It is never anything but a GPU unless that is asked for
/// by name.
NamedDevice open_device(const CommandLine& line, const Request& request = {},
                        const std::string& earlier_name = "");

/// The twin that takes over where the labs' recording ends; nothing for any other `device`.
std::optional<NamedDevice> stand_in_for(const NamedDevice& device);

/// If `device` is `record:FILE`, keeps other processes from that file while the result lives.
std::shared_ptr<const void> claim_for_replay(const NamedDevice& device);

/// If `device` is `record:FILE`, adds `recording` to that file.
void keep_for_replay(const NamedDevice& device, const Recording& recording);

/// Passes the message of a study on to the log.
void log_message(Severity severity, const std::string& text);

/// Runs `plan` on `device`, going on from any runs that `recording` has, and delivers the results.
/// If a signal or a RunError ends it early, it saves what was measured, and then throws. `paths`
/// are those that the user chose, with which it can be resumed.
void measure(NamedDevice device, const Plan& plan, const std::vector<Path>& paths,
             Recording recording, const Outputs& outputs, const Invocation& invocation);

}  // namespace texprobe::cli
