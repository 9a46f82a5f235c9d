#include "host/teaching/labs/answer_key.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <limits>

#include "analysis/quantities.hpp"
#include "host/teaching/labs/amounts.hpp"
#include "host/teaching/labs/choices.hpp"
#include "probes/core/experiment/chase.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// A student may round cycles to two digits, as in 330 for 327.
constexpr double rounding_slack = 1.01;

/// The first rows with misses lie within this factor of the capacity.
constexpr double past_the_edge = 1.1;

bool ranks_first(const Estimate& variant) { return label(variant.details, "rank") == Value{1.0}; }

/// The estimate that `q` asks about under the conditions `given`. If `q` asks for a path, it is the
/// first of the fastest variants.
const Estimate* estimate_for(const LabQuestion& q, const Labels& given, const Findings& findings) {
  const auto found = std::ranges::find_if(findings.estimates, [&](const Estimate& e) {
    return q.question.unit.empty() ? e.name == q.estimate && ranks_first(e)
                                   : matches(e, q.estimate, given);
  });
  return found == findings.estimates.end() ? nullptr : &*found;
}

Feedback on_choices(const LabQuestion& q, const Choices& choices, const Findings& findings) {
  const auto wins = [&](Path path, bool by_any_filter) {
    return std::ranges::any_of(findings.estimates, [&](const Estimate& e) {
      const bool filtered = label(e.given, "filter") == Value{std::string{name_of(Filter::linear)}};
      return matches(e, q.estimate, {{"path", std::string{name_of(path)}}}) && ranks_first(e) &&
             (by_any_filter || !(filtered ? choices.unfiltered : choices.filtered));
    });
  };
  const std::string& key = q.question.key;
  const bool all_win = std::ranges::all_of(choices.paths, [&](Path p) { return wins(p, false); });
  // A list of winners may state a tie or be a hedge, and only a person can tell which.
  if (choices.several()) return {key, all_win ? "unreadable" : "wrong", name_only_one};
  if (all_win) return {key, "right", ""};
  if (wins(*choices.paths.begin(), true))
    return {key, "wrong", "The path is right, but it is faster with the other filter."};
  return {key, "wrong", "That path is spelt right, but another is faster. " + q.hint, true};
}

/// The conditions of `q` that `other` does not meet. None if it is another kind of reading, or has
/// no value.
std::vector<std::string> conditions_apart(const LabQuestion& q, const Estimate& other) {
  // The latencies of the levels differ in their names.
  const auto is_latency = [](const std::string& name) {
    return name == quantity::l1_latency.name || name == quantity::l2_latency.name ||
           name == quantity::dram_latency.name;
  };
  const bool other_level = other.name != q.estimate;
  if (other.status != Status::ok ||
      (other_level && !(is_latency(other.name) && is_latency(q.estimate))))
    return {};
  std::vector<std::string> names;
  for (const auto& [name, value] : q.given)
    if (label(other.given, name) != value) names.push_back(name);
  if (other_level) names.emplace_back("level");
  return names;
}

/// The right answer to a question about an amount, on one device.
struct RightAmount {
  const LabQuestion& q;
  const Estimate& truth;
  /// The estimate that `q.rival` names, if any.
  const Estimate* rival;
  /// The student read the very run that `truth` comes from.
  bool same_run;
  const Findings& findings;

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
      const double* const other = rival == nullptr ? nullptr : std::get_if<double>(&rival->value);
      const bool nearer = other == nullptr || std::abs(amount - value) < std::abs(amount - *other);
      return within(rounding_slack) || (!same_run && nearer && within(q.slack));
    }
    // The interval of a capacity ends at the first size that has misses.
    if (q.step > 0)
      return amount >= std::min(low, q.step * std::floor(value / q.step)) &&
             (amount < high || amount <= value);
    if (q.doubling && amount == std::exp2(std::floor(std::log2(value)))) return true;
    return amount == std::round(amount) && within(1);
  }

  /// If `amount` is right for the same reading under other conditions, the fewest that differ.
  [[nodiscard]] std::vector<std::string> mistaken_conditions(double amount) const {
    std::vector<std::string> fewest;
    for (const Estimate& other : findings.estimates) {
      const std::vector<std::string> differing = conditions_apart(q, other);
      if (!differing.empty() && (fewest.empty() || differing.size() < fewest.size()) &&
          RightAmount{q, other, nullptr, true, findings}.is_right(amount))
        fewest = differing;
    }
    return fewest;
  }

  [[nodiscard]] Feedback feedback_on(double amount) const {
    const auto& [key, ask, unit] = q.question;
    if (is_right(amount)) return {key, "right", ""};
    // These three mistakes show that the student did read this device's tables.
    if (unit == "bytes" && q.step > 0 && amount < least_capacity_bytes)
      return {key, "wrong", lacks_unit};
    if (unit == "bytes" && is_right(amount * link_bytes))
      return {key, "wrong", std::string{in_texels} + " If not: " + q.hint};
    const double* const value = std::get_if<double>(&truth.value);
    if (value != nullptr && q.step > 0 && amount > *value && amount <= past_the_edge * *value)
      return {key, "wrong", "That walk already has misses. " + q.hint};
    const bool same_on_every_device = q.command.find("--device") != std::string::npos;
    std::string hint = q.hint;
    if (const std::string mistaken = joined(mistaken_conditions(amount), {}, " and the ");
        !mistaken.empty()) {
      // Unlike cycles, a small count may equal another by chance.
      hint = "That is the figure of another measurement. Check the " + mistaken + "." +
             (unit == "cycles" ? "" : " If you did read the right one: " + q.hint);
    }
    return {key, "wrong", hint, !same_on_every_device};
  }
};

}  // namespace

std::optional<std::string> LabDevice::name_for(const Answers& answers) const {
  const std::string named = answer_to(answers, device_key);
  const auto is = [&](const std::string& text) { return boost::algorithm::iequals(named, text); };
  if (is(labs_device())) return labs_device();
  return named.empty() || is(name) || is(model) ? std::optional{name} : std::nullopt;
}

std::vector<Feedback> AnswerKey::check(const Answers& answers, const std::string& device) {
  // A sheet that names the recording's GPU comes from another run, on a card of that kind.
  const bool same_run = device == labs_device() && LabDevice{device, ""}.name_for(answers);
  std::vector<Feedback> feedback;
  for (const LabQuestion& q : lab_.questions) {
    const auto& [key, ask, unit] = q.question;
    const auto [run, is_new] = by_command_and_device_.try_emplace({q.command, device});
    Findings& findings = run->second;
    if (is_new) findings = run_(q.command, device);
    const Estimate* const truth = estimate_for(q, q.given, findings);
    if (truth == nullptr || truth->value == Value{}) {
      feedback.push_back({key, "unchecked",
                          "This device does not decide it" +
                              (truth == nullptr ? "." : ": " + truth->reason + ".")});
    } else if (const std::optional<Feedback> fault = fault_in(q.question, answers)) {
      feedback.push_back(*fault);
    } else if (unit.empty()) {
      feedback.push_back(on_choices(q, *choices_in(answers.at(key)), findings));
    } else {
      const Estimate* const rival = q.rival.empty() ? nullptr : estimate_for(q, q.rival, findings);
      feedback.push_back(RightAmount{q, *truth, rival, same_run, findings}.feedback_on(
          *amount_in(answers.at(key), unit)));
    }
  }
  return feedback;
}

}  // namespace texprobe::lab
