#include "probes/core/study/axes.hpp"

#include <algorithm>
#include <set>
#include <string>

namespace texprobe {

std::vector<std::uint32_t> strides_of(const Axes& axes, std::uint32_t texel_bytes,
                                      const std::vector<std::uint32_t>& usual) {
  if (!axes.has(setting::stride)) return usual;
  std::vector<std::uint32_t> strides;
  for (const auto& [amount, in_bytes] : axes.chosen.at(setting::stride.name)) {
    const std::uint64_t count = in_bytes ? amount / texel_bytes : amount;
    if (count == 0 || count > UINT32_MAX || (in_bytes && amount % texel_bytes != 0))
      throw InputError("--stride " + (in_bytes ? format_bytes(amount) : std::to_string(amount)) +
                       " is not a usable number of " + std::to_string(texel_bytes) +
                       "-byte texels");
    strides.push_back(static_cast<std::uint32_t>(count));
  }
  return strides;
}

std::vector<Subject> subjects_of(const Axes& axes, const std::vector<Path>& usual_paths,
                                 const std::vector<std::uint32_t>& usual_texel_bytes) {
  std::vector<Subject> subjects;
  for (const Path path : axes.of(setting::path, usual_paths))
    for (const std::uint32_t texel_bytes : axes.of(setting::texel_bytes, usual_texel_bytes))
      subjects.push_back({path, texel_bytes});
  return subjects;
}

std::vector<std::uint32_t> warps_of(const Axes& axes, std::vector<std::uint32_t> usual_warps,
                                    const Source& source) {
  for (std::uint32_t& warps : usual_warps) warps = std::min(warps, source.max_warps);
  std::set<std::uint32_t> distinct;
  for (const std::uint32_t warps : axes.of(setting::warps, usual_warps))
    distinct.insert(warps == Amount::max ? source.max_warps : warps);
  return {distinct.begin(), distinct.end()};
}

std::vector<std::uint32_t> carveouts_of(const Axes& axes, const Source& source) {
  std::set<std::uint32_t> granted;
  for (const std::uint32_t asked : axes.of(setting::carveout, {0}))
    granted.insert(granted_carveout(asked, source));
  return {granted.begin(), granted.end()};
}

}  // namespace texprobe
