// Runs a command several times, with its output discarded, and prints four figures: the median and
// the longest seconds of the whole process, its most resident memory in MB, and its last status.
// Usage: stopwatch TIMES COMMAND...

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <vector>

#include "analysis/statistics.hpp"
#include "texprobe/detail/units.hpp"

int main(int argc, char** argv) try {
  const std::span words{argv, static_cast<std::size_t>(argc)};
  if (words.size() < 3) throw texprobe::InputError("usage: stopwatch TIMES COMMAND...");
  std::vector<double> seconds(std::max<std::size_t>(1, texprobe::parse_count(words[1])));
  long most_kib = 0;
  int status = 0;
  for (double& one : seconds) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
      dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
      execvp(words[2], &words[2]);
      _exit(127);
    }
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
      throw texprobe::RunError("cannot run the command");
    one = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    most_kib = std::max(most_kib, usage.ru_maxrss);
  }
  fmt::print("{:.3f} {:.3f} {} {}\n", texprobe::median(seconds), std::ranges::max(seconds),
             most_kib * 1024 / 1'000'000,
             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "stopwatch: {}\n", error.what());
  return 1;
}
