#include <variant>

#include "host/formats/json_writing.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

void add(OrderedJson& object, const std::string& name, const Value& value) {
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (!std::is_same_v<T, std::monostate>) object[name] = json_of(held);
      },
      value);
}

OrderedJson object_of(const Labels& labels) {
  OrderedJson object = OrderedJson::object();
  for (const auto& [name, value] : labels) add(object, name, value);
  return object;
}

OrderedJson object_of(const Estimate& estimate) {
  OrderedJson object{{"name", estimate.name},
                     {"given", object_of(estimate.given)},
                     {"status", name_of(estimate.status)}};
  add(object, "value", estimate.value);
  add(object, "low", estimate.low);
  add(object, "high", estimate.high);
  object["unit"] = estimate.unit;
  if (estimate.status != Status::ok) object["reason"] = estimate.reason;
  if (!estimate.details.empty()) object["details"] = object_of(estimate.details);
  object["evidence"] = estimate.evidence;
  return object;
}

}  // namespace

std::string findings_to_json(const Findings& findings) {
  std::vector<std::string> estimates;
  estimates.reserve(findings.estimates.size());
  for (const Estimate& estimate : findings.estimates)
    estimates.push_back(" " + text_of(object_of(estimate)));
  return "{\"schema\":\"texprobe.findings/1\",\n\"source\":" + text_of(json_of(findings.source)) +
         ",\n\"estimates\":" + array_of_lines(estimates) +
         ",\n\"warnings\":" + text_of(findings.warnings) + "}\n";
}

std::string comparison_to_json(const Comparison& comparison) {
  std::vector<std::string> recordings;
  for (const Compared& recording : comparison.recordings) {
    OrderedJson object{{"name", recording.name},
                       {"source", json_of(recording.source)},
                       {"warnings", recording.warnings}};
    if (!recording.note.empty()) object["note"] = recording.note;
    if (!recording.method.empty()) {
      object["method"] = recording.method;
      object["timer_cycles"] = json_of(recording.timer_cycles);
    }
    recordings.push_back(" " + text_of(object));
  }
  std::vector<std::string> rows;
  for (const Comparison::Row& row : comparison.rows) {
    OrderedJson cells = OrderedJson::array();
    for (const Comparison::Cell& cell : row.cells) {
      cells.push_back(cell.estimate ? object_of(*cell.estimate) : OrderedJson{});
      if (!cell.estimate) continue;
      for (const char* stated_elsewhere : {"name", "details", "evidence"})
        cells.back().erase(stated_elsewhere);
      cells.back()["differs"] = cell.differs;
    }
    rows.push_back(" " + text_of({{"name", row.name},
                                  {"given", object_of(row.given)},
                                  {"differs", row.differs()},
                                  {"values", cells}}));
  }
  return "{\"schema\":\"texprobe.comparison/1\",\n\"recordings\":" + array_of_lines(recordings) +
         ",\n\"differences\":" + std::to_string(comparison.differences()) +
         ",\n\"unmatched\":" + std::to_string(comparison.unmatched) +
         ",\n\"estimates\":" + array_of_lines(rows) + "}\n";
}

}  // namespace texprobe::formats
