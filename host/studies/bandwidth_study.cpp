#include <algorithm>
#include <bit>

#include "plans.hpp"
#include "whole_gpu.hpp"

namespace texprobe::studies {
namespace {

Experiment stream(const Campaign& campaign, const Subject& subject, Transfer transfer,
                  Level level) {
  Experiment e = workload_on(campaign, subject, Kernel::read);
  if (transfer == Transfer::write) e.workload.kernel = Kernel::write;
  if (transfer == Transfer::copy) e.workload.kernel = Kernel::copy;
  if (transfer == Transfer::mixed) e.rival = Path::global;
  e.level = level;
  // A copy's footprint takes in both its ends.
  const std::uint64_t images = transfer == Transfer::copy ? 2 : 1;
  const std::uint64_t texels = std::min(
      whole_gpu_footprint(level, campaign.source()) / images / subject.texel_bytes,
      std::bit_floor(volume(campaign.device().max_extent(subject.path, subject.texel_bytes))));
  e.workload.extent = even_extent(texels, axes_of(subject.path));
  e.footprint_bytes = images * texels * subject.texel_bytes;
  return e;
}

/// Unless they are asked for, the transfers that a path or a level does not have go unmentioned.
bool is_usual(Transfer transfer, Path path, Level level) {
  if (transfer == Transfer::read) return true;
  if (transfer == Transfer::mixed) return path == Path::tex1d;
  return level != Level::l1 &&
         (transfer == Transfer::copy || path == Path::global || path == Path::surface);
}

/// `dense` with each combination of the lanes, strides and offsets of `axes`.
void add_variations(const Experiment& dense, const Axes& axes, std::vector<Experiment>& batch) {
  for (const std::uint32_t lanes : or_else(axes.lanes, {warp_lanes})) {
    for (const Stride& stride : or_else(axes.strides, {{1, false}})) {
      for (const std::uint32_t offset : or_else(axes.offsets, {0})) {
        Experiment& e = batch.emplace_back(dense);
        e.workload.lanes = lanes;
        e.stride[0] = stride.texels(e.texel_bytes);
        e.workload.offset = offset;
      }
    }
  }
}

/// Fewer lanes, wider strides and a misaligned start, one at a time.
void add_usual_variations(const Experiment& dense, std::vector<Experiment>& batch) {
  for (std::uint32_t step = 2; step <= warp_lanes; step *= 2) {
    batch.emplace_back(dense).workload.lanes = warp_lanes / step;
    batch.emplace_back(dense).stride[0] = step;
  }
  batch.emplace_back(dense).workload.offset = 1;
}

}  // namespace

void study_bandwidth(Campaign& campaign, const Axes& axes) {
  const bool varied = !axes.lanes.empty() || !axes.strides.empty() || !axes.offsets.empty();
  const std::vector<Subject> subjects = varied
                                            ? subjects_of(axes, {Path::global, Path::tex1d})
                                            : subjects_of(axes, all_of<Path>(), {1, 2, 4, 8, 16});
  std::vector<Experiment> batch;
  for (const Subject& subject : subjects) {
    const bool compared = subject == Subject{Path::global, 4} || subject == Subject{Path::tex1d, 4};
    for (const Level level : or_else(axes.levels, all_of<Level>())) {
      for (const Transfer transfer :
           or_else(axes.transfers, varied ? std::vector{Transfer::read} : all_of<Transfer>())) {
        if (axes.transfers.empty() && !is_usual(transfer, subject.path, level)) continue;
        const Experiment dense = stream(campaign, subject, transfer, level);
        add_variations(dense, axes, batch);
        if (!varied && compared && transfer == Transfer::read) add_usual_variations(dense, batch);
      }
    }
  }
  measure_possible(campaign, Sweep::bandwidth, batch, axes);
}

}  // namespace texprobe::studies
