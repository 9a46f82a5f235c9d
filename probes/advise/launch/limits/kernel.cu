// Times a variant beside a rival, and replays a sample of its fetches.

#include <cstring>
#include <numeric>

#include "probes/advise/launch/limits/replay.cuh"
#include "probes/advise/launch/trials.cuh"

namespace texprobe::advise::launches {

using namespace gpu;

namespace {

/// The rival's work takes this many passes of the variant. With less, the variant's other needs
/// would show too, and with more, the difference would drown in the rival's own variation.
constexpr double rival_passes = 4;
constexpr int most_calibrations = 6;

/// A pass this long varies so little that one launch will do.
constexpr double steady_pass_us = 500;

/// Enough to stand for the grid, and few enough for their atomics to take little time.
constexpr std::uint64_t watched_warps = 1024;

/// What the rivals read.
struct RivalData {
  Buffer memory;
  ArrayImage image{{Path::array2d, sizeof(float), {64, 64, 1}, Sampling::filtered}};
};

RivalPlan plan_for(LaunchTimer& timer, const Inquiry& e) {
  auto& data = timer.kept<RivalData>();
  // Each half of L2 must hold all of the first, and none of the second may stay there.
  const std::uint64_t in_l2 = std::bit_floor(timer.gpu.l2_bytes / 5);
  const std::uint64_t bytes =
      e.against == Rival::dram ? std::bit_ceil(8 * timer.gpu.l2_bytes) : in_l2;
  return {.rival = e.against,
          .runs_kernel = false,
          .only_before = e.in_step,
          .rounds = e.against == Rival::sleep ? 1000.F : 1.F,
          .one = 1,
          .zero = 0,
          .texture = data.image.texture.get(),
          .memory = data.memory.hold<char>(bytes),
          .mask = static_cast<unsigned>((bytes / sizeof(uint4)) - 1)};
}

double resident_blocks_of(const LoadedLaunch::Ready& ready, const KernelLaunch& launch) {
  int blocks = 0;
  call_driver<decltype(cuOccupancyMaxActiveBlocksPerMultiprocessor)>(
      "cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, ready.function,
      static_cast<int>(volume(ready.block)), std::size_t{launch.shared_bytes});
  return blocks;
}

Measurement time_beside_rival(LaunchTimer& timer, Trials& trials, const Inquiry& e) {
  const KernelLaunch& launch = *e.builds.launch;
  const double pass_us = e.instruments.pass_us;
  RivalPlan plan = plan_for(timer, e);
  LoadedLaunch::Ready ready = trials.data().prepare(e.instruments.with_rivals);
  ready.arguments.emplace_back();
  const auto pass_plan = [&] {
    ready.arguments.back().assign(reinterpret_cast<const char*>(&plan), sizeof plan);
  };
  const auto time_alone = [&](std::uint32_t count) {
    return std::ranges::min(
               timer.spans_apart(count, pass_plan, [&] { trials.data().queue(ready); })) /
           1000.0;
  };
  trials.data().restore(ready);
  const std::uint32_t count = pass_us < steady_pass_us ? 5 : 1;
  double alone_us = time_alone(2);
  for (int i = 0; i < most_calibrations; ++i) {
    const double factor = rival_passes * pass_us / alone_us;
    if (i > 0 && factor > 0.7 && factor < 1.2) break;
    plan.rounds *= static_cast<float>(std::min(factor, 1000.0));
    alone_us = time_alone(count);
  }
  plan.runs_kernel = true;
  pass_plan();
  Measurement m = trials.time_apart(timer, ready, count);
  m.readings = {{measured::alone_us.name, alone_us},
                {measured::rival_blocks.name, resident_blocks_of(ready, launch)},
                {measured::resident_blocks.name,
                 resident_blocks_of(trials.data().prepare(e.builds.own), launch)},
                {measured::grid_blocks.name, static_cast<double>(volume(ready.grid))}};
  return m;
}

/// Runs the variant twice: once to count its fetches, and once to keep some from all over the pass.
FetchLog watch(Trials& trials, const Build& watched) {
  LoadedLaunch::Ready ready = trials.data().prepare(watched);
  auto* const on_gpu = ready.module.variable<FetchLog>(watched.compiled->symbols.back().c_str());
  const std::uint64_t warps =
      volume(ready.grid) * ((volume(ready.block) + warp_lanes - 1) / warp_lanes);
  std::vector<FetchLog> log(1);
  log.front().watch_every = static_cast<unsigned>(1 + (warps / watched_warps));
  for (int pass = 0; pass < 2; ++pass) {
    for (FetchSite& site : log.front().sites)
      site.keep_every = (std::exchange(site.count, 0) + kept_warps - 1) / kept_warps;
    copy(on_gpu, log.data(), 1);
    trials.run(ready, "the variant");
    log = download(on_gpu, 1);
  }
  return log.front();
}

/// `fetch`, with each lane doing what lane `source_of(lane)` did.
ReplayedFetch with_lanes(ReplayedFetch fetch, const auto& source_of) {
  const KeptWarp whole = fetch.warp;
  fetch.warp.lanes = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    const unsigned source = source_of(lane);
    std::ranges::copy(whole.at[source], fetch.warp.at[lane]);
    fetch.warp.lanes |= (whole.lanes >> source & 1U) << lane;
  }
  return fetch;
}

/// The lanes' texels, counted from the least along each axis. They show none of the user's data.
std::vector<std::uint32_t> texels_of(const KeptWarp& warp, const FetchedImage& image) {
  std::vector<std::uint32_t> texels(std::size_t{3} * warp_lanes);
  for (unsigned axis = 0; axis < 3; ++axis) {
    const bool whole = image.fetch == Fetch::tex1Dfetch || (axis == 2 && is_layered(image.fetch));
    std::map<unsigned, double> places;
    for (unsigned lane = 0; lane < warp_lanes; ++lane) {
      if ((warp.lanes >> lane & 1U) == 0) continue;
      const float at = warp.at[lane][axis];
      const double place =
          whole ? std::bit_cast<int>(at) : std::floor(1.0 * at * image.scale[axis]);
      places[lane] = std::isnan(place) ? 0 : std::clamp(place, -1e9, 1e9);
    }
    double least = INFINITY;
    for (const auto& [lane, place] : places) least = std::min(least, place);
    for (const auto& [lane, place] : places)
      texels[(3 * lane) + axis] = static_cast<std::uint32_t>(1 + place - least);
  }
  return texels;
}

Measurement replay_site(LaunchTimer& timer, const ReplayedFetch& like, const FetchedImage& image,
                        std::span<const KeptWarp> kept) {
  std::vector<ReplayedFetch> fetches;
  for (const KeptWarp& warp : kept)
    if (warp.lanes != 0) fetches.emplace_back(like).warp = warp;
  if (fetches.empty()) return {};
  const std::size_t count = fetches.size();
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned lanes = fetches[i].warp.lanes;
    fetches.push_back(with_lanes(fetches[i], [&](unsigned) { return std::countr_zero(lanes); }));
    fetches.back().warp.lanes = lanes;
  }
  const std::vector<float> cycles = cycles_of(timer, fetches);
  const std::span real = std::span{cycles}.first(count);
  const auto mean_of = [](std::span<const float> all) {
    return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
  };
  const auto usual =
      std::ranges::min_element(real, {}, [&](float own) { return std::abs(own - mean_of(real)); });
  std::vector parts{fetches[static_cast<std::size_t>(usual - real.begin())]};
  for (unsigned first = 0; first < warp_lanes; first += quad_lanes)
    parts.push_back(
        with_lanes(parts.front(), [&](unsigned lane) { return first + (lane % quad_lanes); }));

