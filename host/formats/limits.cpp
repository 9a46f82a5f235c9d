#include "limits.hpp"

#include <fmt/format.h>

#include "refuse_line.hpp"

namespace texprobe::formats {
namespace {

/// Only a curve's points have a list of this name.
constexpr std::string_view curve_point_key = "cycles";

bool starts_a_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

}  // namespace

void check_head(std::size_t bytes, std::size_t line) {
  if (bytes > most_head_bytes)
    refuse_line(line, "the data must start within the first " + format_bytes(most_head_bytes));
}

void check_footprints(std::size_t footprints, std::size_t line) {
  if (footprints > most_curve_footprints)
    refuse_line(line,
                fmt::format("a curve may have {} footprints; thin it out", most_curve_footprints));
}

void JsonLimits::check_count(std::size_t count, std::size_t most, const char* what) const {
  if (count > most)
    refuse_line(line_, fmt::format("it holds more than the limit of {} {}", most, what));
}

void JsonLimits::take_string(std::string_view& text) {
  std::size_t end = 0;
  bool escaped = escaped_;
  for (; end < text.size() && (escaped || text[end] != '"'); ++end)
    escaped = !escaped && text[end] == '\\';
  const std::string_view part = text.substr(0, end);
  // A string that a piece's end has cut is matched in two parts.
  if (key_left_ && key_left_->starts_with(part)) {
    key_left_->remove_prefix(part.size());
  } else {
    key_left_.reset();
  }
  escaped_ = escaped;
  in_string_ = end == text.size();
  text.remove_prefix(in_string_ ? end : end + 1);
}

void JsonLimits::take_numbers(std::string_view& text) {
  std::size_t end = 0;
  std::size_t commas = 0;
  for (; end < text.size() && text[end] >= ',' && text[end] <= ':'; ++end)
    commas += text[end] == ',' ? 1 : 0;
  text.remove_prefix(end);
  if (commas == 0) return;
  key_left_.reset();
  if (!items_.empty()) check_count(items_.back() += commas, most_json_items, "items in one list");
}

void JsonLimits::check(std::string_view piece) {
  for (;;) {
    if (in_string_) take_string(piece);
    take_numbers(piece);
    if (piece.empty()) return;
    switch (piece.front()) {
      case '\n': ++line_; break;
      case '"':
        in_string_ = true;
        key_left_ = curve_point_key;
        break;
      case '{':
        check_count(++objects_, most_json_items, "runs and other objects; split the sweep");
        [[fallthrough]];
      case '[':
        if (key_left_ == "") check_count(++footprints_, most_curve_footprints, "footprints");
        key_left_.reset();
        items_.push_back(1);
        if (items_.size() > most_json_depth)
          refuse_line(line_, fmt::format("the JSON nests more than {} deep", most_json_depth));
        break;
      case '}':
      case ']':
        if (!items_.empty()) items_.pop_back();
        break;
      default: break;
    }
    piece.remove_prefix(1);
  }
}

void TableLimits::check(std::string_view piece) {
  // The counters of a copy can stay in registers.
  TableLimits now = *this;
  for (const char letter : piece) {
    const bool seen = letter == '\n' && now.last_ == '\r';
    now.last_ = letter;
    if (seen) continue;
    if (now.line_ > most_lines_)
      refuse_line(now.line_, fmt::format("a table may have {} lines", most_lines_));
    if (letter == '\n' || letter == '\r') {
      ++now.line_;
      now.line_bytes_ = 0;
    } else if ((now.length_ == Length::in_bytes || starts_a_letter(letter)) &&
               ++now.line_bytes_ > most_line_bytes) {
      refuse_line(now.line_, "it is longer than the limit of " + format_bytes(most_line_bytes));
    }
  }
  *this = now;
}

}  // namespace texprobe::formats
