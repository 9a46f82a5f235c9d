#include "host/cli/new_process.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "host/formats/files.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

/// Names the file with the runs, which lies in memory and stays open in the new process.
constexpr auto runs_variable = "TEXPROBE_EARLIER_RUNS";

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment then.
void go_on_in_new_process(const Recording& recording) {
  const std::string file = "/proc/self/fd/" + std::to_string(memfd_create("texprobe", 0));
  std::vector<std::string> words =
      split(formats::read_file("/proc/self/cmdline"), std::string(1, '\0'));
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.back() = nullptr;
  if (std::ofstream{file} << formats::recording_to_json(recording) << std::flush &&
      setenv(runs_variable, file.c_str(), 1) == 0)
    execv("/proc/self/exe", arguments.data());
  throw RunError("a variant faulted, and no new process could go on with the others: " +
                 std::generic_category().message(errno));
}

std::vector<Run> runs_of_earlier_process() {
  const char* const file = std::getenv(runs_variable);
  if (file == nullptr) return {};
  return formats::recording_from_json(formats::read_file(file)).runs;
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace texprobe::cli
