#include "host/teaching/labs/amounts.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <limits>
#include <regex>

#include "host/formats/word_table.hpp"
#include "probes/core/experiment/chase.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// A longer answer is not read, because std::regex needs stack for each byte.
constexpr std::size_t most_amount_bytes = 200;

/// A restated amount may be rounded, as in "241 KiB (246912 B)".
constexpr double restatement_share = 0.005;

/// Words that may stand before or after a number without changing its meaning.
constexpr auto asides =
    R"(about|approx[a-z]*|around|roughly|circa|ca?|exactly|nearly|almost|maybe|probably|just|only|)"
    R"(ish|or so|i think|on average|average|avg|mean|in total|in all|total|each|measured|estimated|)"
    R"(l1|l2|dram|hit)";

/// Words that are harmless only before a number: "sector 32" is 32 bytes, but "1 sector" is not 1.
constexpr auto amount_labels =
    R"(it|is|its|the|an?|of|at|takes|after|up to|answer|cache|capacity|footprint|size|)"
    R"(line|sector|stride|spread|window|largest|miss|misses|latency|wait|cost)";

constexpr auto number_words = "one|two|three|four|five|six|seven|eight";

struct UnitSpelling {
  std::string_view unit;
  const char* pattern;
  double scale;
};

constexpr std::array<UnitSpelling, 14> unit_spellings{{
    {"bytes", "b|bytes?|o|octets?", 1},
    {"bytes", "k(?:i|ilo|ibi)?[ -]?(?:b|bytes?|o|octets?)?", kib},
    {"bytes", "m(?:i|ega|ebi)?[ -]?(?:b|bytes?|o|octets?)?", mib},
    {"bytes", "texels?|floats?", link_bytes},
    {"cycles", "(?:(?:gpu|sm|core|clock)[ -]?)*(?:cycles?|cyc?s?|cc?|clks?|clocks?|ticks?)", 1},
    {"misses",
     "(?:(?:cache|l1|sector|missed)[ -])*(?:miss(?:es)?|fetch(?:es)?|reads?|loads?|access(?:es)?|"
     "sectors|times)",
     1},
    {"misses", "k", 1000},
    {"texels", "texels?|floats?|elements?", 1},
    {"texels", "b|bytes?", 1.0 / link_bytes},
    {"texels", "ki?b", 1.0 * kib / link_bytes},
    {"rows", "rows?|texels?", 1},
    {"slices", "slices?|layers?|texels?", 1},
    {"passes", "(?:full )?pass(?:es)?|times?|runs?|iterations?", 1},
    {"lines", "(?:cache[ -]?)?lines?", 1},
}};

/// `answer` in lower-case ASCII, without a tolerance such as "± 2".
std::string plain_amount(std::string_view answer) {
  std::string text = boost::algorithm::to_lower_copy(std::string{answer});
  for (const auto& [from, to] : {std::pair{"\u00A0", " "},
                                 {"\u202F", " "},
                                 {"\u2009", " "},
                                 {"±", "+-"},
                                 {"+/-", "+-"},
                                 {"≈", "="},
                                 {"~", "="},
                                 {"∼", "="},
                                 {"×", "x"},
                                 {"’", "'"},
                                 {"“", "\""},
                                 {"”", "\""},
                                 {"–", "-"},
                                 {"—", " - "}})
    boost::algorithm::replace_all(text, from, to);
  static const std::regex tolerance{R"(\+-\s*\d+(?:[.,]\d+)?\s*%?)"};
  static const std::regex blanks{R"(\s+)"};
  return std::regex_replace(std::regex_replace(text, tolerance, " "), blanks, " ");
}

/// "16 kib" and "16384 b" of "16 kib (16384 b)", without quotes, emphasis or a full stop.
std::vector<std::string> clauses_of(const std::string& text) {
  static const std::regex boundary{R"([()\[\]=;:]|,(?!\d)| - (?!\d)| (?:or|/) (?=\d)|\bi\.e\.)"};
  std::vector<std::string> clauses{
      std::sregex_token_iterator{text.begin(), text.end(), boundary, -1}, {}};
  for (std::string& clause : clauses) {
    boost::algorithm::trim_left_if(clause, boost::algorithm::is_any_of(" '\"`*"));
    boost::algorithm::trim_right_if(clause, boost::algorithm::is_any_of(" '\"`*.!?"));
  }
  std::erase(clauses, "");
  return clauses;
}

/// The size of the unit that `words` start with, counted in `unit`: 1024 for "kib" in "bytes".
std::optional<double> scale_of(const std::string& words, std::string_view unit) {
  static const std::regex qualified{
      R"(\b\d|\b(?:or(?! so)|plus|minus|more|less|least|most|bits?)\b)"};
  if (std::regex_search(words, qualified)) return std::nullopt;
  static const std::vector<std::regex> forms = [] {
    std::vector<std::regex> all;
    all.reserve(unit_spellings.size());
    for (const UnitSpelling& spelling : unit_spellings)
      all.emplace_back(std::string{"^(?:"} + spelling.pattern + R"()\b)");
    return all;
  }();
  for (std::size_t i = 0; i < forms.size(); ++i)
    if (unit_spellings.at(i).unit == unit && std::regex_search(words, forms[i]))
      return unit_spellings.at(i).scale;
  return words == unit || words + "s" == unit ? std::optional{1.0} : std::nullopt;
}