  Measurement m;
  for (const float own : cycles_of(timer, parts))
    m.costs.push_back(std::max(1U, static_cast<std::uint32_t>(std::lround(100 * own))));
  m.lane_texels = texels_of(parts.front().warp, image);
  m.readings = {{measured::mean_cycles.name, mean_of(real)},
                {measured::least_cycles.name, mean_of(std::span{cycles}.last(count))},
                {measured::argument.name, static_cast<double>(image.argument)}};
  return m;
}

/// A Measurement for each of the variant's fetches, the dearest first.
std::vector<Measurement> replay_fetches(LaunchTimer& timer, Trials& trials, const Inquiry& e) {
  const auto log = std::make_unique<FetchLog>(watch(trials, e.instruments.watched));
  if (log->sites[most_fetch_sites - 1].key != 0)
    throw CannotRun("the kernel fetches at over " + std::to_string(most_fetch_sites - 1) +
                    " lines");
  const LoadedLaunch::Ready own = trials.data().prepare(e.builds.own);
  std::vector<Measurement> all;
  for (unsigned i = 0; i < most_fetch_sites; ++i) {
    const FetchSite& site = log->sites[i];
    const auto image =
        std::ranges::find(e.instruments.images, site.key & 255U, &FetchedImage::mark);
    if (image == e.instruments.images.end()) continue;
    ReplayedFetch like{0, image->fetch, image->lod0, site.channels, {}};
    std::memcpy(&like.texture, &own.arguments[image->argument][image->at_byte],
                sizeof like.texture);
    Measurement m = replay_site(timer, like, *image, log->warps[i]);
    if (m.costs.empty()) continue;
    m.readings[measured::source_line.name] = site.key >> 8U;
    m.readings[measured::fetches_each_sm.name] =
        1.0 * site.count * log->watch_every / timer.gpu.sm_count;
    all.push_back(m);
  }
  std::ranges::stable_sort(all, std::greater{}, [](const Measurement& m) {
    return measured::fetches_each_sm.of(m) * measured::mean_cycles.of(m);
  });
  for (Measurement& m : all) m.readings[measured::sites.name] = static_cast<double>(all.size());
  return all;
}

/// What `replay_fetches` gave for each variant, by its code.
using Replays = std::map<std::shared_ptr<const Compiled>, std::vector<Measurement>>;

}  // namespace

Measurement time_on_gpu(LaunchTimer& timer, const Inquiry& e) {
  return with_trials(timer, e, true, [&](Trials& trials) {
    if (e.fetch == 0) return time_beside_rival(timer, trials, e);
    auto& replays = timer.kept<Replays>();
    const auto& key = e.builds.own.compiled;
    if (!replays.contains(key)) replays.emplace(key, replay_fetches(timer, trials, e));
    if (e.fetch > replays.at(key).size()) throw CannotRun("no watched warp made a fetch");
    return replays.at(key)[e.fetch - 1];
  });
}

}  // namespace texprobe::advise::launches
