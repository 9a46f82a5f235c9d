#include "host/devices/replay/refusal.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "host/devices/replay/replay_device.hpp"
#include "probes/core/experiment/listing.hpp"
#include "probes/core/experiment/settings.hpp"
#include "probes/core/probe.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe::replay {
namespace {

/// A longer list shows this many of its values, spread evenly.
constexpr std::size_t most_listed = 5;

/// The parameters of `a` that `b` does not share: those that users see, or failing that the others.
std::vector<const Field*> differences(const Experiment& a, const Experiment& b) {
  std::vector<const Field*> shown;
  std::vector<const Field*> others;
  for (const Field& s : a.kernel().fields) {
    const bool same = &a.kernel() == &b.kernel() ? s.get(*a) == s.get(*b) : s.name != "kernel";
    if (!same) (s.is_shown(*a) ? shown : others).push_back(&s);
  }
  return shown.empty() ? others : shown;
}

/// "the recording has warps 1, 8, 32, but not 5"
std::string lack_of(const Field& s, const Experiment& wanted,
                    const std::vector<const Experiment*>& nearest) {
  std::set<Value> values;
  for (const Experiment* const e : nearest) values.insert(e->value_of(s.name));
  const std::size_t shown = std::min(values.size(), most_listed);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < shown; ++i) {
    const std::size_t place = shown == 1 ? 0 : i * (values.size() - 1) / (shown - 1);
    const Value& value = *std::next(values.begin(), static_cast<int>(place));
    texts.push_back(value == Value{} ? "none" : label_text(s.name, value));
  }
  const std::size_t more = values.size() - shown;
  return "the recording has " + std::string{s.option == nullptr ? s.name : s.option} + " " +
         joined(texts) + (more > 0 ? " and " + std::to_string(more) + " more" : "") + ", but not " +
         label_text(s.name, wanted.value_of(s.name));
}

/// Why no run has the user's file on which `wanted` depends; nothing if one has, or there is none.
std::optional<std::string> lack_of_input(const Experiment& wanted, const Recording& recording) {
  const UserInput input = wanted.kernel().input(*wanted);
  const auto has_it = [&](const Run& run) {
    return run.experiment.kernel().input(*run.experiment) == input;
  };
  if (input.option.empty() || std::ranges::any_of(recording.runs, has_it)) return std::nullopt;
  const std::string option{input.option};
  const auto like =
      std::ranges::find_if(recording.requests, [&](const Request& r) { return r.has(option); });
  return "this " + option + " was not recorded, or has changed since" +
         (like == recording.requests.end() ? ""
                                           : "\nThe recording was made by: " + command_of(*like));
}

}  // namespace

void refuse(const Experiment& wanted, const Recording& recording) {
  if (const auto lack = lack_of_input(wanted, recording)) throw InputNotRecorded(*lack);
  std::map<std::vector<const Field*>, std::vector<const Experiment*>> groups;
  for (const Run& run : recording.runs)
    groups[differences(wanted, run.experiment)].push_back(&run.experiment);
  // The nearest runs have the same kernel, differ in the fewest settings, and offer the most
  // choice.
  const auto nearest = std::ranges::min_element(groups, {}, [&](const auto& group) {
    return std::tuple{group.second.front()->value_of("kernel") != wanted.value_of("kernel"),
                      group.first.size(), -std::ssize(group.second)};
  });
  const Field& s = *nearest->first.front();
  if (s.name == "kernel")
    throw NotRecorded("the recording has no run of the kernel " +
                      value_text(wanted.value_of(s.name)));
  throw NotRecorded("this experiment on " + name_of(wanted->path) + " was not recorded\n" +
                    (is_chase(wanted) && is_listed(wanted.as<Chase>())
                         ? "the recording has other lists of fetches, but not this one"
                         : lack_of(s, wanted, nearest->second)));
}

}  // namespace texprobe::replay
