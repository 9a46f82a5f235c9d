#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace texprobe {

/// What `text_of` gives for each of `items`, with `separator` between. Empty texts are left out.
template <class Items, class TextOf = std::identity>
std::string joined(const Items& items, TextOf text_of = {}, std::string_view separator = ", ") {
  std::string list;
  for (const auto& item : items) {
    const std::string text{std::invoke(text_of, item)};
    if (!text.empty()) list.append(list.empty() ? "" : separator).append(text);
  }
  return list;
}

/// "a, b or c", if `conjunction` is "or".
inline std::string joined_with(const std::string& conjunction, std::vector<std::string> items) {
  if (items.size() < 2) return joined(items);
  const std::string last = items.back();
  items.pop_back();
  return joined(items) + " " + conjunction + " " + last;
}

inline std::string joined_with_and(const std::vector<std::string>& items) {
  return joined_with("and", items);
}

/// "1 way", or "2 ways". `plural` is for a `noun` that does not just take an s.
inline std::string count_of(std::size_t count, const std::string& noun,
                            const std::string& plural = "") {
  if (count == 1) return "1 " + noun;
  return std::to_string(count) + " " + (plural.empty() ? noun + "s" : plural);
}

/// The position of `item` in `items`, where it is added if it is new.
template <class T>
std::size_t find_or_add(std::vector<T>& items, const std::type_identity_t<T>& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
  return static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
}

template <class T>
void append(std::vector<T>& items, const std::type_identity_t<std::vector<T>>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// The parts of `text` between each `separator`, empty ones too.
inline std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

}  // namespace texprobe
