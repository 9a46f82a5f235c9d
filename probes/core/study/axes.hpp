#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/run.hpp"
#include "probes/core/experiment/settings.hpp"

namespace texprobe {

/// The values that the user chose for each setting. Where there are none, the study chooses.
struct Axes {
  std::map<std::string_view, std::vector<Amount>> chosen;
  /// Part of a characterization, which trades the far ends of sweeps for time and file size.
  bool characterizing = false;

  [[nodiscard]] bool has(const Setting& s) const { return chosen.contains(s.name); }

  /// The values chosen for `s`, or else the `usual` ones.
  template <class T>
  [[nodiscard]] std::vector<T> of(const SettingOf<T>& s,
                                  const std::type_identity_t<std::vector<T>>& usual = {}) const {
    if (!has(s)) return usual;
    std::vector<T> values;
    for (const Amount& amount : chosen.at(s.name)) values.push_back(static_cast<T>(amount.number));
    return values;
  }

  /// A copy in which `values` are chosen for `s`.
  template <class T>
  [[nodiscard]] Axes with(const SettingOf<T>& s,
                          const std::type_identity_t<std::vector<T>>& values) const {
    Axes changed = *this;
    changed.chosen.erase(s.name);
    for (const T value : values)
      changed.chosen[s.name].push_back({static_cast<std::uint64_t>(value)});
    return changed;
  }
};

/// Each of the paths of `axes`, or else of `usual_paths`, with each texel size.
std::vector<Subject> subjects_of(const Axes& axes, const std::vector<Path>& usual_paths,
                                 const std::vector<std::uint32_t>& usual_texel_bytes = {
                                     link_bytes});

/// The strides of `axes` in texels, or else the `usual` ones. Throws InputError for one in bytes
/// that is not a whole number of texels.
std::vector<std::uint32_t> strides_of(const Axes& axes, std::uint32_t texel_bytes,
                                      const std::vector<std::uint32_t>& usual);

/// The warps of `axes`, or else those of `usual_warps` that an SM of `source` holds.
std::vector<std::uint32_t> warps_of(const Axes& axes, std::vector<std::uint32_t> usual_warps,
                                    const Source& source);

/// The distinct carve-outs that `source` grants for those of `axes`; its smallest if none is named.
std::vector<std::uint32_t> carveouts_of(const Axes& axes, const Source& source);

}  // namespace texprobe
