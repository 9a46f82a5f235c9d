#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amounts.hpp"

/// The sheets on which students give their answers: CSV, with a question and its answer on each
/// row.
namespace texprobe::lab {

struct Question {
  std::string key;
  /// It has no comma or semicolon, so that the sheet survives any spreadsheet.
  std::string ask;
  /// Such as "bytes" or "cycles"; nothing if the answer is a path.
  std::string unit;
};

/// By the question's key. The row "student" says whose sheet it is, or the row "lab" which lab's.
using Answers = std::map<std::string, std::string>;

/// The row of a lab's sheet that says what its student measured.
inline constexpr auto device_key = "device";

/// Under this key is text that was added to a sheet and is part of no answer, so it may be one that
/// is lacking.
inline constexpr auto stray_key = "?";

inline std::string answer_to(const Answers& answers, const std::string& key) {
  return answers.contains(key) ? answers.at(key) : "";
}

/// What is printed on a sheet. It has a `lab`, or else a `student` and a `stamp`.
struct Sheet {
  std::string lab;
  std::string student;
  /// Shows which cache the student was given, and so with which secret.
  std::string stamp;
  std::vector<Question> questions;
  /// With a `lab`: what the student measures, if that is known.
  std::string device{};
};

/// `sheet` as CSV, filled in as far as `answers` go.
std::string sheet_text(const Sheet& sheet, const Answers& answers = {});

std::vector<std::string> keys_of(std::span<const Question> questions);

/// Also takes rows such as "capacity: 48 KiB". Throws InputError if the bytes are not text, or if
/// one of `keys` has two different answers.
Answers answers_from(std::string_view bytes, std::span<const std::string> keys);

/// Whether `bytes` look like a sheet, though `answers_from` may find no answer in them.
bool resembles_sheet(std::string_view bytes, std::span<const std::string> keys);

}  // namespace texprobe::lab
