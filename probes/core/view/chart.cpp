#include <algorithm>

#include "probes/core/view/chart.hpp"

namespace texprobe {

Panel& Chart::panel(const std::string& label, const Labels& given) {
  const auto known = std::ranges::find(panels, label, &Panel::label);
  Panel& found = known == panels.end() ? panels.emplace_back(Panel{label}) : *known;
  for (const auto& one : given) find_or_add(found.drawn, one);
  return found;
}

void Chart::finish() {
  std::erase_if(panels, [](const Panel& p) { return p.data.empty(); });
  const auto first = std::ranges::max_element(panels, {}, [&](const Panel& p) {
    const auto draws = [&](const Labels::value_type& one) {
      return std::ranges::count(p.drawn, one) > 0;
    };
    return std::tuple{std::ranges::count_if(preferred, draws), draws(key::texel_bytes(link_bytes)),
                      draws(key::path(Path::tex1d))};
  });
  if (first != panels.end()) std::rotate(panels.begin(), first, first + 1);
}

}  // namespace texprobe
