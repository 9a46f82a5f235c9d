#include "json_reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "refuse_line.hpp"
#include "texprobe/error.hpp"

namespace texprobe::formats {
namespace {

[[noreturn]] void refuse_at(std::string_view text, std::size_t position, const std::string& cause) {
  const auto breaks = std::ranges::count(text.substr(0, position), '\n');
  refuse_line(1 + static_cast<std::size_t>(breaks), cause);
}

}  // namespace

bool is_json(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t start = text.find_first_not_of(blanks);
  if (start == std::string_view::npos) return false;
  const std::size_t second = text.find_first_not_of(blanks, start + 1);
  return text[start] == '{' ||
         (text[start] == '[' &&
          (second == std::string_view::npos || text.find_first_of("[{]", second) == second));
}

nlohmann::json parse_json(std::string_view text) {
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size())
      refuse_at(text, text.size(), "it is cut short, so it is not valid JSON");
    // The library's message is "[its own code] what and where; last read: the whole token".
    const std::string message = error.what();
    const std::size_t start = message.find("] ") + 2;
    throw InputError("not valid JSON: " +
                     message.substr(start, message.find("; last read") - start));
  } catch (const nlohmann::json::out_of_range& error) {
    // This message has no place, but ends with the number in quotes.
    std::string_view number = error.what();
    number = number.substr(number.find('\'') + 1);
    number = number.substr(0, std::min<std::size_t>(number.find('\''), 40));
    refuse_at(text, text.find(number), fmt::format("the number {} is too large", number));
  }
}

}  // namespace texprobe::formats
