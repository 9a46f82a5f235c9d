#include "probes/advise/variants_found.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "probes/advise/advise.hpp"

namespace texprobe::advise {
namespace {

/// What the variants of one search have in common.
auto search_of(const Variant& w) {
  return std::tuple{w.kind,         w.source_digest,   w.list_digest, w.extent,
                    w.layers,       w.reads,           w.reach,       w.address,
                    w.refill_every, w.baseline_format, w.data_digest};
}

std::optional<Estimate> copy_for(const Variant& e, const std::vector<Launches<Upload>>& all) {
  for (const auto& [other, runs] : all) {
    if (subject_of(other) == subject_of(e) && other.extent == with_layers(e))
      return from_launches(new_estimate(advise_copy, subject_of(e), other.extent), runs,
                           microseconds_a_pass);
  }
  return std::nullopt;
}

Estimate with_refill(const Trial& v) {
  Estimate time = v.pass_us;
  const std::uint32_t every = v.experiment.refill_every;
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

std::vector<std::vector<Trial>> searches_in(const IndexedRecording& recording) {
  const auto copies = launches_in<Upload>(recording, advise_sweep);
  std::map<decltype(search_of({})), std::vector<Trial>> by_search;
  for (const auto& [e, runs] : launches_in<Variant>(recording, advise_sweep)) {
    if (e.kind == Pattern::coordinates) continue;
    const Estimate blank = new_estimate(advise_time, subject_of(e), e.filter, e.format, e.block,
                                        e.defines, e.call, e.order, e.padding);
    Trial v{e, runs, {}, from_launches(blank, runs, microseconds_a_pass), copy_for(e, copies)};
    v.time = with_refill(v);
    by_search[search_of(e)].push_back(v);
  }
  std::vector<std::vector<Trial>> searches;
  for (const auto& [search, variants] : by_search) {
    std::map<std::string, std::vector<Trial>> by_baseline;
    for (const Trial& v : variants) by_baseline[v.experiment.baseline_defines].push_back(v);
    for (auto& [baseline, held] : by_baseline) {
      // Each set of macros is first tried as its own baseline, until the search has chosen one.
      const auto tries_it_again = [&defines = baseline](const Trial& v) {
        const Variant& w = v.experiment;
        return w.defines == defines && w.baseline_defines != defines;
      };
      if (held.size() == 1 && std::ranges::any_of(variants, tries_it_again)) continue;
      judge_accuracy(held);
      searches.push_back(std::move(held));
    }
  }
  return searches;
}

}  // namespace texprobe::advise
