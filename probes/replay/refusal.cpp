#include "refusal.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "listing.hpp"
#include "lists.hpp"
#include "replay_device.hpp"
#include "settings.hpp"
#include "texprobe/catalogue.hpp"
#include "value_text.hpp"

namespace texprobe::replay {
namespace {

/// A longer list shows this many of its values, spread evenly.
constexpr std::size_t most_listed = 5;

/// The settings in which `a` and `b` differ: those that users see, or failing that the others.
std::vector<const Setting*> differences(const Experiment& a, const Experiment& b) {
  std::vector<const Setting*> shown;
  std::vector<const Setting*> others;
  for (const Setting& s : setting::all)
    if (s.value_in(a) != s.value_in(b)) (s.is_shown_for(a) ? shown : others).push_back(&s);
  return shown.empty() ? others : shown;
}

/// "the recording has warps 1, 8, 32, but not 5"
std::string lack_of(const Setting& s, const Experiment& wanted,
                    const std::vector<const Experiment*>& nearest) {
  std::set<Value> values;
  for (const Experiment* const e : nearest) values.insert(s.value_in(*e));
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
         label_text(s.name, s.value_in(wanted));
}

/// Why no run has the user's trace or source; nothing if one has.
std::optional<std::string> lack_of_input(const Experiment& wanted, const Recording& recording) {
  const Workload& w = wanted.workload;
  const bool trace = w.kernel == Kernel::trace ||
                     (is_listed(wanted) && recording.study == Parts<Probe::trace>::name);
  const auto has_it = [&](const Run& run) {
    const Experiment& e = run.experiment;
    return trace ? e.workload.list == w.list && e.listed == wanted.listed
                 : e.workload.program.digest == w.program.digest;
  };
  if ((!trace && w.kernel != Kernel::source) || std::ranges::any_of(recording.runs, has_it))
    return std::nullopt;
  const std::string option = trace ? " --trace " : " --source ";
  const std::vector<std::string> commands = split(recording.command_line, "; ");
  const auto like = std::ranges::find_if(
      commands, [&](const std::string& c) { return c.find(option) != std::string::npos; });
  return (trace ? "this trace was not recorded"
                : "this source was not recorded, or has changed since") +
         (like == commands.end() ? "" : "\nThe recording was made by: " + *like);
}

}  // namespace

void refuse(const Experiment& wanted, const Recording& recording) {
  if (const auto lack = lack_of_input(wanted, recording)) throw InputNotRecorded(*lack);
  std::map<std::vector<const Setting*>, std::vector<const Experiment*>> groups;
  for (const Run& run : recording.runs)
    groups[differences(wanted, run.experiment)].push_back(&run.experiment);
  // The nearest runs have the same kernel, differ in the fewest settings, and offer the most
  // choice.
  const auto nearest = std::ranges::min_element(groups, {}, [&](const auto& group) {
    return std::tuple{group.second.front()->workload.kernel != wanted.workload.kernel,
                      group.first.size(), -std::ssize(group.second)};
  });
  const Setting& s = *nearest->first.front();
  throw NotRecorded("this experiment on " + name_of(wanted.path) + " was not recorded\n" +
                    (is_listed(wanted)
                         ? "the recording has other lists of fetches, but not this one"
                         : lack_of(s, wanted, nearest->second)));
}

}  // namespace texprobe::replay
