#include "host/report/document/mustache.hpp"

#include <ranges>
#include <stdexcept>
#include <vector>

namespace texprobe::report {
namespace {

using Json = nlohmann::json;

/// The innermost comes last.
using Scopes = std::vector<const Json*>;

const Json& look_up(const Scopes& scopes, const std::string& name) {
  if (name == ".") return *scopes.back();
  for (const Json* const scope : scopes | std::views::reverse)
    if (scope->contains(name)) return scope->at(name);
  throw std::logic_error("a template names '" + name + "', which its data lack");
}

bool is_something(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  return value.is_string() ? !value.get_ref<const std::string&>().empty() : !value.empty();
}

/// The scope of each time that a section on `value` is filled in.
Scopes turns_of(const Json& value, bool inverted) {
  if (is_something(value) == inverted) return {};
  if (inverted || !value.is_array()) return {&value};
  Scopes turns;
  for (const Json& item : value) turns.push_back(&item);
  return turns;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the project's own templates nest.
void fill(const Mustache& mustache, std::string_view text, Scopes& scopes, std::string& out) {
  for (std::size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    out += text.substr(0, open);
    const std::size_t close = text.find("}}", open);
    const std::string tag{text.substr(open + 2, close - open - 2)};
    const std::string name = tag.substr(1);
    const bool starts_line = out.empty() || out.back() == '\n';
    text.remove_prefix(close + 2);
    // A tag that stands for no text of its own takes the line that it is alone on with it.
    const bool structural = std::string_view{"#^>"}.find(tag.front()) != std::string_view::npos;
    const bool alone = structural && starts_line && text.starts_with('\n');
    if (alone) text.remove_prefix(1);
    if (tag.front() == '>') {
      fill(mustache, mustache.partial(name), scopes, out);
    } else if (!structural) {
      const auto& value =
          look_up(scopes, tag.front() == '&' ? name : tag).get_ref<const std::string&>();
      out += tag.front() == '&' ? value : mustache.escape(value);
    } else {
      const std::string end_tag = "{{/" + name + "}}";
      const std::string_view body = text.substr(0, text.find(end_tag));
      text.remove_prefix(body.size() + end_tag.size());
      if (alone && text.starts_with('\n')) text.remove_prefix(1);
      const Json& value = look_up(scopes, name);
      for (const Json* const scope : turns_of(value, tag.front() == '^')) {
        scopes.push_back(scope);
        fill(mustache, body, scopes, out);
        scopes.pop_back();
      }
    }
  }
  out += text;
}

}  // namespace

std::string Mustache::render(std::string_view text, const nlohmann::json& data) const {
  Scopes scopes{&data};
  std::string out;
  fill(*this, text, scopes, out);
  return out;
}

}  // namespace texprobe::report
