#include "host/cli/recording_file.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "host/formats/files.hpp"
#include "probes/core/view/text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {

RecordingFile::RecordingFile(std::filesystem::path file, Earlier earlier)
    : file_{std::move(file)},
      claim_{formats::is_stream(file_) ? nullptr : formats::claim_file(file_)},
      earlier_{earlier} {}

std::filesystem::path RecordingFile::save(const Recording& recording) {
  ++requests_;
  if (saving_.valid()) saving_.wait();
  return write(recording);
}

void RecordingFile::save_in_background(Recording recording) {
  if (formats::is_stream(file_)) return;
  if (failed_ && !std::exchange(warned_, true))
    spdlog::warn("warning: cannot save to {} now; make room before this run ends",
                 printable(file_.string()));
  saving_ = std::async([this, request = ++requests_, before = std::move(saving_),
                        kept = std::move(recording)]() mutable {
    // Both are moved here, so that they do not outlive the work.
    const std::future<void> earlier = std::move(before);
    const Recording so_far = std::move(kept);
    if (earlier.valid()) earlier.wait();
    try {
      if (request == requests_) write(so_far);
    } catch (const std::runtime_error&) {
      failed_ = true;
    }
  });
}

std::filesystem::path RecordingFile::write(const Recording& recording) {
  const std::string text = formats::recording_to_json(recording);
  const bool may_replace =
      earlier_ == Earlier::complete || (earlier_ == Earlier::replace && !recording.unfinished);
  if (!may_replace && formats::holds_anything(file_)) {
    if (aside_.empty())
      aside_ = formats::make_new_folder(file_.parent_path() /
                                        (recording.unfinished ? "unfinished" : "overlapping"));
    formats::replace_file(aside_ / file_.filename(), text);
    return aside_ / file_.filename();
  }
  formats::replace_file(file_, text);
  earlier_ = Earlier::complete;
  std::error_code ignored;
  for (const OutputFile& stale : derived_) stale.remove_if_replaceable();
  if (!aside_.empty() && std::filesystem::remove(aside_ / file_.filename(), ignored))
    std::filesystem::remove(aside_, ignored);
  return file_;
}

}  // namespace texprobe::cli
