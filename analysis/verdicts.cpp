#include "analysis/verdicts.hpp"

#include <algorithm>

#include <utility>

namespace texprobe {
namespace {

/// A smaller gain is not worth changing a kernel for.
constexpr double worthwhile_gain = 1.2;

Estimate without_value(Estimate estimate, Status status, std::string reason) {
  estimate.status = status;
  estimate.value = estimate.low = estimate.high = {};
  estimate.reason = std::move(reason);
  estimate.rests_on = estimate.failed_check = {};
  return estimate;
}

}  // namespace

Estimate new_estimate(const Quantity& quantity, Labels given) {
  Estimate estimate = renamed({}, quantity);
  estimate.given = std::move(given);
  return estimate;
}

Estimate renamed(Estimate estimate, const Quantity& quantity) {
  estimate.name = quantity.name;
  estimate.unit = quantity.unit;
  return estimate;
}

void cite(Estimate& estimate, const std::vector<std::size_t>& positions) {
  std::vector<std::size_t>& evidence = estimate.evidence;
  append(evidence, positions);
  std::ranges::sort(evidence);
  evidence.erase(std::ranges::unique(evidence).begin(), evidence.end());
}

Estimate found(Estimate estimate, double value, Interval interval) {
  estimate.status = Status::ok;
  estimate.value = value;
  estimate.low = std::min(value, interval.low);
  estimate.high = std::max(value, interval.high);
  return estimate;
}

Estimate found(Estimate estimate, const Coord& shape) {
  estimate.status = Status::ok;
  estimate.value = estimate.low = estimate.high = shape;
  return estimate;
}

Estimate with_share(Estimate estimate, std::uint64_t count, std::uint64_t trials) {
  const Interval interval = share_interval(count, trials);
  return found(std::move(estimate),
               rounded(static_cast<double>(count) / static_cast<double>(trials), 3),
               {rounded(interval.low, 3), rounded(interval.high, 3)});
}

Estimate at_least(Estimate estimate, double value, double low, Value high, std::string reason) {
  estimate.status = Status::lower_bound;
  estimate.value = value;
  estimate.low = std::min(value, low);
  estimate.high = std::move(high);
  estimate.reason = std::move(reason);
  return estimate;
}

Estimate undetermined(Estimate estimate, std::string reason) {
  return without_value(std::move(estimate), Status::undetermined, std::move(reason));
}

Estimate disturbed(Estimate estimate, std::string reason) {
  return without_value(std::move(estimate), Status::disturbed, std::move(reason));
}

Estimate spoilt_by(Estimate estimate, const std::string& fault) {
  estimate = undetermined(std::move(estimate), fault);
  estimate.failed_check = fault;
  return estimate;
}

Estimate inherit_failure(Estimate estimate, const Estimate& premise) {
  if (estimate.evidence.empty()) estimate.evidence = premise.evidence;
  estimate =
      without_value(std::move(estimate),
                    premise.status == Status::disturbed ? Status::disturbed : Status::undetermined,
                    premise.reason);
  estimate.rests_on = premise.rests_on;
  estimate.failed_check = premise.failed_check;
  return estimate;
}

std::optional<Coord> shape_in(const std::optional<Estimate>& estimate) {
  if (!estimate || !std::holds_alternative<Coord>(estimate->value)) return std::nullopt;
  return std::get<Coord>(estimate->value);
}

bool is_worthwhile(const Estimate& gain) { return number_in(gain.low) > worthwhile_gain; }

bool is_worthwhile(const Estimate& better, const Estimate& worse) {
  return number_in(better.low) >= worthwhile_gain * number_in(worse.high);
}

double number_of(const Findings& findings, std::string_view name, const Labels& given) {
  const auto e = std::ranges::find_if(
      findings.estimates, [&](const Estimate& one) { return matches(one, name, given); });
  if (e == findings.estimates.end())
    throw RunError("no such " + std::string{name} + " was measured");
  if (e->status != Status::ok)
    throw RunError(e->name + " is " + name_of(e->status) + ", because " + e->reason);
  if (!std::holds_alternative<double>(e->value))
    throw RunError(e->name + " is " + value_text(e->value) + ", which is no number");
  return number_in(e->value);
}

}  // namespace texprobe
