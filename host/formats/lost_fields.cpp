#include "host/formats/lost_fields.hpp"

#include <set>

#include "host/formats/json_reading.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

/// Each name follows that of the outermost field that holds it, as in "source.driver". Those in
/// between are left out, since a field may move between a run and what its series has in common.
// NOLINTNEXTLINE(misc-no-recursion): a document has a limited depth.
void add_field_names(std::set<std::string>& names, const Json& json,
                     const std::string& outermost = "") {
  for (const Json& item : json.items()) add_field_names(names, item, outermost);
  for (const auto& [name, value] : json.fields()) {
    names.insert(outermost + std::string{name});
    add_field_names(names, value, outermost.empty() ? std::string{name} + "." : outermost);
  }
}

}  // namespace

std::optional<std::string> field_lost_in_rewriting(std::string_view text) {
  // The first format kept the tolerance there, and it moves to the options.
  std::set<std::string> kept{"unfinished.tolerance"};
  add_field_names(kept, JsonDocument{recording_to_json(recording_from_json(text))}.root());
  std::set<std::string> found;
  add_field_names(found, JsonDocument{text}.root());
  for (const std::string& name : found)
    if (!kept.contains(name)) return name;
  return std::nullopt;
}

}  // namespace texprobe::formats
