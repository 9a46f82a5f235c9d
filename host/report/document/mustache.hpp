#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace texprobe::report {

/// Fills in a template of the Mustache language: {{name}}, {{&unescaped}}, {{.}}, {{#section}},
/// {{^inverted}} and {{>partial}}. A section may not lie inside another of its own name.
///
/// It is written here because no template library is packaged by both Debian 12 and conda-forge.
struct Mustache {
  std::function<std::string(std::string_view)> escape;
  /// The text of a partial, by its name.
  std::function<std::string_view(std::string_view)> partial;

  [[nodiscard]] std::string render(std::string_view text, const nlohmann::json& data) const;
};

}  // namespace texprobe::report
