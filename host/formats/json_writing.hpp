#pragma once

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "host/formats/fields.hpp"

namespace texprobe::formats {

using OrderedJson = nlohmann::ordered_json;

/// A whole number is written without a fraction.
inline OrderedJson json_of(double number) {
  const bool whole = std::abs(number) < 0x1p53 && number == std::floor(number);
  return whole ? OrderedJson(static_cast<std::int64_t>(number)) : OrderedJson(number);
}

/// Cycles and counts by turns.
inline OrderedJson json_of(const Histogram& histogram) {
  OrderedJson flat = OrderedJson::array();
  for (const auto& [cycles, count] : histogram) {
    flat.push_back(cycles);
    flat.push_back(count);
  }
  return flat;
}

template <class T>
OrderedJson json_of(const T& value) {
  if constexpr (std::is_enum_v<T>)
    return name_of(value);
  else
    return value;
}

template <class T>
OrderedJson json_of(const std::optional<T>& value) {
  return value ? json_of(*value) : OrderedJson{};
}

template <class T>
OrderedJson json_of(const std::vector<T>& values) {
  OrderedJson array = OrderedJson::array();
  for (const T& value : values) array.push_back(json_of(value));
  return array;
}

inline OrderedJson json_of(const Stored& stored) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>)
          return OrderedJson{};
        else
          return json_of(held);
      },
      stored);
}

/// What is unknown, and so empty or zero, is left out.
inline OrderedJson json_of(const Source& source) {
  OrderedJson object;
  visit_source(source, [&]<class T>(const char* name, const T& field) {
    if (std::is_enum_v<T> || field != T{}) object[name] = json_of(field);
  });
  return object;
}

/// On one line. Bytes that are not UTF-8, as a command line may hold, are replaced.
inline std::string text_of(const OrderedJson& json) {
  return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

/// A JSON array with each of `items` on a line of its own.
inline std::string array_of_lines(const std::vector<std::string>& items) {
  std::string text = "[";
  for (const std::string& item : items) text += (text.size() == 1 ? "\n" : ",\n") + item;
  return text + (items.empty() ? "]" : "\n]");
}

}  // namespace texprobe::formats
