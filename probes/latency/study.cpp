#include <algorithm>
#include <bit>

#include "probes/core/experiment/route.hpp"
#include "probes/latency/latency.hpp"
#include "probes/line/line.hpp"

namespace texprobe::latency {
namespace {

/// One lane's latency wherever the axes say. No estimate rests on it, as no level is implied.
void measure_custom_points(Campaign& campaign, const Subject& subject, const Axes& axes) {
  Chase e = campaign.on(subject);
  e.stride = line::measure(campaign, subject);
  e.level = Level::l2;
  e.timed_fetches = reference(campaign, subject, e.level).timed_fetches;
  std::vector<Chase> batch;
  for (const std::uint32_t stride : strides_of(axes, subject.texel_bytes, {e.stride[0]})) {
    e.stride[0] = stride;
    for (const std::uint64_t footprint : axes.of(setting::footprint, {16 * kib})) {
      e.footprint_bytes = footprint;
      e.warm_fetches = warm_lap(e);
      for (const std::uint32_t carveout : carveouts_of(axes, campaign.source())) {
        e.carveout_bytes = carveout;
        for (const std::uint32_t warps : warps_of(axes, {1}, campaign.source())) {
          e.warps = warps;
          for (const Walk walk : axes.of(setting::walk, {Walk::random})) {
            e.walk = walk;
            batch.push_back(e);
          }
        }
      }
    }
  }
  campaign.measure(custom_sweep, batch);
}

constexpr SettingOf<bool> broken_timer_option{
    {"broken_timer", "broken-timer", "time as a careless program would, for the first lab",
     Unit::flag}};

void study_latency(Campaign& campaign, const Axes& axes) {
  const bool custom = axes.has(setting::footprint) || axes.has(setting::stride) ||
                      axes.has(setting::walk) || axes.has(setting::warps) ||
                      axes.has(setting::carveout);
  if (custom && axes.has(setting::level))
    throw InputError("--level picks its own footprint and walk here; drop it, or the other axes");
  if (custom && axes.has(broken_timer_option))
    throw InputError("--broken-timer times the three levels; drop the other axes");
  for (const Subject& subject :
       subjects_of(axes, custom ? std::vector{Path::tex1d} : all_of<Path>())) {
    const Level furthest = std::ranges::max(axes.of(setting::level, {Level::dram}));
    demand(!axes.has(setting::level) || furthest <= furthest_level(subject.path),
           "--path " + name_of(subject.path) + " has no --level " + name_of(furthest));
    demand(!custom || !is_uncached(subject.path),
           "shared memory is no cache, so only `probe spread` varies how it is read");
    std::vector<Chase> batch = references(campaign, subject, furthest);
    for (Chase& e : batch) e.broken_timer = axes.has(broken_timer_option);
    campaign.measure(latency_sweep, batch);
    if (custom) measure_custom_points(campaign, subject, axes);
  }
}

}  // namespace

Study study() {
  return {"What do a hit and a miss cost?",
          "--path global,tex1d --level l1",
          {setting::level, setting::footprint, setting::stride, setting::walk, setting::warps,
           setting::carveout, broken_timer_option},
          study_latency,
          all_of<Path>(),
          {link_bytes},
          {Path::constant, Path::shared}};
}

}  // namespace texprobe::latency
