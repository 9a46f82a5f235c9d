#include <variant>

#include "formats.hpp"
#include "json_writing.hpp"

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

}  // namespace texprobe::formats
