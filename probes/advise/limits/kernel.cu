// Times a variant beside a rival, and replays a sample of its fetches.

#include <cstring>
#include <numeric>

#include "probes/advise/launch/trials.cuh"
#include "probes/advise/limits/replay.cuh"
#include "probes/advise/loaded_pattern.cuh"

namespace texprobe::advise::limits {

using namespace gpu;

namespace {

/// The rival's work takes this many passes of the variant. With less, the variant's other needs
/// would show too, and with more, the difference would drown in the rival's own variation.
constexpr double rival_passes = 4;
constexpr int most_calibrations = 6;

/// A pass this long varies so little that one launch will do.
constexpr double steady_pass_us = 500;

/// The rivals take about 95 passes for each of two variants, and may add only 2 s to a search. So
/// of a pass that is longer than the first of these, they take a part, and no part beyond the
/// second.
constexpr double usual_part_us = 3000;
constexpr double longest_part_us = 8000;

/// Fewer waves of blocks than these are cut no more than they must be, since a lone wave takes
/// longer than its share.
constexpr std::uint64_t least_parted_waves = 16;

/// Enough to stand for the grid, and few enough for their atomics to take little time.
constexpr std::uint64_t watched_warps = 1024;

/// What the rivals read.
struct RivalData {
  Buffer memory;
  ArrayImage image{{Path::array2d, sizeof(float), {64, 64, 1}, Sampling::filtered}};
};

RivalPlan plan_for(LaunchTimer& timer, const Question& e) {
  auto& data = timer.kept<RivalData>();
  // Each half of L2 must hold all of the first, and none of the second may stay there.
  const std::uint64_t in_l2 = std::bit_floor(timer.gpu.l2_bytes / 5);
  const std::uint64_t bytes =
      e.against == Rival::dram ? std::bit_ceil(8 * timer.gpu.l2_bytes) : in_l2;
  return {.rival = e.against,
          .runs_kernel = false,
          .only_before = e.in_step,
          .every = 1,
          .stretch = 1,
          .rounds = 0,
          .one = 1,
          .zero = 0,
          .texture = data.image.texture.get(),
          .memory = data.memory.hold<char>(bytes),
          .mask = static_cast<unsigned>((bytes / sizeof(uint4)) - 1)};
}

std::uint32_t resident_blocks_of(const ReadyKernel& ready) {
  int blocks = 0;
  call_driver<decltype(cuOccupancyMaxActiveBlocksPerMultiprocessor)>(
      "cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, ready.function,
      static_cast<int>(volume(ready.block)), std::size_t{ready.shared_bytes});
  return static_cast<std::uint32_t>(std::max(1, blocks));
}

/// Has `plan` run only some stretches of blocks, each of which fills the GPU, if the pass is long.
/// Returns their share of the `blocks`.
double choose_part(RivalPlan& plan, double pass_us, std::uint64_t blocks, std::uint32_t at_once) {
  const std::uint64_t waves = std::max<std::uint64_t>(1, blocks / at_once);
  const double most_us = waves < least_parted_waves ? longest_part_us : usual_part_us;
  plan.stretch = at_once;
  plan.every = static_cast<unsigned>(std::min<double>(waves, std::ceil(pass_us / most_us)));
  std::uint64_t kept = 0;
  for (std::uint64_t wave = plan.every / 2; wave * at_once < blocks; wave += plan.every)
    kept += std::min<std::uint64_t>(at_once, blocks - (wave * at_once));
  const double share = static_cast<double>(kept) / static_cast<double>(blocks);
  if (share * pass_us > 1.1 * longest_part_us || blocks > UINT32_MAX)
    throw CannotRun(
        "even one wave of its blocks takes too long to be explained within 2 s; give each thread "
        "less work, so that a pass takes under 8 ms");
  return share;
}

/// Times launches of one idle block. They wait behind the rival, so that the host sets no pace.
double start_us_of(LaunchTimer& timer, ReadyKernel& ready, RivalPlan plan) {
  constexpr int launches = 8;
  const Coord grid = ready.grid;
  const float rounds = plan.rounds;
  plan.runs_kernel = false;
  const auto queue = [&](bool idle) {
    ready.grid = idle ? Coord{1, 1, 1} : grid;
    plan.rounds = idle ? 0 : rounds;
    ready.arguments.back() = argument_from(plan);
    for (int i = 0; i < (idle ? launches : 2); ++i) ready.queue();
  };
  return std::ranges::min(timer.spans_apart(
             2, [&] { queue(false); }, [&] { queue(true); })) /
         1000.0 / launches;
}

/// `data` is a `launches::Trials` or a `LoadedPattern`.
Measurement time_beside_rival(LaunchTimer& timer, auto& data, const Question& e) {
  RivalPlan plan = plan_for(timer, e);
  const std::uint32_t own_blocks = resident_blocks_of(data.prepare(e.instruments.own));
  auto ready = data.prepare(e.instruments.with_rivals);
  const double share =
      choose_part(plan, e.instruments.pass_us, volume(ready.grid), own_blocks * timer.gpu.sm_count);
  decltype(Measurement::readings) readings{
      {measured::rival_blocks.name, resident_blocks_of(ready)},
      {measured::resident_blocks.name, own_blocks},
      {measured::grid_blocks.name, static_cast<double>(volume(ready.grid))}};
  ready.arguments.emplace_back();
  const auto pass_plan = [&](bool runs_kernel) {
    plan.runs_kernel = runs_kernel;
    ready.arguments.back() = argument_from(plan);
  };
  const auto time_alone = [&](std::uint32_t count) {
    pass_plan(false);
    return std::ranges::min(timer.spans_apart(count, [] {}, [&] { ready.queue(); })) / 1000.0;
  };
  const double empty_us = time_alone(2);
  double pass_us = e.instruments.pass_us;
  if (share < 1) {
    pass_plan(true);
    readings[measured::part_share.name] = share;
    readings[measured::part_us.name] = pass_us = data.run(ready, "a part of the variant");
  }
  const std::uint32_t count = pass_us < steady_pass_us ? 5 : 1;
  const double due_us = rival_passes * pass_us;
  plan.rounds = e.against == Rival::sleep ? 1000.F : 1.F;
  double alone_us = time_alone(2);
  for (int i = 0; i < most_calibrations; ++i) {
    if (i > 0 && due_us > 0.7 * alone_us && due_us < 1.2 * alone_us) break;
    // A short launch says little of a long one's time, so a far goal is reached in two steps.
    const double factor = due_us / alone_us;
    plan.rounds *= static_cast<float>(
        factor > 30 ? std::min(factor / 10, 1000.0)
                    : std::clamp((due_us - empty_us) / std::max(alone_us - empty_us, empty_us / 4),
                                 0.01, 100.0));
    alone_us = time_alone(count);
  }
  readings[measured::alone_us.name] = alone_us;
  pass_plan(true);
  Measurement m = data.time_apart(timer, ready, count);
  m.readings = readings;
  if (e.against == Rival::issue && pass_us < steady_pass_us)
    m.readings[measured::start_us.name] = start_us_of(timer, ready, plan);
  return m;
}

/// Runs the variant twice: once to count its fetches, and once to keep some from all over the pass.
FetchLog watch(auto& data, const Build& watched) {
  auto ready = data.prepare(watched);
  auto* const on_gpu =
      ready.module.template variable<FetchLog>(watched.compiled->symbols.back().c_str());
  const std::uint64_t warps =
      volume(ready.grid) * ((volume(ready.block) + warp_lanes - 1) / warp_lanes);
  std::vector<FetchLog> log(1);
  log.front().watch_every = static_cast<unsigned>(1 + (warps / watched_warps));
  for (int pass = 0; pass < 2; ++pass) {
    for (FetchSite& site : log.front().sites)
      site.keep_every = (std::exchange(site.count, 0) + kept_warps - 1) / kept_warps;
    copy(on_gpu, log.data(), 1);
    data.run(ready, "the variant");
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
std::vector<Measurement> replay_fetches(LaunchTimer& timer, auto& data, const Question& e) {
  const auto log = std::make_unique<FetchLog>(watch(data, e.instruments.watched));
  if (log->sites[most_fetch_sites - 1].key != 0)
    throw CannotRun("the kernel fetches at over " + std::to_string(most_fetch_sites - 1) +
                    " lines");
  const auto own = data.prepare(e.instruments.own);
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

Measurement answer(LaunchTimer& timer, auto& data, const Question& e) {
  if (e.fetch == 0) return time_beside_rival(timer, data, e);
  auto& replays = timer.kept<Replays>();
  const auto& key = e.instruments.own.compiled;
  if (!replays.contains(key)) replays.emplace(key, replay_fetches(timer, data, e));
  if (e.fetch > replays.at(key).size()) throw CannotRun("no watched warp made a fetch");
  return replays.at(key)[e.fetch - 1];
}

}  // namespace

Measurement time_on_gpu(LaunchTimer& timer, const Inquiry<Variant>& e) {
  LoadedPattern data{timer, e};
  return answer(timer, data, e);
}

Measurement time_on_gpu(LaunchTimer& timer, const Inquiry<launches::KernelVariant>& e) {
  return launches::with_trials(timer, e, true,
                               [&](launches::Trials& trials) { return answer(timer, trials, e); });
}

}  // namespace texprobe::advise::limits