/// A number as it was typed, and the size of its unit if it has one.
struct Stated {
  std::string digits;
  std::optional<double> scale;

  [[nodiscard]] std::optional<double> number(std::string_view unit) const {
    if (digits.starts_with("2^"))
      return std::exp2(formats::number_in(digits.substr(2)).value_or(0));
    // In "64,128" the comma parts two guesses at a line or a sector.
    static const std::regex sizes{"(?:32|64|128|256)(?:,(?:32|64|128|256))+"};
    if (unit == "bytes" && std::regex_match(digits, sizes)) return std::nullopt;
    // Groups of three are thousands, unless a fraction is likelier: 241.125 KiB, 41.125 cycles.
    static const std::regex grouped{R"(([1-9]\d{0,2}(?:[ ',._]\d{3})+)([.,]\d\d?)?)"};
    static const std::regex thousands{R"(([1-9][ ',]\d{3})([.,]\d\d?)?)"};
    std::smatch match;
    if (scale.value_or(1) > link_bytes ||
        !std::regex_match(digits, match, unit == "cycles" ? thousands : grouped))
      return formats::number_in(digits);
    std::string whole = match[1];
    std::erase_if(whole, [](char letter) { return letter < '0' || letter > '9'; });
    return formats::number_in(whole + match.str(2));
  }
};

/// The amount in `clause`, if the clause holds nothing else.
std::optional<Stated> stated_in(const std::string& clause, std::string_view unit) {
  static const std::regex form{std::string{"(?:(?:"} + asides + "|" + amount_labels +
                               R"()(?:\.? |\.?(?=\d)))*(2\^\d\d?|[1-9]\d?x[1-9]x[1-9]|)"
                               R"(\d+(?:[ ',._]\d+)*(?:e\+?\d\d?)?|)"
                               "(?:" +
                               number_words + R"()\b)[ -]?(.*))"};
  static const std::regex aside{std::string{"(?:"} + asides + ")?"};
  std::smatch match;
  if (!std::regex_match(clause, match, form)) return std::nullopt;
  Stated stated{match[1], scale_of(match[2], unit)};
  if (!stated.scale && !std::regex_match(match.str(2), aside)) return std::nullopt;
  const std::vector<std::string> words = split(number_words, "|");
  if (const auto word = std::ranges::find(words, stated.digits); word != words.end())
    stated.digits = std::to_string(word - words.begin() + 1);
  // The estimate of a sector or a line is printed as a shape in texels, such as "8x2x1".
  if (const std::vector<std::string> sides = split(stated.digits, "x");
      sides.size() == 3 && unit == "bytes")
    return Stated{std::to_string(std::stoi(sides[0]) * std::stoi(sides[1]) * std::stoi(sides[2])),
                  stated.scale.value_or(link_bytes)};
  return stated;
}

/// Every amount of `clauses`; none if one of them is neither an amount nor a harmless remark.
std::vector<Stated> all_stated_in(const std::vector<std::string>& clauses, std::string_view unit) {
  static const std::regex heading{std::string{"(?:(?:"} + asides + "|" + amount_labels +
                                  R"()\.?(?: |$))+)"};
  static const std::regex aside{asides};
  // An interval or a share of misses, as the tables print beside a reading.
  static const std::regex beside{R"([\d.]+ ?(?:to|-) ?[\d.]+[a-z ]*|[a-z ]*[\d.]+ ?%[a-z ]*)"};
  static const std::regex number{R"(\b\d)"};
  std::vector<Stated> all;
  for (const std::string& clause : clauses) {
    if (const std::optional<Stated> stated = stated_in(clause, unit)) {
      all.push_back(*stated);
    } else if (all.empty()) {
      if (!std::regex_match(clause, heading)) return {};
    } else if (std::regex_match(clause, beside) || std::regex_match(clause, aside)) {
      continue;
    } else if (std::regex_search(clause, number)) {
      return {};
    } else if (!all.back().scale) {
      // What follows a bare number may be its unit, as in "45 (ns)", so it must be a known one.
      all.back().scale = scale_of(clause, unit);
      if (!all.back().scale) return {};
    }
  }
  return all;
}

}  // namespace

std::optional<double> amount_in(std::string_view answer, std::string_view unit) {
  if (answer.size() > most_amount_bytes) return std::nullopt;
  const std::vector<std::string> clauses = clauses_of(plain_amount(answer));
  if (unit == "passes" && clauses == std::vector<std::string>{"never"})
    return std::numeric_limits<double>::infinity();
  std::vector<Stated> all = all_stated_in(clauses, unit);
  std::ranges::stable_sort(all, std::greater{},
                           [](const Stated& s) { return s.scale.has_value(); });
  std::optional<double> amount;
  for (const Stated& stated : all) {
    const std::optional<double> number = stated.number(unit);
    if (!number) return std::nullopt;
    if (!amount) amount = *number * stated.scale.value_or(1);
    const auto agrees = [&](double scale) {
      return std::abs((*number * scale) - *amount) <= restatement_share * *amount;
    };
    // A bare number counts texels or KiB in "64 (256 B)", but not in "64 or 256 B".
    const bool open = unit == "bytes" && !stated.scale && all.front().scale &&
                      answer.find_first_of("([=") != std::string_view::npos;
    if (!agrees(stated.scale.value_or(1)) && !(open && (agrees(link_bytes) || agrees(kib))))
      return std::nullopt;
  }
  return amount;
}

}  // namespace texprobe::lab
