#include "recorded_option.hpp"

#include <algorithm>
#include <cctype>

#include "lists.hpp"

namespace texprobe {

std::string recorded_option(const Recording& recording, std::string_view option) {
  if (recording.study == "several") return "";
  // Quoted words are the user's own text, such as a note. They are every second part.
  std::string unquoted;
  bool quoted = true;
  for (const std::string& part : split(joined(split(recording.command_line, "\\'"), {}, ""), "'"))
    if (quoted = !quoted; !quoted) unquoted += part;
  std::ranges::replace(unquoted, '=', ' ');
  const std::vector<std::string> words = split(unquoted, " ");
  const auto found = std::ranges::find(words, "--" + std::string{option});
  if (words.end() - found < 2) return "";
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == ',' || c == ':' || c == '.';
  };
  return std::ranges::all_of(found[1], is_plain) ? found[1] : "";
}

}  // namespace texprobe
