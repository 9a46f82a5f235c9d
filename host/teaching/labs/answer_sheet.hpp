#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The sheets on which students give their answers: CSV, with a question and its answer on each
/// row.
namespace texprobe::lab {

struct Question {
  std::string key;
  /// The prompt. It has no comma or semicolon, so that the sheet survives any spreadsheet.
  std::string ask;
  /// Such as "bytes" or "cycles"; empty if the answer is a path.
  std::string unit;
};

/// The filled-in rows of a sheet, by key. Beside the questions there may be "lab", "student",
/// "stamp" and the two keys below.
using Answers = std::map<std::string, std::string>;

/// The row of a lab's sheet that says what its student measured.
inline constexpr auto device_key = "device";

/// Text that was added to a sheet outside any answer. It may be an answer in the wrong place.
inline constexpr auto stray_key = "?";

/// A sheet is some 400 bytes, and its notes a few thousand. A file with this much text is taken for
/// a recording or a report.
inline constexpr std::size_t most_sheet_bytes = 65536;

inline std::string answer_to(const Answers& answers, const std::string& key) {
  return answers.contains(key) ? answers.at(key) : "";
}

/// Whether `text`, such as "idk" or "?", could not be an amount or a path even to a kind reader.
bool says_nothing(const std::string& text);

/// What is printed on a sheet. A lab's sheet has a `lab`, and a mystery cache's has a `student` and
/// a `stamp`.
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

/// Reads the rows of `questions`, and those that identify the sheet. A row may also be a line such
/// as "capacity: 48 KiB". Throws InputError if `bytes` are not text, or a row has two answers.
Answers answers_from(std::string_view bytes, std::span<const Question> questions);

/// Whether `bytes` look like a sheet, though `answers_from` may find no answer in them.
bool resembles_sheet(std::string_view bytes, std::span<const Question> questions);

}  // namespace texprobe::lab
