#include "sweep_syntax.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "texprobe/error.hpp"
#include "texprobe/units.hpp"

namespace texprobe::cli {
namespace {

/// Enough to step through any L1 line by line.
constexpr std::size_t most_values = 4096;

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::algorithm::split(parts, text, [&](char letter) { return letter == separator; });
  for (std::string& part : parts) {
    boost::algorithm::trim(part);
    if (part.empty()) throw InputError("'" + std::string{text} + "' lacks a value");
  }
  return parts;
}

}  // namespace

std::vector<std::string> split_list(std::string_view text) { return split(text, ','); }

std::vector<std::uint64_t> parse_sweep(
    std::string_view text, const std::function<std::uint64_t(std::string_view)>& parse) {
  std::vector<std::uint64_t> values;
  for (const std::string& item : split_list(text)) {
    const std::vector<std::string> parts = split(item, ':');
    if (parts.size() > 3)
      throw InputError("'" + item + "' is not FIRST:LAST:STEP or FIRST:LAST:xFACTOR");
    const std::uint64_t first = parse(parts.front());
    const std::uint64_t last = parts.size() > 1 ? parse(parts[1]) : first;
    const bool multiplies = parts.size() == 3 && parts[2].starts_with('x');
    std::uint64_t step = 1;
    if (parts.size() == 3) step = multiplies ? parse_count(parts[2].substr(1)) : parse(parts[2]);
    if (last < first) throw InputError("'" + item + "' ends before it starts");
    if (step == 0 || (multiplies && (step == 1 || first == 0)))
      throw InputError("'" + item + "' never advances");

    for (std::uint64_t value = first;; value = multiplies ? value * step : value + step) {
      if (std::ranges::count(values, value) == 0) values.push_back(value);
      if (values.size() > most_values) {
        throw InputError("'" + item + "' makes more than " + std::to_string(most_values) +
                         " values; use a larger step");
      }
      if (multiplies ? value > last / step : last - value < step) break;
    }
  }
  return values;
}

}  // namespace texprobe::cli
