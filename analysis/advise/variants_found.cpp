#include "advise/variants_found.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "checks.hpp"

namespace texprobe::analysis {
namespace {

/// What the variants of one search have in common.
auto search_of(const Workload& w) {
  return std::tuple{w.kernel, w.program.digest, w.list.digest, w.extent,       w.layers,
                    w.reads,  w.reach,          w.address,     w.refill_every, w.baseline_format};
}

std::optional<Estimate> copy_for(const WholeGpu& e, const std::vector<Launches>& all) {
  for (const auto& [other, runs] : all) {
    const Workload& w = other.workload;
    if (w.kernel == Kernel::upload && subject_of(other) == subject_of(e) &&
        w.extent == with_layers(e.workload))
      return from_launches(new_estimate(quantity::advise_copy, subject_of(e), w.extent), runs,
                           microseconds_a_pass);
  }
  return std::nullopt;
}

Estimate with_refill(const Variant& v) {
  Estimate time = v.pass_us;
  const std::uint32_t every = v.experiment.workload.refill_every;
  if (time.status != Status::ok || every == 0 || !is_array(v.experiment.path)) return time;
  if (!v.copy) return undetermined(time, "the copy into its array was not timed");
  cite(time, v.copy->evidence);
  if (v.copy->status != Status::ok) return inherit_failure(time, *v.copy);
  time.details.emplace_back("copy_us", v.copy->value);
  const auto sum = [&](const Value& pass, const Value& fill) {
    return significant(number_in(pass) + (number_in(fill) / every), 4);
  };
  return found(time, sum(time.value, v.copy->value),
               {sum(time.low, v.copy->low), sum(time.high, v.copy->high)});
}

}  // namespace

std::vector<std::vector<Variant>> searches_in(const Recording& recording) {
  const std::vector<Launches> all = launches_in(recording, Sweep::advise);
  std::map<decltype(search_of({})), std::vector<Variant>> by_search;
  for (const auto& [e, runs] : all) {
    const Workload& w = e.workload;
    if (!is_compiled(w.kernel) || w.kernel == Kernel::coordinates) continue;
    const Estimate blank =
        new_estimate(quantity::advise_time, subject_of(e), w.filter, w.format, w.block, w.defines);
    Variant v{e, runs, {}, from_launches(blank, runs, microseconds_a_pass), copy_for(e, all)};
    v.time = with_refill(v);
    by_search[search_of(w)].push_back(v);
  }
  std::vector<std::vector<Variant>> searches;
  for (const auto& [search, variants] : by_search) {
    std::map<std::string, std::vector<Variant>> by_baseline;
    for (const Variant& v : variants)
      by_baseline[v.experiment.workload.baseline_defines].push_back(v);
    for (auto& [baseline, held] : by_baseline) {
      // Each set of macros is first tried as its own baseline, until the search has chosen one.
      const auto tries_it_again = [&defines = baseline](const Variant& v) {
        const Workload& w = v.experiment.workload;
        return w.defines == defines && w.baseline_defines != defines;
      };
      if (held.size() == 1 && std::ranges::any_of(variants, tries_it_again)) continue;
      judge_accuracy(held);
      searches.push_back(std::move(held));
    }
  }
  return searches;
}

}  // namespace texprobe::analysis
