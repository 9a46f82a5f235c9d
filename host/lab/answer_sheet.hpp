#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// The sheets on which students give their answers: CSV, with a question and its answer on each
/// row.
namespace texprobe::lab {

struct Question {
  std::string key;
  /// It has no comma or semicolon, so that the sheet survives any spreadsheet.
  std::string ask;
  /// "bytes", "cycles", "texels" or "passes"; nothing if the answer is a name.
  std::string unit;
};

/// By the question's key. The row "student" says whose sheet it is, or the row "lab" which lab's.
using Answers = std::map<std::string, std::string>;

/// A sheet to fill in, whose first row is `owner_key` and `owner`.
std::string blank_sheet(const std::string& owner_key, const std::string& owner,
                        std::span<const Question> questions);

/// Also takes rows such as "capacity: 48 KiB". Throws InputError if the bytes are not text, or if
/// one of `keys` has two different answers.
Answers answers_from(std::string_view bytes, std::span<const std::string> keys);

/// The amount in "48 KB", "48KiB", "49,152", "47,5 KiB" or "about 90 cycles", if `unit` suits it.
std::optional<double> amount_in(std::string_view answer, std::string_view unit);

}  // namespace texprobe::lab
