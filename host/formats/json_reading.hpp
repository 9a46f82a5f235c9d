#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "texprobe/detail/names.hpp"
#include "texprobe/detail/parsing.hpp"

namespace texprobe::formats {

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };
constexpr auto names_of(JsonKind /*tag*/) {
  return named("kind of value", "null", "boolean", "number", "string", "array", "object");
}

struct JsonField;

/// A view of one value. A recording has 700,000, so it is small, and owns nothing.
class Json {
 public:
  Json() = default;
  Json(JsonKind kind, std::string_view text) : Json{kind, text.data(), text.size()} {}
  explicit Json(std::span<const Json> items) : Json{JsonKind::array, items.data(), items.size()} {}
  explicit Json(std::span<const JsonField> fields);

  [[nodiscard]] JsonKind kind() const { return kind_; }

  /// A string's letters, or a number, a boolean or null as it was written. Like `items` and
  /// `fields`, it is empty for a value of another kind.
  [[nodiscard]] std::string_view text() const {
    if (kind_ == JsonKind::array || kind_ == JsonKind::object) return {};
    return {static_cast<const char*>(data_), size_};
  }
  [[nodiscard]] std::span<const Json> items() const {
    return {static_cast<const Json*>(data_), kind_ == JsonKind::array ? size_ : 0};
  }
  [[nodiscard]] std::span<const JsonField> fields() const;

  /// The last field called `name`, or null.
  [[nodiscard]] const Json* find(std::string_view name) const;

  /// Nothing unless it is a number that is written as a `Number`, and fits.
  template <class Number>
  [[nodiscard]] std::optional<Number> as() const {
    return kind_ == JsonKind::number ? detail::read_number<Number>(text()) : std::nullopt;
  }

 private:
  Json(JsonKind kind, const void* data, std::size_t size)
      : data_{data}, size_{static_cast<std::uint32_t>(size)}, kind_{kind} {}

  const void* data_ = nullptr;
  std::uint32_t size_ = 0;
  JsonKind kind_ = JsonKind::null;
};

struct JsonField {
  std::string_view name;
  Json value;
};

/// A parsed text, which holds all that its values view.
class JsonDocument {
 public:
  /// Throws as `check_json` does.
  explicit JsonDocument(std::string_view text);

  [[nodiscard]] const Json& root() const { return root_; }

 private:
  std::string text_;
  std::pmr::monotonic_buffer_resource memory_;
  Json root_;
};

/// Whether `text` starts as JSON. A list does too, but not a table's header with a unit in
/// brackets.
bool is_json(std::string_view text);

/// Throws InputError, with the line, if `text` is not JSON, nests too deep or holds too much. It
/// builds nothing.
void check_json(std::string_view text);

/// Throws InputError, which says that `wanted` was expected, and what was `found`.
[[noreturn]] void refuse_json(const Json& found, std::string_view wanted);

inline void expect(bool holds, const Json& found, std::string_view wanted) {
  if (!holds) refuse_json(found, wanted);
}

}  // namespace texprobe::formats
