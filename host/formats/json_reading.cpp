#include "host/formats/json_reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "host/formats/limits.hpp"

namespace texprobe::formats {
namespace {

using Json = nlohmann::json;

bool is_json_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

[[noreturn]] void refuse_at(std::string_view text, std::size_t position, const std::string& cause) {
  const auto breaks = std::ranges::count(text.substr(0, position), '\n');
  refuse_line(1 + static_cast<std::size_t>(breaks), cause);
}

/// Counts the lists, objects and items of a text. The parser takes six times as long to find them.
class JsonCounter {
 public:
  /// Takes each character outside the strings but for the blanks, and the whole of each string.
  void see(std::string_view token) {
    const char first = token.front();
    if (first == ':') return;
    if (first == '}' || first == ']') {
      if (!items_.empty()) items_.pop_back();
    } else if (first != ',' && (last_ == "," || last_ == "[" || last_ == "{") && !items_.empty()) {
      count(items_.back(), most_json_items, "items in one list");
    }
    if (first == '{') count(objects_, most_json_items, "runs and other objects; split the sweep");
    if (first == '{' || first == '[') {
      // Only a curve's points have a list of this name.
      if (last_ == R"("cycles")") count(footprints_, most_curve_footprints, "footprints");
      items_.push_back(0);
      if (items_.size() > most_json_depth)
        throw InputError(fmt::format("the JSON nests more than {} deep", most_json_depth));
    }
    last_ = token;
  }

 private:
  static void count(std::size_t& counter, std::size_t most, const char* what) {
    if (++counter > most)
      throw InputError(fmt::format("it holds more than the limit of {} {}", most, what));
  }

  std::size_t objects_ = 0;
  std::size_t footprints_ = 0;
  /// The items so far of each list or object that is open.
  std::vector<std::size_t> items_;
  std::string_view last_;
};

}  // namespace

bool is_json(std::string_view text) {
  const auto after_blanks = [](std::string_view rest) {
    return std::string_view{std::ranges::find_if_not(rest, is_json_blank), rest.end()};
  };
  text = after_blanks(text);
  if (!text.starts_with('[')) return text.starts_with('{');
  text = after_blanks(text.substr(1));
  return text.empty() || text.find_first_of("[{]") == 0;
}

void check_json_limits(std::string_view text) {
  std::size_t position = 0;
  try {
    JsonCounter counter;
    for (std::size_t end = 0; position < text.size(); position = end) {
      end = position + 1;
      if (is_json_blank(text[position])) continue;
      for (bool quoted = text[position] == '"'; quoted && end < text.size(); ++end) {
        quoted = text[end] != '"';
        if (text[end] == '\\') ++end;
      }
      counter.see(text.substr(position, end - position));
    }
  } catch (const InputError& error) {
    refuse_at(text, position, error.what());
  }
}

Json parse_json(std::string_view text) {
  check_json_limits(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size())
      refuse_at(text, text.size(), "it is cut short, so it is not valid JSON");
    // The library's message is "[its own code] what and where; last read: the whole token".
    const std::string message = error.what();
    const std::size_t start = message.find("] ") + 2;
    throw InputError("not valid JSON: " +
                     message.substr(start, message.find("; last read") - start));
  } catch (const Json::out_of_range& error) {
    // This message has no place, but ends with the number in quotes.
    std::string_view number = error.what();
    number = number.substr(number.find('\'') + 1);
    number = number.substr(0, std::min<std::size_t>(number.find('\''), 40));
    refuse_at(text, text.find(number), fmt::format("the number {} is too large", number));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): `parse_json` has limited the depth.
void discard(Json& json) {
  for (Json& item : json)
    if (item.is_structured()) discard(item);
  json.clear();
}

}  // namespace texprobe::formats
