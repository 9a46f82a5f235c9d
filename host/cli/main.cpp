#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "host/cli/program.hpp"

namespace {

/// Standard output, where a reader such as `head` may leave early without that being a failure.
class StandardOutput final : public std::streambuf {
 protected:
  std::streamsize xsputn(const char* text, std::streamsize count) override {
    const auto bytes = static_cast<std::size_t>(count);
    const bool written = std::fwrite(text, 1, bytes, stdout) == bytes && std::fflush(stdout) == 0;
    return written || errno == EPIPE ? count : 0;
  }
  int_type overflow(int_type next) override {
    const char letter = traits_type::to_char_type(next);
    return xsputn(&letter, 1) == 1 ? next : traits_type::eof();
  }
};

}  // namespace

int main(int argc, char** argv) {
  // A reader that leaves early, or a limit on the size of files, must not kill the process
  // before the other files are written.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  winsize size{};
  const bool terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  // No table fits into fewer than 40 columns.
  const std::size_t columns = terminal ? std::max<std::size_t>(40, size.ws_col) : 80;
  StandardOutput buffer;
  std::ostream out{&buffer};
  const int status = texprobe::cli::run({argv + 1, argv + argc}, out, std::cerr, columns);
  // A shell leaves a loop only if the command in it died of the signal.
  if (status > texprobe::cli::signal_status) {
    static_cast<void>(std::raise(status - texprobe::cli::signal_status));
  }
  return status;
}
