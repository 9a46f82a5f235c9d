#include "probes/core/view/text.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

namespace texprobe {
namespace {

/// " (tex1d, 32 warps)": the conditions of `estimate` that some of its `peers` do not share.
std::string distinction(const Estimate& estimate, const Picked& peers) {
  Labels given = estimate.given;
  std::erase_if(given, [&](const Labels::value_type& one) {
    return std::ranges::all_of(peers,
                               [&](const Estimate* e) { return matches(*e, e->name, {one}); });
  });
  return given.empty() ? "" : " (" + conditions_text(given) + ")";
}

}  // namespace

bool is_of_table(const Estimate& estimate) {
  const auto is_in = [&](const char* family) { return estimate.name.starts_with(family); };
  return key::path.is_in(estimate) && !goes_through_l1(key::path.of(estimate)) &&
         (is_in("l1.") || is_in("l2.") || is_in("fetch."));
}

Picked pick(const Findings& findings, std::string_view name, const Labels& given) {
  const bool by_path = label(given, key::path.name) != Value{};
  Picked picked;
  for (const Estimate& estimate : findings.estimates)
    if (matches(estimate, name, given) && (by_path || !is_of_table(estimate)))
      picked.push_back(&estimate);
  return picked;
}

Picked pick_ok(const Findings& findings, std::string_view name, const Labels& given) {
  Picked picked = pick(findings, name, given);
  std::erase_if(picked, [](const Estimate* e) { return e->status != Status::ok; });
  return picked;
}

const Estimate* typical(const Picked& estimates, const Labels& preferred) {
  const auto best = std::ranges::max_element(estimates, {}, [&](const Estimate* e) {
    const auto has = [&](const Labels::value_type& one) { return matches(*e, e->name, {one}); };
    return std::tuple{e->value != Value{}, std::ranges::count_if(preferred, has),
                      has(key::texel_bytes(4)), has(key::path(Path::tex1d)),
                      e->status == Status::ok};
  });
  return best == estimates.end() ? nullptr : *best;
}

const Estimate* ok_estimate(const Findings& findings, std::string_view name, const Labels& given) {
  return typical(pick_ok(findings, name, given));
}

Labels subject_in(const Estimate& estimate) {
  if (!key::path.is_in(estimate)) return {};
  return {key::path(key::path.of(estimate)), key::texel_bytes(key::texel_bytes.of(estimate))};
}

std::string stated(const Estimate& estimate) {
  if (estimate.value == Value{}) return name_of(estimate.status) + ", because " + estimate.reason;
  const std::string value = value_with_unit(estimate);
  return estimate.status == Status::ok ? value : "at least" + value.substr(value.find(' '));
}

std::string stated_with_interval(const Estimate& estimate) {
  const std::string interval = estimate.status == Status::ok ? interval_text(estimate) : "";
  return stated(estimate) + (interval.empty() ? "" : " (" + interval + ")");
}

std::string sentence(const Picked& estimates, std::string_view what, std::string_view pattern,
                     const Labels& preferred) {
  const Estimate* const e = typical(estimates, preferred);
  if (e == nullptr) return "";
  if (e->value == Value{}) return fmt::format("{} is {}. ", what, stated(*e));
  return fmt::format(fmt::runtime(pattern), stated(*e)) + distinction(*e, estimates) + ". ";
}

std::string latency_sentence(const Findings& findings, const Estimate* like) {
  const Picked hits =
      pick(findings, quantity::l1_latency, like == nullptr ? Labels{} : subject_in(*like));
  if (hits.empty()) return "";
  const Estimate* const miss = ok_estimate(findings, quantity::l2_latency, typical(hits)->given);
  return sentence(hits, "The time of a hit",
                  "A hit takes {}" + (miss == nullptr ? "" : ", a miss " + brief(*miss)));
}

std::string level_text(Level level) { return boost::algorithm::to_upper_copy(name_of(level)); }

}  // namespace texprobe
