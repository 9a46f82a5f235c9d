#include "host/formats/json_reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/iterator/filter_iterator.hpp>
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

/// Counts what the library's parser finds, and throws InputError once a count passes its limit. The
/// parser's own callback could do this too, but takes quadratic time on a long list of objects.
class JsonCounter final : public Json::json_sax_t {
 public:
  bool null() override { return add_item(); }
  bool boolean(bool /*value*/) override { return add_item(); }
  bool number_integer(number_integer_t /*value*/) override { return add_item(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_item(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return add_item();
  }
  bool string(string_t& /*value*/) override { return add_item(); }
  bool binary(binary_t& /*value*/) override { return add_item(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool start_object(std::size_t /*size*/) override {
    count(objects_, most_json_items, "runs and other objects; split the sweep");
    return open();
  }

  bool key(string_t& name) override {
    // Only a curve's points have a list of this name.
    at_curve_point_ = name == std::string_view{"cycles"};
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  static void count(std::size_t& counter, std::size_t most, const char* what) {
    if (++counter > most)
      throw InputError(fmt::format("it holds more than the limit of {} {}", most, what));
  }

  bool add_item() {
    at_curve_point_ = false;
    if (!items_.empty()) count(items_.back(), most_json_items, "items in one list");
    return true;
  }

  bool open() {
    if (at_curve_point_) count(footprints_, most_curve_footprints, "footprints");
    add_item();
    items_.push_back(0);
    if (items_.size() > most_json_depth)
      throw InputError(fmt::format("the JSON nests more than {} deep", most_json_depth));
    return true;
  }

  bool close() {
    items_.pop_back();
    return true;
  }

  std::size_t objects_ = 0;
  std::size_t footprints_ = 0;
  /// The items so far of each list or object that is open.
  std::vector<std::size_t> items_;
  bool at_curve_point_ = false;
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
  // The parser keeps every blank in memory, so it gets only the first of each run. It does not tell
  // where it is, either, so the filter notes that.
  std::size_t position = 0;
  const auto is_kept = [&](const char& letter) {
    position = static_cast<std::size_t>(&letter - text.data());
    return position == 0 || !is_json_blank(letter) || !is_json_blank(text[position - 1]);
  };
  try {
    JsonCounter counter;
    Json::sax_parse(boost::make_filter_iterator(is_kept, text.begin(), text.end()),
                    boost::make_filter_iterator(is_kept, text.end(), text.end()), &counter);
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
