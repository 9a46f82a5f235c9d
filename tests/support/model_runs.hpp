#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probes/core/experiment/device.hpp"
#include "probes/core/probe.hpp"
#include "probes/core/study/axes.hpp"
#include "probes/trace/trace.hpp"
#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

namespace texprobe::testing {

/// The recording of `study` on `device`.
Recording record(Device& device, std::string_view study, const Axes& axes = {});

/// The recording of `study` on the model that `parameters` describe.
Recording record(std::string_view parameters, std::string_view study, const Axes& axes = {});

/// The same for `probe trace`.
Recording record(Device& device, const trace::Texels& texels, const Axes& axes = {});
Recording record(std::string_view parameters, const trace::Texels& texels);

/// Those that `texprobe probe` lists.
inline std::vector<Probe> listed_probes() {
  std::vector<Probe> probes;
  for (const Probe& probe : all_probes())
    if (probe.is_listed()) probes.push_back(probe);
  return probes;
}

Axes on(const std::vector<Path>& paths, const std::vector<std::uint32_t>& texel_bytes = {});

/// The first estimate called `name` that has all of `given`. Throws if there is none.
Estimate estimate_of(const Findings& findings, std::string_view name, const Labels& given = {});
Estimate estimate_of(const Recording& recording, std::string_view name, const Labels& given = {});

/// The value of an estimate that must be `ok`. Otherwise it throws, with the estimate's reason.
double ok_number(const Estimate& estimate);
Coord ok_shape(const Estimate& estimate);

inline double low_of(const Estimate& estimate) { return std::get<double>(estimate.low); }
inline double high_of(const Estimate& estimate) { return std::get<double>(estimate.high); }

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

/// The message of the InputError that `action` throws; empty if it throws none.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace texprobe::testing
