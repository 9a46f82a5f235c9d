#include <algorithm>
#include <bit>
#include <set>

#include "probes/bandwidth/bandwidth.hpp"
#include "probes/size/size.hpp"

namespace texprobe::bandwidth {
namespace {

Stream stream(const Campaign& campaign, const Subject& subject, Transfer transfer, Level level) {
  auto e = kernel_on<Stream>(campaign, subject);
  if (transfer == Transfer::write) e.kind = Stream::Kind::write;
  if (transfer == Transfer::copy) e.kind = Stream::Kind::copy;
  if (transfer == Transfer::mixed) e.rival = Path::global;
  e.level = level;
  // A copy's footprint takes in both its ends.
  const std::uint64_t images = transfer == Transfer::copy ? 2 : 1;
  const std::uint64_t texels = std::min(
      whole_gpu_footprint(level, campaign.source()) / images / subject.texel_bytes,
      std::bit_floor(volume(campaign.device().max_extent(subject.path, subject.texel_bytes))));
  e.extent = even_extent(texels, axes_of(subject.path));
  e.footprint_bytes = images * texels * subject.texel_bytes;
  return e;
}

/// Unless they are asked for, the transfers that a path or a level does not have go unmentioned.
bool is_usual(Transfer transfer, Path path, Level level) {
  if (transfer == Transfer::read) return true;
  if (transfer == Transfer::mixed) return path == Path::tex1d;
  return level != Level::l1 && (transfer == Transfer::copy || can_write(path));
}

/// `dense` with each combination of the lanes, strides and offsets of `axes`.
void add_variations(const Stream& dense, const Axes& axes, std::vector<Stream>& batch) {
  for (const std::uint32_t lanes : axes.of(lanes_option, {warp_lanes})) {
    for (const std::uint32_t stride : strides_of(axes, dense.texel_bytes, {1})) {
      for (const std::uint32_t offset : axes.of(setting::offset, {0})) {
        Stream& e = batch.emplace_back(dense);
        e.lanes = lanes;
        e.stride[0] = stride;
        e.offset = offset;
      }
    }
  }
}

/// Fewer lanes, wider strides and a misaligned start, one at a time.
void add_usual_variations(const Stream& dense, std::vector<Stream>& batch) {
  for (std::uint32_t step = 2; step <= warp_lanes; step *= 2) {
    batch.emplace_back(dense).lanes = warp_lanes / step;
    batch.emplace_back(dense).stride[0] = step;
  }
  batch.emplace_back(dense).offset = 1;
}

/// Chases show whether a path uses L1 at all, and whether L1 could hold a small footprint for L2.
void measure_witnesses(Campaign& campaign, const std::vector<Stream>& batch) {
  constexpr std::uint64_t ample_bytes = 8 * mib;
  std::set<std::pair<Path, Level>> wanted;
  for (const Stream& e : batch) {
    if (!goes_through_l1(e.path)) continue;
    if (e.level == Level::l1) wanted.emplace(e.rival.value_or(e.path), e.level);
    if (e.level == Level::l1 || (e.level == Level::l2 && e.footprint_bytes < ample_bytes))
      wanted.emplace(e.path, e.level);
  }
  for (const auto& [path, level] : wanted) {
    if (level == Level::l2)
      size::capacity_if_known(campaign, {path, link_bytes});
    else
      Campaign::optionally([&, on = path] { measure_references(campaign, {on, link_bytes}); });
  }
}

void study_bandwidth(Campaign& campaign, const Axes& axes) {
  const bool varied =
      axes.has(lanes_option) || axes.has(setting::stride) || axes.has(setting::offset);
  const std::vector<Subject> subjects = varied
                                            ? subjects_of(axes, {Path::global, Path::tex1d})
                                            : subjects_of(axes, all_of<Path>(), {1, 2, 4, 8, 16});
  std::vector<Stream> batch;
  for (const Subject& subject : subjects) {
    const bool compared = subject == Subject{Path::global, 4} || subject == Subject{Path::tex1d, 4};
    for (const Level level : axes.of(setting::level, all_of<Level>())) {
      for (const Transfer transfer :
           axes.of(transfer_option, varied ? std::vector{Transfer::read} : all_of<Transfer>())) {
        if (!axes.has(transfer_option) && !is_usual(transfer, subject.path, level)) continue;
        const Stream dense = stream(campaign, subject, transfer, level);
        add_variations(dense, axes, batch);
        if (!varied && compared && transfer == Transfer::read) add_usual_variations(dense, batch);
      }
    }
  }
  measure_witnesses(campaign, batch);
  measure_possible(campaign, bandwidth_sweep, batch, axes);
}

}  // namespace

void validate(const Stream& e) {
  check_through_l1(e.path);
  if (e.kind == Stream::Kind::write) check_path_among(e, "a write", can_write);
  demand(e.kind == Stream::Kind::read || e.level != Level::l1,
         "L1 passes every store on to L2, so only reads have --level l1");
  demand(!e.rival ||
             (e.path == Path::tex1d && e.rival == Path::global && e.kind == Stream::Kind::read),
         "only reads through tex1d can be mixed, with global loads");
  demand(e.lanes >= 1 && e.lanes <= warp_lanes, "--lanes must be from 1 to 32");
  demand(e.stride[0] >= 1 && std::uint64_t{e.stride[0]} * e.texel_bytes <= max_stream_stride_bytes,
         "a stream's --stride is at most " + format_bytes(max_stream_stride_bytes) +
             "; `probe spread` goes further");
  demand(e.offset != any_offset, "--offset any is for `probe spread`; give a number of texels");
  demand(e.lanes == warp_lanes || e.stride[0] == 1, "--lanes and --stride do not combine");
  demand(axes_of(e.path) == 1 || (e.stride[0] == 1 && e.offset == 0 && e.lanes == warp_lanes),
         "--lanes, --stride and --offset apply to global, ldg and tex1d; `probe spread` covers "
         "images");
  demand(std::has_single_bit(volume(e.extent)) && e.extent[0] >= warp_lanes &&
             axes_in(e.extent) <= axes_of(e.path) &&
             volume(e.extent) * e.texel_bytes >= least_stream_bytes,
         "a stream cannot run over " + format_shape(e.extent) + " texels");
}

const Kernel& Stream::kernel() {
  static const Kernel kernel = whole_gpu_kernel<Stream>(
      spellings<Stream::Kind>.values,
      {shown<&Stream::stride>(setting::stride), shown<&Stream::rival>("rival"),
       shown<&Stream::lanes>(lanes_option), shown<&Stream::offset>(setting::offset)});
  return kernel;
}

Study study() {
  return {
      .question = "Does a texture beat a coalesced load, and do the two add up?",
      .example = "--path global,tex1d --transfer read,mixed",
      .settings = {transfer_option, setting::level, lanes_option, setting::stride, setting::offset},
      .run = study_bandwidth,
      .characterized_paths = all_of<Path>(),
      .characterized_texel_bytes = {4, 16},
      .kernels = {&Stream::kernel()}};
}

}  // namespace texprobe::bandwidth
