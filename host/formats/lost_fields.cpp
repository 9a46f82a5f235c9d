#include "host/formats/lost_fields.hpp"

#include <set>

#include "host/formats/json_reading.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

/// Each name follows that of the outermost field that holds it, as in "source.driver". Those in
/// between are left out, since a field may move between a run and what its series has in common.
// NOLINTNEXTLINE(misc-no-recursion): `parse_json` has limited the depth.
void add_field_names(std::set<std::string>& names, const nlohmann::json& json,
                     const std::string& outermost = "") {
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (json.is_object()) names.insert(outermost + item.key());
    if (item->is_structured())
      add_field_names(names, *item, outermost.empty() ? item.key() + "." : outermost);
  }
}

}  // namespace

std::optional<std::string> field_lost_in_rewriting(std::string_view text) {
  // The first format kept the tolerance there, and it moves to the options.
  std::set<std::string> kept{"unfinished.tolerance"};
  add_field_names(kept, parse_json(recording_to_json(recording_from_json(text))));
  std::set<std::string> found;
  add_field_names(found, parse_json(text));
  for (const std::string& name : found)
    if (!kept.contains(name)) return name;
  return std::nullopt;
}

}  // namespace texprobe::formats
