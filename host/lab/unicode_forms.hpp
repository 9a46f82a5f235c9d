#pragma once

#include <string>
#include <string_view>

/// Unicode has several ways to write a letter such as é, and systems differ in which they save.
namespace texprobe::lab {

enum class UnicodeForm : unsigned char {
  /// NFC, as most systems save text.
  composed,
  /// NFD, as macOS names files.
  decomposed,
  /// NFKD, which also makes full-width letters, ligatures and no-break spaces plain.
  plain
};

/// `text` stays as it is if it is not UTF-8, or is longer than any name.
std::string in_form(UnicodeForm form, std::string_view text);

}  // namespace texprobe::lab
