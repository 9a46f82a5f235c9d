#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "answer_sheet.hpp"

/// The files that a class handed in.
namespace texprobe::lab {

struct HandedIn {
  /// A garbled file resembles a sheet, but its rows do not part into questions and answers.
  enum class Kind : std::uint8_t { sheet, garbled, broken, attachment };

  /// From the folder down.
  std::string file;
  Kind kind = Kind::sheet;
  /// With the rows `lab`, `student` and `stamp`.
  Answers answers{};
  /// What is wrong with a broken one.
  std::string fault{};
};

/// The files in `folder` and below it, in order, with their answers to the questions `keys`. It
/// leaves out `own_files`, hidden files, receipts, caches and web pages.
std::vector<HandedIn> read_handed_in(const std::filesystem::path& folder,
                                     std::vector<std::string> keys,
                                     std::span<const std::string> own_files);

}  // namespace texprobe::lab
