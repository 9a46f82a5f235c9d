#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "host/teaching/labs/answer_sheet.hpp"

/// The files that a class handed in.
namespace texprobe::lab {

struct HandedIn {
  /// Its path, from the folder of the submissions down.
  std::string file;
  Answers answers{};
  /// If it cannot be marked, these are its student's status and the reason. The status is "missing"
  /// for an attachment, "unreadable" for a sheet whose rows have no cells, and otherwise "broken".
  std::string status{};
  std::string fault{};
};

/// The files in `folder` and below it, in order, with their answers to `questions`. It leaves out
/// the instructor's `own_files`, hidden files, receipts, caches and web pages.
std::vector<HandedIn> read_handed_in(const std::filesystem::path& folder,
                                     std::span<const Question> questions,
                                     std::span<const std::string> own_files);

}  // namespace texprobe::lab
