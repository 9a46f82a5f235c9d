#include "host/cli/measuring.hpp"

#include <atomic>
#include <chrono>

namespace texprobe::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// `timeout` and job schedulers signal both the process and its group. Signals this close together
/// therefore count as one request to stop.
constexpr std::chrono::seconds same_request{1};

// These are global because a signal handler takes no context.
std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_time;

void note(int number) {
  if (first_signal == 0) {
    first_time = Clock::now();
    first_signal = number;
  } else if (Clock::now() - first_time.load() > same_request) {
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
  }
}

}  // namespace

StopSignals::StopSignals() {
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    sigaction(numbers[i], nullptr, &previous_[i]);
    // A signal that `nohup` has turned off stays off.
    if (previous_[i].sa_handler != SIG_IGN) sigaction(numbers[i], &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < numbers.size(); ++i) sigaction(numbers[i], &previous_[i], nullptr);
  first_signal = 0;
}

void StopSignals::heed() {
  switch (const int number = first_signal) {
    case 0: return;
    case SIGINT: throw Stopped{"stopped by Ctrl-C", number};
    case SIGTERM: throw Stopped{"stopped by SIGTERM", number};
    default: throw Stopped{"stopped by SIGHUP", number};
  }
}

}  // namespace texprobe::cli
