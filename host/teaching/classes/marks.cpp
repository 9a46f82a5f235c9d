#include "host/teaching/classes/marks.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "host/teaching/labs/amounts.hpp"
#include "host/teaching/labs/feedback.hpp"

namespace texprobe::lab {
namespace {

/// An answer within the share `full` of the truth earns all its points, and one within `half` earns
/// half of them.
struct Rule {
  double points;
  double full;
  double half;
};

/// In the order of the questions. A sweep in steps of 2 KiB finds the capacity exactly, and the
/// mean of one pass finds the latencies to 1%.
constexpr std::array<Rule, 5> rules{
    {{4, 0.02, 0.10}, {2, 0, 0}, {2, 0, 0}, {1, 0.05, 0.15}, {1, 0.05, 0.15}}};

/// A capacity that is 2% off moves the misses of a walk by up to 3%.
constexpr Rule walk_rule{4, 0.03, 0.10};

std::string amount_text(double amount, const Question& question) {
  return question.unit == "bytes" ? format_bytes(static_cast<std::uint64_t>(amount))
                                  : fmt::format("{} {}", amount, question.unit);
}

/// If the wrong `amount` is a usual mix-up that earns half the points, says which; else empty.
std::string mix_up(const Question& question, double amount, const ModelParameters& cache) {
  const auto near = [&](double value, double share) {
    return std::abs(amount - value) <= share * value;
  };
  if (question.key == "capacity" && near(cache.capacity_bytes / 1024.0, rules.front().full))
    return "right in KiB, but the unit is missing";
  if (question.key == "line" && amount == cache.sector_bytes) return "that is the sector";
  if (question.key == "sector" && amount == cache.line_bytes) return "that is the line";
  if (question.key == "miss" && near(cache.miss_cycles - cache.hit_cycles, rules.back().full))
    return "that is what a miss adds to a hit";
  return "";
}

Mark mark(const Question& question, const Rule& rule, const Answers& answers, double truth,
          const ModelParameters& cache) {
  const std::string right = "it is " + amount_text(truth, question);
  if (const std::optional<Feedback> fault = fault_in(question, answers)) {
    if (fault->verdict != "unreadable") return {0, rule.points, "no answer; " + right};
    return {0, rule.points,
            (answer_to(answers, question.key).empty()
                 ? "no answer in its place, but other text on the sheet"
                 : "not readable as " + question.unit) +
                ", so look at it yourself; " + right,
            true};
  }
  const double amount = *amount_in(answers.at(question.key), question.unit);
  const double off = std::abs(amount - truth) / truth;
  if (off == 0) return {rule.points, rule.points, "exact"};
  if (off <= rule.full)
    return {rule.points, rule.points, fmt::format("within {:g}%; {}", 100 * rule.full, right)};
  if (const std::string taken = mix_up(question, amount, cache); !taken.empty())
    return {rule.points / 2, rule.points, taken + "; " + right};
  return {off <= rule.half ? rule.points / 2 : 0, rule.points,
          fmt::format("{:.1f}% too {}; {}", 100 * off, amount > truth ? "high" : "low", right)};
}

}  // namespace

Mark sum_of(std::span<const Mark> marks) {
  Mark sum;
  for (const Mark& mark : marks) {
    sum.points += mark.points;
    sum.out_of += mark.out_of;
  }
  return sum;
}

std::vector<Mark> marks_for(const Answers& answers, const ModelParameters& cache) {
  const std::array truths{1.0 * cache.capacity_bytes, 1.0 * cache.line_bytes,
                          1.0 * cache.sector_bytes, cache.hit_cycles, cache.miss_cycles};
  std::vector<Mark> marks;
  for (const Question& question : mystery_questions())
    marks.push_back(
        mark(question, rules.at(marks.size()), answers, truths.at(marks.size()), cache));
  return marks;
}

Mark walk_mark(const Answers& answers, const ModelParameters& cache, const ShuttleWalk& walk) {
  const Question question{walk_key, "", "misses"};
  const auto against = [&](double capacity_bytes, double sector_bytes) {
    return mark(question, walk_rule, answers, walk.misses(capacity_bytes, sector_bytes), cache);
  };
  Mark plain = against(cache.capacity_bytes, cache.sector_bytes);
  const double capacity = amount_in(answer_to(answers, "capacity"), "bytes").value_or(0);
  const double sector = amount_in(answer_to(answers, "sector"), "bytes").value_or(0);
  // With a capacity far below the array's size, any way of counting comes to the same.
  const bool follows = 4 * capacity >= walk.footprint_bytes && capacity < walk.footprint_bytes &&
                       sector > 0 && against(capacity, sector).points == walk_rule.points;
  if (plain.points > 0 || !follows) return plain;
  return {walk_rule.points / 2, walk_rule.points,
          "it follows from the capacity and sector given, but is " + plain.reason};
}

}  // namespace texprobe::lab
