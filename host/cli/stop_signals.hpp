#pragma once

#include <array>
#include <csignal>
#include <stdexcept>
#include <string>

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

}  // namespace texprobe::cli
