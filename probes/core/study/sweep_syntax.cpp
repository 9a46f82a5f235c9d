#include "probes/core/study/sweep_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <optional>

#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/parsing.hpp"

namespace texprobe {
namespace {

/// Enough to step through any L1 line by line.
constexpr std::size_t most_values = 4096;

std::vector<std::string> values_in(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts = split(text, separator);
  for (std::string& part : parts) {
    boost::algorithm::trim(part);
    if (part.empty()) throw InputError("'" + std::string{text} + "' lacks a value");
  }
  return parts;
}

struct Range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t step = 1;
  bool multiplies = false;

  /// The value after `value`, unless that is past the end.
  [[nodiscard]] std::optional<std::uint64_t> after(std::uint64_t value) const {
    if (multiplies ? value > last / step : last - value < step) return std::nullopt;
    return multiplies ? value * step : value + step;
  }
};

Range parse_range(const std::string& item, const ParseValue& parse) {
  const std::vector<std::string> parts = values_in(item, ":");
  if (parts.size() > 3)
    throw InputError("'" + item + "' is not FIRST:LAST:STEP or FIRST:LAST:xFACTOR");
  Range range{.first = parse(parts.front()), .last = parse(parts[parts.size() > 1 ? 1 : 0])};
  if (parts.size() == 3) {
    range.multiplies = parts[2].starts_with('x');
    range.step = range.multiplies ? parse_count(parts[2].substr(1)) : parse(parts[2]);
  }
  if (range.last < range.first) throw InputError("'" + item + "' ends before it starts");
  if (range.step == 0 || (range.multiplies && (range.step == 1 || range.first == 0)))
    throw InputError("'" + item + "' never advances");
  return range;
}

/// A run of this many experiments takes minutes and makes a recording of tens of megabytes.
constexpr double most_combinations = 20000;

std::uint64_t parse_amount(const Setting& s, std::string_view text, bool in_bytes) {
  if (!in_bytes) return s.least == 0 ? parse_count(text, s.most) : parse_positive(text, s.most);
  const std::uint64_t bytes = parse_bytes(text);
  if (s.fits_32_bits && s.unit == Unit::bytes && bytes > UINT32_MAX)
    throw InputError(format_bytes(bytes) + " is too large");
  return bytes;
}

/// The values that `text` gives for `s`, in order and each once.
std::vector<Amount> parse_amounts(const Setting& s, const std::string& text) {
  if (s.unit == Unit::flag) return {{1}};
  std::vector<Amount> amounts;
  const auto add_numbers = [&](const std::string& part, bool in_bytes) {
    const auto parse = [&](std::string_view one) { return parse_amount(s, one, in_bytes); };
    for (const std::uint64_t number : parse_sweep(part, parse))
      find_or_add(amounts, {number, in_bytes});
  };
  if (s.named == nullptr && (s.unit == Unit::count || s.unit == Unit::bytes)) {
    add_numbers(text, s.unit == Unit::bytes);
    return amounts;
  }
  for (const std::string& item : split_list(text)) {
    if (s.named != nullptr) {
      for (const Amount& amount : s.named(item)) find_or_add(amounts, amount);
    } else if ((s.unit == Unit::count_or_max && item == "max") ||
               (s.unit == Unit::count_or_any && item == "any")) {
      find_or_add(amounts, {Amount::max});
    } else if (s.unit == Unit::count_or_any &&
               item.find_first_of("0123456789") == std::string::npos) {
      throw InputError("'" + item + "' is neither a number nor any");
    } else {
      add_numbers(item,
                  s.unit == Unit::texels && item.find_first_of("bBkKmMgG") != std::string::npos);
    }
  }
  return amounts;
}

}  // namespace

std::uint32_t parse_positive(std::string_view text, std::uint32_t most) {
  const auto count = detail::read_number<std::uint32_t>(text);
  if (!count || *count == 0 || *count > most)
    throw InputError(fmt::format("'{}' is not a whole number from 1 to {}", text, most));
  return *count;
}

std::vector<std::string> split_list(std::string_view text) { return values_in(text, ","); }

std::vector<std::uint64_t> parse_sweep(std::string_view text, const ParseValue& parse) {
  std::vector<std::uint64_t> values;
  for (const std::string& item : split_list(text)) {
    const Range range = parse_range(item, parse);
    for (std::optional value = range.first; value; value = range.after(*value)) {
      if (std::ranges::count(values, *value) == 0) values.push_back(*value);
      if (values.size() > most_values)
        throw InputError("'" + item + "' makes more than " + std::to_string(most_values) +
                         " values; use a larger step");
    }
  }
  return values;
}

Axes axes_from(const std::vector<Setting>& settings, const OptionValues& request) {
  Axes axes;
  double combinations = 1;
  for (const Setting& s : settings) {
    if (!request.has(s.option)) continue;
    request.read_into(axes.chosen[s.name], s.option,
                      [&](const std::string& text) { return parse_amounts(s, text); });
    combinations *= static_cast<double>(axes.chosen[s.name].size());
  }
  std::ranges::for_each(axes.of(setting::texel_bytes), check_texel_bytes);
  if (combinations > most_combinations)
    throw InputError(
        fmt::format("the axes make {} combinations, and the limit is {}; split the sweep",
                    combinations, most_combinations));
  return axes;
}

double parse_share(const std::string& text) {
  const bool percent = text.ends_with('%');
  const double share =
      detail::read_number<double>(percent ? text.substr(0, text.size() - 1) + "e-2" : text)
          .value_or(-1);
  demand(share >= 0 && share <= 1e9, "'" + text + "' is not a share such as 0.01 or 1%");
  return share;
}

Coord parse_size(const std::string& text) {
  const std::vector<std::string> sides = split(boost::algorithm::to_lower_copy(text), "x");
  Coord size{1, 1, 1};
  if (sides.size() > size.size()) throw InputError("'" + text + "' is not W, WxH or WxHxD");
  for (std::size_t axis = 0; axis < sides.size(); ++axis) size[axis] = parse_positive(sides[axis]);
  return size;
}

}  // namespace texprobe
