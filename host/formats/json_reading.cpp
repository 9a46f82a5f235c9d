#include "host/formats/json_reading.hpp"

// Only RapidJSON's reader is used: the documents of its last release do not compile with clang.
#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "host/formats/encoding.hpp"
#include "host/formats/limits.hpp"

namespace texprobe::formats {
namespace {

/// A document takes up to ten times its text, so a larger text is checked before it is built.
constexpr std::size_t most_unchecked_bytes = 8 * mib;

/// A message shows this much of a number, which is more than a double's digits.
constexpr std::size_t most_shown_digits = 40;

/// Holds what the parser finds to the limits, and builds the values if it is given memory for them.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
 public:
  explicit JsonBuilder(std::pmr::memory_resource* memory = nullptr) : memory_{memory} {}

  [[nodiscard]] Json root() const { return loose_.front(); }

  // NOLINTBEGIN(readability-identifier-naming,*-shadowing-base-method): RapidJSON calls these.
  bool Null() { return add({JsonKind::null, "null"}); }
  bool Bool(bool value) { return add({JsonKind::boolean, value ? "true" : "false"}); }
  bool RawNumber(const char* text, std::size_t size, bool /*copy*/) {
    return add({JsonKind::number, {text, size}});
  }
  bool String(const char* text, std::size_t size, bool /*copy*/) {
    return add(string_of({text, size}));
  }

  bool Key(const char* text, std::size_t size, bool /*copy*/) {
    if (memory_ != nullptr) loose_.push_back(string_of({text, size}));
    // Only a curve's points have a list of this name.
    awaits_footprint_ = std::string_view{text, size} == "cycles";
    return true;
  }

  bool StartArray() {
    if (awaits_footprint_) count(footprints_, most_curve_footprints, "footprints");
    return open();
  }

  bool StartObject() {
    count(objects_, most_json_items, "runs and other objects; split the sweep");
    return open();
  }

  bool EndArray(std::size_t size) {
    --depth_;
    if (memory_ == nullptr) return add({});
    Json* const items = std::pmr::polymorphic_allocator<Json>{memory_}.allocate(size);
    std::ranges::uninitialized_copy(std::span{loose_}.last(size), std::span{items, size});
    loose_.resize(loose_.size() - size);
    return add(Json{std::span<const Json>{items, size}});
  }

  bool EndObject(std::size_t size) {
    --depth_;
    if (memory_ == nullptr) return add({});
    JsonField* const fields = std::pmr::polymorphic_allocator<JsonField>{memory_}.allocate(size);
    const std::span<const Json> parts = std::span{loose_}.last(2 * size);
    for (std::size_t i = 0; i < size; ++i)
      std::construct_at(fields + i, JsonField{parts[2 * i].text(), parts[(2 * i) + 1]});
    loose_.resize(loose_.size() - parts.size());
    return add(Json{std::span<const JsonField>{fields, size}});
  }
  // NOLINTEND(readability-identifier-naming,*-shadowing-base-method)

 private:
  [[noreturn]] static void refuse_count(std::size_t most, const char* what) {
    throw InputError(fmt::format("it holds more than the limit of {} {}", most, what));
  }

  static void count(std::size_t& counter, std::size_t most, const char* what) {
    if (++counter > most) refuse_count(most, what);
  }

  /// An escape can spell half a letter even in a text that is UTF-8.
  static Json string_of(std::string_view text) {
    demand(is_utf8(text), "a string is not UTF-8, so it is not valid JSON");
    return {JsonKind::string, text};
  }

  bool open() {
    if (depth_ == most_json_depth)
      throw InputError(fmt::format("the JSON nests more than {} deep", most_json_depth));
    items_[++depth_] = 0;
    awaits_footprint_ = false;
    return true;
  }

  bool add(Json value) {
    count(items_[depth_], most_json_items, "items in one list");
    awaits_footprint_ = false;
    if (memory_ != nullptr) loose_.push_back(value);
    return true;
  }

  std::pmr::memory_resource* memory_;
  /// The names and values so far of the lists and objects that are open.
  std::vector<Json> loose_;
  /// The number of items so far at each depth.
  std::array<std::size_t, most_json_depth + 1> items_{};
  std::size_t depth_ = 0;
  std::size_t objects_ = 0;
  std::size_t footprints_ = 0;
  bool awaits_footprint_ = false;
};

/// What is wrong at `position` of `text`, where the parser gave up with `code`.
std::string syntax_fault(rapidjson::ParseErrorCode code, std::string_view text,
                         std::size_t position) {
  const std::string_view rest = text.substr(position, most_shown_digits);
  if (rest.empty()) return "it is cut short, so it is not valid JSON";
  if (code == rapidjson::kParseErrorNumberTooBig)
    return fmt::format("the number {} is too large",
                       rest.substr(0, rest.find_first_not_of("+-.0123456789eE")));
  const std::size_t line_start = text.substr(0, position).rfind('\n') + 1;
  return fmt::format("not valid JSON at column {}: {}", 1 + position - line_start,
                     rapidjson::GetParseError_En(code));
}

/// `stream` reads `text` or a copy of it.
template <unsigned flags, class Stream>
void parse(std::string_view text, Stream stream, JsonBuilder& builder) {
  // Numbers stay text, since RapidJSON's own conversion is inexact, and unsafe for some exponents.
  constexpr unsigned all_flags = flags | rapidjson::kParseNumbersAsStringsFlag;
  const auto line_at = [&](std::size_t position) {
    return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, position), '\n'));
  };
  rapidjson::ParseResult result;
  try {
    result = rapidjson::Reader{}.Parse<all_flags>(stream, builder);
  } catch (const InputError& error) {
    refuse_line(line_at(stream.Tell()), error.what());
  }
  if (result.IsError())
    refuse_line(line_at(result.Offset()), syntax_fault(result.Code(), text, result.Offset()));
}

}  // namespace

Json::Json(std::span<const JsonField> fields)
    : Json{JsonKind::object, fields.data(), fields.size()} {}

std::span<const JsonField> Json::fields() const {
  return {static_cast<const JsonField*>(data_), kind_ == JsonKind::object ? size_ : 0};
}

const Json* Json::find(std::string_view name) const {
  const Json* found = nullptr;
  for (const JsonField& field : fields())
    if (field.name == name) found = &field.value;
  return found;
}

JsonDocument::JsonDocument(std::string_view text) {
  text = without_mark(text);
  if (text.size() > most_unchecked_bytes) check_json(text);
  text_ = text;
  JsonBuilder builder{&memory_};
  parse<rapidjson::kParseInsituFlag>(text, rapidjson::InsituStringStream{text_.data()}, builder);
  root_ = builder.root();
}

bool is_json(std::string_view text) {
  const auto after_blanks = [](std::string_view rest) {
    return rest.substr(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
  };
  text = after_blanks(text);
  if (!text.starts_with('[')) return text.starts_with('{');
  text = after_blanks(text.substr(1));
  return text.empty() || text.find_first_of("[{]") == 0;
}

void check_json(std::string_view text) {
  JsonBuilder counter;
  parse<rapidjson::kParseNoFlags>(text, rapidjson::MemoryStream{text.data(), text.size()}, counter);
}

void refuse_json(const Json& found, std::string_view wanted) {
  const bool is_shown = found.kind() != JsonKind::string && !found.text().empty();
  throw InputError(fmt::format(
      "expected {}, found {}", wanted,
      is_shown ? std::string{found.text().substr(0, most_shown_digits)} : name_of(found.kind())));
}

}  // namespace texprobe::formats
