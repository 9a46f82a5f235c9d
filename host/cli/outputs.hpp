#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

namespace texprobe::cli {

/// Where a command's results go. Every destination is checked as it is added, so before measuring.
class Outputs {
 public:
  enum class Content : std::uint8_t { recording, findings, points };

  /// Adds `--json`, `--csv`, `--all` and `--force`.
  static void add_options(CommandLine& line);
  static void add_record_option(CommandLine& line);

  /// Takes the destinations of `--json`, `--csv` and `--record`. None may be the file `input`.
  explicit Outputs(const CommandLine& line, std::string input = "");

  /// `name` is a file, or "-" for standard output. A file that holds a recording is replaced only
  /// with `--force`, since it cannot be made again.
  void add(Content content, const std::string& name);

  /// Writes every destination, the recording first, and goes on after a failure, which it then
  /// throws. Unless one of them is standard output, `out` gets the tables and figures.
  void deliver(const Recording& recording, const Findings& findings, std::ostream& out) const;

 private:
  struct Destination {
    Content content;
    std::string name;
  };

  std::string input_;
  bool force_;
  bool all_;
  std::vector<Destination> destinations_;
};

}  // namespace texprobe::cli
