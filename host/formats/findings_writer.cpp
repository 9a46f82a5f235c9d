#include <algorithm>
#include <variant>

#include "json_reading.hpp"
#include "json_writing.hpp"
#include "layouts.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

constexpr auto findings_schema = "texprobe.findings/1";
constexpr auto comparison_schema = "texprobe.comparison/1";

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

/// Each field starts a line, and so does each estimate and each recording.
std::string laid_out(const OrderedJson& file) {
  std::string text;
  for (const auto& [name, value] : file.items()) {
    text += (text.empty() ? "{\"" : ",\n\"") + name + "\":";
    if (name != "estimates" && name != "recordings") {
      text += text_of(value);
      continue;
    }
    std::vector<std::string> lines;
    for (const OrderedJson& item : value) lines.push_back(" " + text_of(item));
    text += array_of_lines(lines);
  }
  return text + "}\n";
}

bool has_only(const OrderedJson& object, const std::vector<std::string_view>& names) {
  return object.is_object() && std::ranges::count_if(names, [&](std::string_view name) {
                                 return object.contains(std::string{name});
                               }) == std::ssize(object);
}

bool is_source(const OrderedJson& object) {
  std::vector<std::string_view> names;
  const Source any;
  visit_source(any, [&](const char* name, const auto& /*field*/) { names.emplace_back(name); });
  return has_only(object, names);
}

bool is_estimate(const OrderedJson& object) {
  return has_only(object, {"name", "given", "status", "value", "low", "high", "unit", "reason",
                           "details", "evidence", "differs"});
}

bool is_compared(const OrderedJson& object) {
  return has_only(object, {"name", "source", "warnings", "note", "method", "timer_cycles"}) &&
         is_source(object.at("source"));
}

bool is_compared_row(const OrderedJson& object) {
  return has_only(object, {"name", "given", "differs", "values"}) &&
         std::ranges::all_of(object.at("values"), [](const OrderedJson& cell) {
           return cell.is_null() || is_estimate(cell);
         });
}

bool is_laid_out(std::string_view text, const std::string& schema,
                 bool (*has_its_fields)(const OrderedJson&)) {
  if (!text.starts_with(R"({"schema":")" + schema + "\",\n")) return false;
  try {
    check_json_limits(text);
    const OrderedJson file = OrderedJson::parse(text);
    return has_its_fields(file) && laid_out(file) == text;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

std::string findings_to_json(const Findings& findings) {
  OrderedJson estimates = OrderedJson::array();
  for (const Estimate& estimate : findings.estimates) estimates.push_back(object_of(estimate));
  return laid_out({{"schema", findings_schema},
                   {"source", json_of(findings.source)},
                   {"estimates", std::move(estimates)},
                   {"warnings", findings.warnings}});
}

bool is_laid_out_as_findings(std::string_view text) {
  return is_laid_out(text, findings_schema, [](const OrderedJson& file) {
    return has_only(file, {"schema", "source", "estimates", "warnings"}) &&
           is_source(file.at("source")) && std::ranges::all_of(file.at("estimates"), is_estimate);
  });
}

std::string comparison_to_json(const Comparison& comparison) {
  OrderedJson recordings = OrderedJson::array();
  for (const Compared& recording : comparison.recordings) {
    OrderedJson object{{"name", recording.name},
                       {"source", json_of(recording.source)},
                       {"warnings", recording.warnings}};
    if (!recording.note.empty()) object["note"] = recording.note;
    if (!recording.method.empty()) {
      object["method"] = recording.method;
      object["timer_cycles"] = json_of(recording.timer_cycles);
    }
    recordings.push_back(std::move(object));
  }
  OrderedJson rows = OrderedJson::array();
  for (const Comparison::Row& row : comparison.rows) {
    OrderedJson cells = OrderedJson::array();
    for (const Comparison::Cell& cell : row.cells) {
      cells.push_back(cell.estimate ? object_of(*cell.estimate) : OrderedJson{});
      if (!cell.estimate) continue;
      for (const char* stated_elsewhere : {"name", "details", "evidence"})
        cells.back().erase(stated_elsewhere);
      cells.back()["differs"] = cell.differs;
    }
    rows.push_back({{"name", row.name},
                    {"given", object_of(row.given)},
                    {"differs", row.differs()},
                    {"values", cells}});
  }
  return laid_out({{"schema", comparison_schema},
                   {"recordings", std::move(recordings)},
                   {"differences", comparison.differences()},
                   {"unmatched", comparison.unmatched},
                   {"estimates", std::move(rows)}});
}

bool is_laid_out_as_comparison(std::string_view text) {
  return is_laid_out(text, comparison_schema, [](const OrderedJson& file) {
    return has_only(file, {"schema", "recordings", "differences", "unmatched", "estimates"}) &&
           std::ranges::all_of(file.at("recordings"), is_compared) &&
           std::ranges::all_of(file.at("estimates"), is_compared_row);
  });
}

}  // namespace texprobe::formats
