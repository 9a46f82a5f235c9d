#include "studies.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "plans.hpp"

namespace texprobe::studies {
namespace {

Axes covering(const std::vector<Path>& paths,
              const std::vector<std::uint32_t>& texel_bytes = {link_bytes}) {
  Axes axes;
  axes.paths = paths;
  axes.texel_bytes = texel_bytes;
  axes.compact = true;
  return axes;
}

std::vector<Study> make_studies() {
  const std::vector<Path> every_path = all_of<Path>();
  const Axes everything = covering(every_path, {1, 2, 4, 8, 16});
  const Axes both_kinds = covering({Path::global, Path::tex1d});
  return {
      {"latency",
       "What does one fetch cost from L1, L2 and DRAM?",
       "--path global,tex1d --level l1",
       {"level", "footprint", "stride", "walk", "warps", "carveout"},
       {"l1.latency", "l2.latency", "dram.latency"},
       Sweep::latency,
       study_latency,
       covering(every_path)},
      {"sector",
       "What does one miss bring in, along x, y and z?",
       "--path pitch2d,array3d --texel-bytes 1,4",
       {},
       {"l1.sector"},
       Sweep::sector_map,
       study_sector,
       everything},
      {"line",
       "What is evicted together, and how many isolated texels stay?",
       "--path tex1d --stride 64:1024:x2",
       {"stride", "carveout"},
       {"l1.line", "l1.sparse_capacity"},
       Sweep::custom,
       study_line,
       both_kinds},
      {"size",
       "How much does L1 hold?",
       "--path array2d --footprint 16KiB:512KiB:4KiB",
       {"footprint", "stride", "walk", "carveout"},
       {"l1.capacity", "l1.half_miss", "l1.shape_capacity", "l1.sparse_capacity"},
       Sweep::size,
       study_size,
       everything},
      {"carveout",
       "How much does L1 hold beside each amount of shared memory?",
       "--path global",
       {"carveout"},
       {"l1.capacity"},
       Sweep::custom,
       study_carveout,
       both_kinds},
      {"spread",
       "How far apart may a warp's lanes read before it costs?",
       "--path pitch2d,array2d --axis y --warps 32",
       {"spread", "axis", "warps", "level", "footprint", "carveout"},
       {"locality.window"},
       Sweep::spread,
       study_spread,
       covering(every_path)},
      {"occupancy",
       "How many warps does it take to hide the latency?",
       "--spread 32,512 --warps 1:32:x2 --level dram",
       {"spread", "axis", "warps", "level", "footprint", "carveout"},
       {"fetch.cost", "fetch.latency"},
       Sweep::occupancy,
       study_occupancy,
       both_kinds},
      {"hierarchy",
       "How does latency climb from L1 through L2 to DRAM?",
       "--path global",
       {"footprint"},
       {"l1.latency", "l2.latency", "l2.far_latency", "l2.capacity", "dram.latency"},
       Sweep::hierarchy,
       study_hierarchy,
       both_kinds},
      {"replacement",
       "How many ways has a set, and which line does it evict?",
       "--path global",
       {},
       {"l1.ways", "l1.policy"},
       Sweep::replacement,
       study_replacement,
       covering({Path::tex1d})},
      {"reuse",
       "Do a lane's nearby reads still hit as more warps compete?",
       "--path array2d --warps 1,16,max",
       {"warps", "carveout"},
       {"l1.reuse"},
       Sweep::custom,
       study_reuse,
       covering({Path::tex1d})},
      {"sharing",
       "Do texture, ldg and global reads evict each other?",
       "--path tex1d",
       {},
       {"l1.evicted"},
       Sweep::custom,
       study_sharing,
       covering({Path::global, Path::ldg, Path::tex1d})},
      {"classic",
       "What do sequential and distant lanes cost in a 32 MB texture, beside a GPU of 2008?",
       "--path tex1d,global",
       {},
       {"fetch.cost", "fetch.latency"},
       Sweep::classic,
       study_classic,
       covering({Path::tex1d})},
      {"bandwidth",
       "Does a texture beat a coalesced load, and do the two add up?",
       "--path global,tex1d --texel-bytes 4,16 --transfer read,mixed",
       {"transfer", "level", "lanes", "stride", "offset"},
       {"bandwidth.read", "bandwidth.write", "bandwidth.copy", "bandwidth.mixed",
        "bandwidth.texture_gain", "bandwidth.mixed_gain"},
       Sweep::bandwidth,
       study_bandwidth,
       covering(every_path, {4, 16})},
      {"rate",
       "How many fetches does an SM make in a cycle, and does padding to float4 pay?",
       "--path array2d --filter linear",
       {"filter"},
       {"fetch.rate", "fetch.padding_gain"},
       Sweep::rate,
       study_rate,
       covering({Path::tex1d, Path::array2d, Path::array3d}, {})},
      {"broadcast",
       "Where should a tiny table live, and what if the lanes diverge?",
       "--path constant,shared --spread 1,32",
       {"spread", "stride"},
       {"table.cost"},
       Sweep::broadcast,
       study_broadcast,
       covering({Path::global, Path::ldg, Path::tex1d, Path::constant, Path::shared}, {4, 8})},
      {"store",
       "Do surface writes beat global stores, and in which order?",
       "--order row,morton --level l2",
       {"order", "level"},
       {"store.bandwidth", "store.surface_gain"},
       Sweep::store,
       study_store,
       covering({Path::global, Path::surface})},
      {"handles",
       "What do many texture objects cost, and where should their handles live?",
       "--path array2d --binding pointer --objects 1:1024:x2",
       {"binding", "objects"},
       {"handles.cost", "handles.cliff", "handles.lane_slowdown"},
       Sweep::handles,
       study_handles,
       covering({Path::pitch2d, Path::array2d, Path::array3d, Path::layered})},
  };
}

}  // namespace

std::span<const Study> all_studies() {
  static const std::vector<Study> studies = make_studies();
  return studies;
}

const Study* find_study(std::string_view name) {
  const auto studies = all_studies();
  const auto found = std::ranges::find(studies, name, &Study::name);
  return found == studies.end() ? nullptr : &*found;
}

void characterize(Campaign& campaign, const Axes& chosen) {
  std::size_t step = 0;
  for (const Study& study : all_studies()) {
    spdlog::info("[{}/{}] {}", ++step, all_studies().size(), study.name);
    Axes axes = study.in_characterization;
    std::vector<Path> covered = or_else(chosen.paths, axes.paths);
    std::erase_if(covered, [&](Path path) { return std::ranges::count(axes.paths, path) == 0; });
    axes.paths = covered;
    axes.tolerance = chosen.tolerance;
    if (!covered.empty()) study.run(campaign, axes);
    campaign.settle();
  }
}

}  // namespace texprobe::studies
