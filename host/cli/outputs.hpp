#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "host/cli/command_line.hpp"
#include "host/cli/output_file.hpp"
#include "host/cli/recording_file.hpp"
#include "host/teaching/labs/shown_text.hpp"

namespace texprobe::cli {

/// Where a command's results go. A file that cannot be written is refused as it is added.
class Outputs {
 public:
  using Content = cli::Content;

  /// Whether a destination also takes the results of a run that stopped early.
  enum class Due : std::uint8_t { when_complete, always };

  /// Adds `--json`, `--csv`, `--all` and `--force`.
  static void add_options(CommandLine& line);
  /// Adds `--record` and `--raw`.
  static void add_recording_options(CommandLine& line);
  static void add_force_option(CommandLine& line);
  /// Adds `--output`, with `more` at the end of its help.
  static void add_report_option(CommandLine& line, const std::string& more = "");

  /// Takes the destinations of `--json`, which gets `json`, and of `--csv`, `--record`,
  /// `--emit` and `--output`.
  explicit Outputs(const CommandLine& line, Content json = Content::findings);

  /// `name` is a file, or "-" for standard output.
  void add(Content content, const std::string& name, Due due = Due::when_complete);

  /// Adds the file of the recording that is being continued.
  void add_own_recording(const std::string& name);

  [[nodiscard]] bool empty() const { return destinations_.empty(); }
  [[nodiscard]] bool keeps_recording() const;

  /// What takes the code for `--emit`; empty without that option.
  [[nodiscard]] std::function<void(std::string)> code_taker() const;

  /// Throws InputError if a destination may not be replaced. `measure` and `write` start with this,
  /// when the inputs have been read.
  void check() const;

  /// Saves what has been measured `so_far`, without holding up the measuring.
  void save_progress(Recording so_far) const;

  /// Writes `recording`, and returns the outputs that are still due. If it is unfinished, those are
  /// the ones that are `Due::always`. They go wherever it went, and never beside another recording.
  [[nodiscard]] Outputs save(const Recording& recording, std::ostream& out) const;

  /// Writes what `text_of` gives to every destination but the recording's, and goes on after a
  /// failure, which it then throws. Unless one of them is standard output, `out` gets `otherwise`.
  void write(const std::function<std::string(Content)>& text_of, std::ostream& out,
             const std::string& otherwise) const;

  /// The same for one recording.
  void write(const Results& results, std::ostream& out, const std::string& otherwise = "") const;

  /// The same, with the terminal's text as what is otherwise shown.
  void deliver(const Results& results, const Invocation& invocation) const;

 private:
  struct Destination {
    Content content;
    std::string name;
    Due due;
  };

  bool force_;
  bool all_;
  bool raw_;
  bool continues_ = false;
  /// The measuring is over, so a refused destination must not cost the others.
  bool measured_ = false;
  std::shared_ptr<RecordingFile> recording_file_;
  std::shared_ptr<std::string> code_;
  /// Why the recording is not where it was meant to be.
  std::string failure_;
  std::vector<Destination> destinations_;
};

}  // namespace texprobe::cli
