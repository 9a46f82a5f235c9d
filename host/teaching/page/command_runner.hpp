#pragma once

#include <optional>
#include <string>

#include "host/devices/twin/twin_device.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "host/teaching/page/remembering_device.hpp"

namespace texprobe::page {

struct CommandResult {
  Recording recording;
  /// The command had --raw or --all.
  bool raw = false;
  bool all = false;
  /// The twin took the place of the labs' recording.
  bool stood_in = false;

  /// What the terminal would print. A table may be wider than `columns`, since the page scrolls.
  [[nodiscard]] std::string text(std::size_t columns) const;
};

/// Runs the commands of the handouts as the terminal does without a GPU.
class CommandRunner {
 public:
  CommandRunner();

  /// `command` is `texprobe probe ...` or `texprobe advise PATTERN`. Unless it names a device, it
  /// runs on `mystery`, or else on the labs' device. Throws InputError for any other command.
  [[nodiscard]] CommandResult run(const std::string& command,
                                  const std::optional<lab::Mystery>& mystery = {}) const;

  [[nodiscard]] const Twin& twin() const { return twin_; }

 private:
  Recording recorded_;
  Twin twin_;
  mutable PastRuns twins_runs_;
};

}  // namespace texprobe::page
