#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <memory>
#include <vector>

#include "host/cli/output_file.hpp"
#include "texprobe/recording.hpp"

namespace texprobe::cli {

/// The file that a run's recording goes to. No other run can have it meanwhile.
class RecordingFile {
 public:
  /// What happens to the file's present content: it must stay, a finished run may replace it, or it
  /// is an earlier part of this run.
  enum class Earlier : std::uint8_t { keep, replace, complete };

  /// Throws InputError if another process has claimed `file`.
  RecordingFile(std::filesystem::path file, Earlier earlier);

  /// `file` is made from the recording, and so is removed when that is replaced.
  void add_derived(const OutputFile& file) { derived_.push_back(file); }

  /// Writes `recording`, and returns where. An unfinished one never replaces another file, and
  /// goes into a new folder beside it. Throws RunError if it cannot be written.
  std::filesystem::path save(const Recording& recording);

  /// The same while measuring goes on. A failure is only warned of, since `save` may yet succeed.
  void save_in_background(Recording recording);

  /// Whether the file holds an earlier part of this same run.
  [[nodiscard]] bool holds_part() const { return earlier_ == Earlier::complete; }

 private:
  std::filesystem::path write(const Recording& recording);

  std::filesystem::path file_;
  std::shared_ptr<const void> claim_;
  Earlier earlier_;
  std::vector<OutputFile> derived_;
  /// The new folder that `save` has made, if any.
  std::filesystem::path aside_;
  /// How often saving was asked for. A save that has not begun gives way to a later one.
  std::atomic<unsigned> requests_ = 0;
  std::atomic<bool> failed_ = false;
  bool warned_ = false;
  std::future<void> saving_;
};

}  // namespace texprobe::cli
