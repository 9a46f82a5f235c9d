#include "answer_key.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <limits>

#include "choices.hpp"
#include "hints.hpp"
#include "texprobe/experiment.hpp"

namespace texprobe::lab {
namespace {

/// A student may round cycles to two digits, as in 330 for 327.
constexpr double rounding_slack = 1.01;

/// The first rows with misses lie within this factor of the capacity.
constexpr double past_the_edge = 1.1;

using KeyEstimates = std::vector<Estimate>;

const Estimate* estimate_in(const KeyEstimates& estimates, const std::string& name,
                            const Labels& given) {
  const auto found =
      std::ranges::find_if(estimates, [&](const Estimate& e) { return matches(e, name, given); });
  return found == estimates.end() ? nullptr : &*found;
}

bool ranks_first(const Estimate& variant) { return label(variant.details, "rank") == Value{1.0}; }

/// The device's answer to `q`. If that is a path: the first of the fastest variants.
const Estimate* truth_of(const LabQuestion& q, const KeyEstimates& estimates) {
  if (!q.question.unit.empty()) return estimate_in(estimates, q.estimate, q.given);
  const auto first = std::ranges::find_if(
      estimates, [&](const Estimate& e) { return e.name == q.estimate && ranks_first(e); });
  return first == estimates.end() ? nullptr : &*first;
}

Feedback on_choices(const LabQuestion& q, const Choices& choices, const KeyEstimates& estimates) {
  const auto wins = [&](Path path, bool by_any_filter) {
    return std::ranges::any_of(estimates, [&](const Estimate& e) {
      const bool filtered = label(e.given, "filter") == Value{std::string{name_of(Filter::linear)}};
      return matches(e, q.estimate, {{"path", std::string{name_of(path)}}}) && ranks_first(e) &&
             (by_any_filter || !(filtered ? choices.unfiltered : choices.filtered));
    });
  };
  const std::string& key = q.question.key;
  const bool all_win = std::ranges::all_of(choices.paths, [&](Path p) { return wins(p, false); });
  // Whether a list of winners states a tie or hedges is for a person to say.
  if (choices.several()) return {key, all_win ? "unreadable" : "wrong", name_only_one};
  if (all_win) return {key, "right", ""};
  if (wins(*choices.paths.begin(), true))
    return {key, "wrong", "The path is right, but it is faster with the other filter."};
  return {key, "wrong", "That path is spelt right, but another is faster. " + q.hint, true};
}

/// A question about an amount, and what one device says to it.
struct Reading {
  const LabQuestion& q;
  const Estimate& truth;
  /// The value of `q.rival`.
  std::optional<double> rival;
  /// The student read the very run that `truth` comes from.
  bool same_run;

  [[nodiscard]] bool is_right(double amount) const {
    if (const auto* const shape = std::get_if<Coord>(&truth.value))
      return amount == q.scale * shape->at(q.axis);
    // The one word that stands for an amount is "never".
    if (std::holds_alternative<std::string>(truth.value) || std::isinf(amount))
      return std::holds_alternative<std::string>(truth.value) && std::isinf(amount);
    const double value = std::get<double>(truth.value);
    const double low = std::get<double>(truth.low);
    const double high = std::holds_alternative<double>(truth.high)
                            ? std::get<double>(truth.high)
                            : std::numeric_limits<double>::infinity();
    const auto within = [&](double slack) {
      return amount >= low / slack && amount <= high * std::max(slack, q.tail);
    };
    if (q.question.unit == "cycles") {
      const bool nearer = !rival || std::abs(amount - value) < std::abs(amount - *rival);
      return within(rounding_slack) || (!same_run && nearer && within(q.slack));
    }
    // The interval of a capacity ends at the first size that has misses.
    if (q.step > 0)
      return amount >= std::min(low, q.step * std::floor(value / q.step)) &&
             (amount < high || amount <= value);
    if (q.doubling && amount == std::exp2(std::floor(std::log2(value)))) return true;
    return amount == std::round(amount) && within(1);
  }

  /// The hint for a wrong `amount` that this device's own tables account for.
  [[nodiscard]] std::optional<std::string> slip_in(double amount) const {
    if (q.question.unit == "bytes" && q.step > 0 && amount < least_capacity_bytes)
      return lacks_unit;
    if (q.question.unit == "bytes" && is_right(amount * link_bytes))
      return std::string{in_texels} + " If not: " + q.hint;
    const double* const value = std::get_if<double>(&truth.value);
    if (value != nullptr && q.step > 0 && amount > *value && amount <= past_the_edge * *value)
      return "That walk already has misses. " + q.hint;
    return std::nullopt;
  }
};

Feedback on_amount(const Reading& reading, double amount) {
  const LabQuestion& q = reading.q;
  if (reading.is_right(amount)) return {q.question.key, "right", ""};
  const std::optional<std::string> slip = reading.slip_in(amount);
  return {q.question.key, "wrong", slip.value_or(q.hint), !slip && !q.has_own_device()};
}

}  // namespace

std::optional<std::string> LabDevice::name_for(const Answers& answers) const {
  const std::string named = answer_to(answers, device_key);
  const auto is = [&](const std::string& text) { return boost::algorithm::iequals(named, text); };
  if (is(labs_device())) return labs_device();
  return named.empty() || is(name) || is(model) ? std::optional{name} : std::nullopt;
}

AnswerKey::AnswerKey(Lab lab, std::string device, const RunCommand& run)
    : lab_{std::move(lab)}, device_{std::move(device)} {
  for (const LabQuestion& q : lab_.questions)
    if (!by_command_.contains(q.command)) by_command_[q.command] = run(q.command);
}

std::vector<Feedback> AnswerKey::check(const Answers& answers) const {
  // A sheet that names the recording's GPU is of another run on a card of that kind.
  const bool same_run = device_ == labs_device() && LabDevice{device_, ""}.name_for(answers);
  std::vector<Feedback> feedback;
  for (const LabQuestion& q : lab_.questions) {
    const std::string answer = answer_to(answers, q.question.key);
    const KeyEstimates& estimates = by_command_.at(q.command).estimates;
    const Estimate* const truth = truth_of(q, estimates);
    if (truth == nullptr || truth->value == Value{}) {
      feedback.push_back({q.question.key, "unchecked",
                          "This device does not decide it" +
                              (truth == nullptr ? "." : ": " + truth->reason + ".")});
    } else if (const std::optional<Feedback> fault = fault_in(q.question, answers)) {
      feedback.push_back(*fault);
    } else if (q.question.unit.empty()) {
      feedback.push_back(on_choices(q, *choices_in(answer), estimates));
    } else {
      Reading reading{q, *truth, std::nullopt, same_run};
      if (const Estimate* const rival = estimate_in(estimates, q.estimate, q.rival);
          !q.rival.empty() && rival != nullptr && std::holds_alternative<double>(rival->value))
        reading.rival = std::get<double>(rival->value);
      feedback.push_back(on_amount(reading, *amount_in(answer, q.question.unit)));
    }
  }
  return feedback;
}

}  // namespace texprobe::lab
