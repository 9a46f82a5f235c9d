#pragma once

#include <filesystem>

/// The files that a command has read. `view_file` notes them, so no command has to list its own.
namespace texprobe::formats {

/// Lives for as long as a command runs, and there is one at a time. Without it, nothing is noted.
class RunningCommand {
 public:
  RunningCommand();
  RunningCommand(const RunningCommand&) = delete;
  RunningCommand& operator=(const RunningCommand&) = delete;
  ~RunningCommand();

  static bool exists();
};

/// `file` need not exist yet.
void note_input(const std::filesystem::path& file);

/// Throws InputError if `file` is an input, under any of its names.
void check_not_input(const std::filesystem::path& file);

}  // namespace texprobe::formats
