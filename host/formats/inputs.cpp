#include "host/formats/inputs.hpp"

#include <mutex>
#include <optional>
#include <set>

#include "host/formats/files.hpp"
#include "texprobe/error.hpp"

namespace texprobe::formats {
namespace {

// These are global, since a reader that had to be handed them could be called without.
std::mutex inputs_mutex;
std::optional<std::set<std::filesystem::path>> noted_inputs;

}  // namespace

RunningCommand::RunningCommand() {
  const std::scoped_lock lock{inputs_mutex};
  noted_inputs.emplace();
}

RunningCommand::~RunningCommand() {
  const std::scoped_lock lock{inputs_mutex};
  noted_inputs.reset();
}

bool RunningCommand::exists() {
  const std::scoped_lock lock{inputs_mutex};
  return noted_inputs.has_value();
}

void note_input(const std::filesystem::path& file) {
  const std::scoped_lock lock{inputs_mutex};
  if (noted_inputs) noted_inputs->insert(file);
}

void check_not_input(const std::filesystem::path& file) {
  const std::scoped_lock lock{inputs_mutex};
  if (!noted_inputs) return;
  for (const std::filesystem::path& input : *noted_inputs) {
    if (same_file(input, file))
      throw InputError(file.string() + " is an input" +
                       (input == file ? "" : ", which was read as " + input.string()) +
                       ", so it stays; choose another name");
  }
}

}  // namespace texprobe::formats
