#include "refusal.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "texprobe/units.hpp"

namespace texprobe::replay {
namespace {

/// A longer list shows this many of its values, spread evenly.
constexpr std::size_t most_listed = 12;

/// One of the ways in which experiments differ: a number to sort by, and its text.
struct Setting {
  const char* name;
  std::function<std::pair<std::uint64_t, std::string>(const Experiment&)> of;
};

template <class T>
std::pair<std::uint64_t, std::string> plain(T value) {
  if constexpr (std::is_enum_v<T>) {
    return {static_cast<std::uint64_t>(value), name_of(value)};
  } else {
    return {value, std::to_string(value)};
  }
}

/// From the coarsest to the finest.
std::vector<Setting> settings() {
  using E = const Experiment&;
  return {{"kernel", [](E e) { return plain(e.workload.kernel); }},
          {"path", [](E e) { return plain(e.path); }},
          {"texel-bytes", [](E e) { return plain(e.texel_bytes); }},
          {"seed", [](E e) { return plain(e.seed); }},
          {"level", [](E e) { return plain(e.level); }},
          {"carveout",
           [](E e) {
             return std::pair{std::uint64_t{e.carveout_bytes}, format_bytes(e.carveout_bytes)};
           }},
          {"axis", [](E e) { return plain(e.axis); }},
          {"spread", [](E e) { return plain(e.spread); }},
          {"warps", [](E e) { return plain(e.warps); }},
          {"walk", [](E e) { return plain(e.walk); }},
          {"stride", [](E e) { return std::pair{volume(e.stride), format_shape(e.stride)}; }},
          {"footprint",
           [](E e) { return std::pair{e.footprint_bytes, format_bytes(e.footprint_bytes)}; }},
          {"lanes", [](E e) { return plain(e.workload.lanes); }},
          {"offset", [](E e) { return plain(e.workload.offset); }},
          {"filter", [](E e) { return plain(e.workload.filter); }},
          {"order", [](E e) { return plain(e.workload.order); }},
          {"binding", [](E e) { return plain(e.workload.binding); }},
          {"reads", [](E e) { return plain(e.workload.reads); }},
          {"reach", [](E e) { return plain(e.workload.reach); }}};
}

std::string listed(const std::map<std::uint64_t, std::string>& values) {
  const std::size_t shown = std::min(values.size(), most_listed);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    const std::size_t place = shown == 1 ? 0 : i * (values.size() - 1) / (shown - 1);
    text += (i == 0 ? "" : ", ") +
            std::next(values.begin(), static_cast<std::ptrdiff_t>(place))->second;
  }
  return text + (shown < values.size()
                     ? " and " + std::to_string(values.size() - shown) + " more between"
                     : "");
}

}  // namespace

std::string refusal(const Experiment& wanted, const Recording& recording) {
  std::vector<const Experiment*> alike;
  alike.reserve(recording.runs.size());
  for (const Run& run : recording.runs) alike.push_back(&run.experiment);
  std::string matched;
  std::string cause = "it lacks one with these very settings";
  for (const Setting& setting : settings()) {
    std::map<std::uint64_t, std::string> values;
    for (const Experiment* const e : alike) values.insert(setting.of(*e));
    const auto ours = setting.of(wanted);
    std::erase_if(alike, [&](const Experiment* e) { return setting.of(*e) != ours; });
    if (alike.empty()) {
      cause =
          std::string{"it has "} + setting.name + " " + listed(values) + ", but not " + ours.second;
      break;
    }
    if (values.size() > 1 && ours != setting.of({}))
      matched += std::string{matched.empty() ? "" : ", "} + setting.name + " " + ours.second;
  }
  return "an experiment on " + name_of(wanted.path) +
         " was not recorded: " + (matched.empty() ? "" : "with " + matched + " ") + cause +
         ". It was made by: " + recording.command_line;
}

}  // namespace texprobe::replay
