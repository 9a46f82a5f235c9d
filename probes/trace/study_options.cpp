#include <algorithm>
#include <cmath>

#include "probes/trace/trace.hpp"

namespace texprobe::trace {

namespace {

/// Enough for 128 parts, which a large GPU runs side by side, and about 30 MB of a recording.
constexpr std::size_t rows_in_a_sample = std::size_t{1} << 19U;

/// A recording that is too large to be read again would be lost.
void check_room_for_trace(const Axes& axes, std::size_t rows, std::size_t most_bytes) {
  // A fetch's place and time, as it is and with a padding. A sample's leads triple its fetches.
  constexpr std::size_t bytes_of_a_row = 40;
  const std::size_t bytes = bytes_of_a_row * std::min(rows, 3 * rows_in_a_sample);
  const std::size_t settings =
      subjects_of(axes, {Path::tex1d}).size() * axes.of(setting::carveout, {0}).size();
  demand(settings * bytes <= most_bytes,
         fmt::format("a recording holds this trace for at most {} paths, texel sizes and "
                     "carve-outs in all, and not {}; record them in several files",
                     most_bytes / bytes, settings));
}

Plan prepare(const Request& request, const Axes& axes, const Inputs& inputs) {
  demand(request.has("trace"), "--trace FILE is missing");
  std::optional<Coord> size;
  request.read_into(size, "size", parse_size);
  const auto texels =
      std::make_shared<Texels>(texels_in(inputs.trace(*request.text("trace"), {size})));
  texels->sampled_rows = rows_in_a_sample;
  if (inputs.most_recording_bytes)
    check_room_for_trace(axes, texels->rows.size(), *inputs.most_recording_bytes);
  return [axes, texels](Campaign& campaign) { measure(campaign, axes, *texels); };
}

}  // namespace

Texels texels_in(const Trace& trace) {
  Texels texels;
  texels.extent = trace.extent;
  texels.doubts = trace.doubts;
  if (trace.fractional)
    texels.doubts.emplace_back(
        "the trace's misses are those of its nearest texels; interpolation would read more");
  texels.rows.reserve(trace.rows.size());
  for (const auto& row : trace.rows) {
    Coord& texel = texels.rows.emplace_back();
    for (std::size_t axis = 0; axis < texel.size(); ++axis)
      texel[axis] = static_cast<std::uint32_t>(
          std::clamp(std::round(row[axis]), 0.0, trace.extent[axis] - 1.0));
  }
  return texels;
}

Study study() {
  return {
      .question = "How many of my own fetches miss L1, and would padding help?",
      .example = "--trace columns.csv --size 1024x1024 --path global",
      .settings = {setting::carveout},
      .options =
          {{"trace", "FILE",
            "your own x[,y[,z]] coordinates, as CSV or .npy, which one lane fetches in order"},
           {"size", "W[xH[xD]]", "the image, in texels (default: the least that holds the trace)"}},
      .prepare = prepare};
}

}  // namespace texprobe::trace
