#include "probes/core/experiment/checks.hpp"

#include <algorithm>
#include <bit>

#include "texprobe/detail/lists.hpp"

namespace texprobe {

std::vector<Path> paths_where(bool (*holds)(Path)) {
  std::vector<Path> paths;
  for (const char* name : spellings<Path>.values)
    if (holds(from_name<Path>(name))) paths.push_back(from_name<Path>(name));
  return paths;
}

std::string linear_paths_text() {
  std::string text = joined(paths_where(is_linear), name_of<Path>);
  return text.replace(text.rfind(','), 1, " or");
}

std::uint32_t granted_carveout(std::uint32_t asked_bytes, const Source& source) {
  const auto granted = std::ranges::lower_bound(source.carveouts, asked_bytes);
  if (granted != source.carveouts.end()) return *granted;
  throw InputError("--carveout " + format_bytes(asked_bytes) + " exceeds this device's largest, " +
                   format_bytes(source.carveouts.back()));
}

void check_texel_bytes(std::uint64_t texel_bytes) {
  if (std::has_single_bit(texel_bytes) && texel_bytes <= 16) return;
  throw InputError("--texel-bytes " + std::to_string(texel_bytes) +
                   " is not a texel size; choose from 1, 2, 4, 8, 16");
}

void check_through_l1(Path path) {
  demand(goes_through_l1(path),
         "--path " + name_of(path) + " holds only small tables, and not this kernel's image");
}

}  // namespace texprobe
