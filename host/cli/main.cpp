#include <csignal>
#include <iostream>

#include "program.hpp"

int main(int argc, char** argv) {
  // A reader that leaves early, or a limit on the size of files, must end in an error and not in
  // death before the other files are written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const int status = texprobe::cli::run({argv + 1, argv + argc}, std::cout, std::cerr);
  // A shell leaves a loop only if the command in it died of the signal.
  if (status > texprobe::cli::signal_status) {
    std::cout.flush();
    static_cast<void>(std::raise(status - texprobe::cli::signal_status));
  }
  return status;
}
