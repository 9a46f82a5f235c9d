#include "probes/core/view/text.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cmath>

#include "analysis/quantities.hpp"

namespace texprobe {
namespace {

/// How an estimate's numbers are written: as whole steps of a power of ten, in some unit.
struct Digits {
  double unit = 1;
  const char* suffix = "";
  int exponent = 0;

  /// The step is the first digit of the interval's half width, but no coarser than the second digit
  /// of the larger of that and the value. A size lies at the foot of its interval, so there the
  /// whole width counts. Things that are counted keep every digit.
  explicit Digits(const Estimate& e) {
    const double value = number_in(e.value);
    const bool size = e.unit == "bytes";
    if (e.unit == "share") std::tie(unit, suffix) = std::pair{0.01, "%"};
    for (const auto& [bytes, name] :
         {std::pair{1UL, " B"}, {kib, " KiB"}, {mib, " MiB"}, {gib, " GiB"}}) {
      if (size && (bytes == 1 || value >= static_cast<double>(bytes)))
        std::tie(unit, suffix) = std::pair{static_cast<double>(bytes), name};
    }
    if (std::ranges::count(std::array{"texels", "objects", "ways", "passes"}, e.unit) > 0) return;
    const double width = (number_in(e.high) - number_in(e.low)) / (size ? 1 : 2);
    double step = std::abs(value) / 1000;
    if (width > 0) step = std::min(width, std::max(std::abs(value), width) / 10);
    // A bound is a size that was tried, however far away the next one is.
    if (e.status == Status::lower_bound) step = std::abs(value) / 100;
    if (step > 0) exponent = static_cast<int>(std::floor(std::log10(step / unit)));
    // A size is one that was tried, and 128 KiB must not read as 130.
    if (size) exponent = unit == 1 ? 0 : std::min(0, exponent);
  }

  /// It is rounded a little, so that 0.3 is three steps of 0.1.
  [[nodiscard]] double steps_in(const Value& value) const {
    return std::round(1e6 * number_in(value) / unit / std::pow(10, exponent)) / 1e6;
  }
  [[nodiscard]] std::string text(double steps) const {
    return fmt::format("{:.12g}", steps * std::pow(10, exponent));
  }
};

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    // In UTF-8, the control characters from 0x80 to 0x9F follow the byte 0xC2.
    const bool wide_control = byte >= 0x80 && byte < 0xA0 && safe.ends_with('\xC2');
    if (wide_control) safe.pop_back();
    safe += byte < ' ' || byte == 0x7F || wide_control ? '?' : letter;
  }
  return safe;
}

std::string shell_word(const std::string& word) {
  const bool plain =
      !word.empty() && word.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#~!") == std::string::npos;
  return plain ? word : "'" + boost::algorithm::replace_all_copy(word, "'", R"('\'')") + "'";
}

Table without_empty_columns(const Table& table) {
  Table kept(table.size());
  for (std::size_t i = 0; i < table.front().size(); ++i) {
    const auto filled = [&](const auto& row) { return i < row.size() && !row[i].empty(); };
    if (std::none_of(table.begin() + 1, table.end(), filled)) continue;
    for (std::size_t row = 0; row < table.size(); ++row)
      kept[row].push_back(filled(table[row]) ? table[row][i] : "");
  }
  return kept;
}

std::string brief(const Estimate& estimate) {
  if (estimate.value == Value{}) return name_of(estimate.status);
  if (!std::holds_alternative<double>(estimate.value)) return value_text(estimate.value);
  const Digits digits{estimate};
  const double steps = digits.steps_in(estimate.value);
  return (estimate.status == Status::lower_bound ? ">= " + digits.text(std::floor(steps))
                                                 : digits.text(std::round(steps))) +
         digits.suffix;
}

std::string value_with_unit(const Estimate& estimate) {
  const bool implied =
      estimate.unit == "bytes" || estimate.unit == "share" || estimate.unit == "ways";
  const bool named = estimate.low != Value{} && !implied;
  if (estimate.unit == "cycles" && brief(estimate) == "1") return "1 cycle";
  return brief(estimate) + (named ? " " + estimate.unit : "");
}

std::string interval_text(const Estimate& estimate) {
  if (estimate.low == estimate.high || estimate.high == Value{}) return "";
  const Digits digits{estimate};
  return digits.text(std::floor(digits.steps_in(estimate.low))) + " to " +
         digits.text(std::ceil(digits.steps_in(estimate.high))) + digits.suffix;
}

std::string conditions_text(const Labels& given) {
  return joined(given, [](const Labels::value_type& one) {
    const auto& [name, value] = one;
    if (value_text(value).empty()) return std::string{};
    if (name == key::texel_bytes.name) return value_text(value) + "-byte texels";
    if (name == key::warps.name)
      return value_text(value) + (value == Value{1.0} ? " warp" : " warps");
    if (name == key::sm.name) return "SM " + value_text(value);
    const bool speaks_for_itself = name == key::path.name || name == key::level.name ||
                                   name == "direction" || name == "memory";
    return (speaks_for_itself ? "" : name.substr(0, name.find('_')) + " ") +
           label_text(name, value);
  });
}

}  // namespace texprobe
