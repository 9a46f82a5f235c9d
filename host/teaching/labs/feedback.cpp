#include "host/teaching/labs/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/formats/text_table.hpp"
#include "host/teaching/labs/amounts.hpp"
#include "host/teaching/labs/choices.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::lab {
namespace {

/// What a mystery cache can have, as `Mystery::cache` and `Mystery::walk` draw it.
struct PossibleAmounts {
  std::string_view key;
  double least;
  double most;
};

constexpr std::array<PossibleAmounts, 6> possible_amounts{{{"capacity", 16 * kib, 256 * kib},
                                                           {"sector", 32, 128},
                                                           {"line", 64, 256},
                                                           {"hit", 30, 130},
                                                           {"miss", 150, 450},
                                                           {walk_key, 200, 100'000}}};

/// A reading of cycles has noise, and earns full points within this factor.
constexpr double cycles_slack = 1.05;

constexpr double capacity_step_bytes = 2 * kib;

/// Why no mystery cache has `amount` as its answer to `question`; empty if some may.
std::string outside_range(const Question& question, double amount) {
  const auto [key, least, most] =
      *std::ranges::find(possible_amounts, question.key, &PossibleAmounts::key);
  const double slack = question.unit == "cycles" ? cycles_slack : 1;
  if (amount >= least / slack && amount <= most * slack) return "";
  if (key == "capacity" && amount < least_capacity_bytes) return lacks_unit;
  if (key != "capacity" && question.unit == "bytes" && amount < least) return in_texels;
  const auto text = [&](double end) {
    return question.unit == "bytes" ? format_bytes(static_cast<std::uint64_t>(end))
                                    : fmt::format("{} {}", end, question.unit);
  };
  return fmt::format("For every mystery cache, this lies between {} and {}.", text(least),
                     text(most));
}

/// Why the readable answer to `question` fits no mystery cache; empty if it may fit one.
std::string implausibility(const Question& question, const Answers& answers) {
  const std::string& key = question.key;
  const auto amount_of = [&](const std::string& row) {
    return amount_in(answer_to(answers, row), question.unit);
  };
  const double amount = *amount_of(key);
  if (key == "miss" && amount <= amount_of("hit")) return "A miss takes longer than a hit.";
  if ((key == "line" || key == "sector") && std::exp2(std::round(std::log2(amount))) != amount)
    return "Lines and sectors are powers of two.";
  if (std::string outside = outside_range(question, amount); !outside.empty()) return outside;
  if (key == "sector" && amount > amount_of("line").value_or(amount))
    return "A sector is part of a line, or all of it.";
  if (key == "capacity" && std::fmod(amount, capacity_step_bytes) != 0)
    return "Every mystery cache holds a multiple of 2 KiB.";
  return "";
}

}  // namespace

std::optional<Feedback> fault_in(const Question& question, const Answers& answers) {
  const auto& [key, ask, unit] = question;
  const std::string answer = answer_to(answers, key);
  if (answer.empty() && answers.contains(stray_key))
    return Feedback{key, "unreadable",
                    "If " + formats::quote(answers.at(stray_key)) +
                        " answers this, put the answer in the cell after " + key + "."};
  if (answer.empty()) return Feedback{key, "blank", "Give " + ask + "."};
  if (unit.empty() ? choices_in(answer).has_value() : amount_in(answer, unit).has_value())
    return std::nullopt;
  const std::string wanted =
      unit.empty() ? "Name one of these paths: " + joined(all_of<Path>(), name_of<Path>) + "."
                   : "Give one number, in " + unit +
                         (unit == "bytes" ? " or with a unit such as KiB." : ".");
  if (says_nothing(answer)) return Feedback{key, "wrong", "That is no answer. " + wanted};
  return Feedback{key, "unreadable", wanted};
}

FilledSheet filled_sheet_from(std::string_view bytes) {
  const Answers identity = answers_from(bytes, {});
  if (const std::string number = answer_to(identity, "lab"); !number.empty()) {
    const Lab lab = lab_numbered(key_of(number));
    return {lab, answers_from(bytes, lab.sheet().questions)};
  }
  if (answer_to(identity, "student").empty())
    throw InputError(
        "it has no row that names its lab or its student; start from `texprobe lab sheet N`");
  return {std::nullopt, answers_from(bytes, mystery_questions(true))};
}

std::vector<Feedback> check_for_sense(const FilledSheet& sheet) {
  const auto& [lab, answers] = sheet;
  std::vector<Feedback> feedback;
  for (const Question& question :
       lab ? lab->sheet().questions : mystery_sheet_questions(answers.contains(walk_key))) {
    const std::string& key = question.key;
    Feedback& own =
        feedback.emplace_back(fault_in(question, answers).value_or(Feedback{key, "readable", ""}));
    if (!own.passes()) continue;
    if (!lab) own.hint = implausibility(question, answers);
    if (question.unit.empty() && choices_in(answers.at(key))->several()) own.hint = name_only_one;
    if (!own.hint.empty()) own.verdict = "wrong";
  }
  return feedback;
}

}  // namespace texprobe::lab
