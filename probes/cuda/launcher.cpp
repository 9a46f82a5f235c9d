#include "probes/cuda/launcher.hpp"

#include <algorithm>
#include <atomic>

#include "probes/core/experiment/listing.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::gpu {
namespace {

/// Reading this many times L2's size leaves nothing else in it, even if replacement is not LRU.
constexpr std::uint64_t scrub_factor = 3;

/// Warming L2 from one SM takes longer than a chase of whole warps, which follows only a part of
/// its chain. So each warp gets the part that the last such chase followed, and this fraction more.
/// If a warp goes beyond that, the chase runs again with all of the chain.
constexpr std::uint64_t further_fraction = 4;

bool is_primed_in_part(const Chase& e) { return e.level == Level::l2 && e.spread != 0; }

/// Limits what this process's misses in L2 bring in, for as long as it lives. 0 changes nothing.
class FetchLimit {
 public:
  explicit FetchLimit(std::uint32_t bytes) {
    if (bytes == 0) return;
    check(cudaDeviceGetLimit(&usual_.emplace(), cudaLimitMaxL2FetchGranularity),
          "cudaDeviceGetLimit");
    check(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, bytes), "cudaDeviceSetLimit");
  }
  FetchLimit(const FetchLimit&) = delete;
  FetchLimit& operator=(const FetchLimit&) = delete;
  ~FetchLimit() {
    if (usual_) cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, *usual_);
  }

 private:
  std::optional<std::size_t> usual_;
};

}  // namespace

std::vector<std::uint32_t> reachable_sms(const Gpu& gpu) {
  Buffer buffer;
  std::vector<std::uint32_t> ids;
  // The display's work can keep one launch from an SM.
  auto* const on_device = zeroed<BlockArrivals>(buffer, 1);
  for (int attempt = 0; attempt < 3 && ids.size() < gpu.sm_count; ++attempt) {
    check(cudaMemsetAsync(&on_device->blocks, 0, sizeof(on_device->blocks)), "cudaMemsetAsync");
    launch(filling(idle_kernel(), gpu), on_device);
    const BlockArrivals arrivals = download(on_device, 1).front();
    ids.clear();
    for (std::uint32_t id = 0; id < max_sm_ids; ++id)
      if (arrivals.blocks_on_sm[id] != 0) ids.push_back(id);
  }
  return ids;
}

Launcher::Launcher(Gpu gpu, std::vector<std::uint32_t> sm_ids, Images& images, Images& rival_images)
    : gpu_{std::move(gpu)},
      sm_ids_{std::move(sm_ids)},
      images_{&images},
      rival_images_{&rival_images} {
  check(cudaHostAlloc(ticket_.put(), sizeof(std::uint32_t), cudaHostAllocMapped), "cudaHostAlloc");
}

Launcher::Summary Launcher::run(const LaunchPlan& plan, const std::vector<Chase>& members,
                                std::uint32_t carveout_bytes,
                                const std::function<void()>& meanwhile) {
  const Chase& first = members.front();
  const ChaseLaunches launches = plan_chases(members, carveout_bytes, gpu_);
  for (const Launch& each : {launches.prepare_l2, launches.reset_l1, launches.chase}) ready(each);
  const ImageView image = images_->get(plan.image);
  if (is_listed(first)) return [lists = run_lists(launches, image, members)] { return lists; };
  const FetchLimit limit{first.l2_fetch_bytes};
  ImageView rival;
  if (first.rival) {
    const std::uint32_t bytes = std::ranges::max(members, {}, &Chase::rival_bytes).rival_bytes;
    rival = rival_images_->get({*first.rival, link_bytes, {1 + (bytes / link_bytes), 1, 1}});
  }

  Stage stage;
  std::vector<WarpResult> results;
  for (bool kept_within = false; !kept_within;) {
    stage = set_stage(image, members, plan.origins);
    stage.arguments.rival = rival;
    record(began_);
    queue(launches, stage, first);
    record(ended_);
    meanwhile();
    results = collect(stage);
    kept_within = !is_primed_in_part(first) || note_reach(first, stage.jobs.front(), results);
  }
  const auto launch_us = std::lround(nanoseconds_between(began_, ended_) / 1000);

  return [members, image, launch_us, jobs = std::move(stage.jobs), results = std::move(results)] {
    std::vector<Measurement> measurements;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const auto warps = std::span{results}.subspan(jobs[i].task.first_result, members[i].warps);
      check_ends(members[i], jobs[i], image.packing, warps);
      measurements.push_back(summarize(members[i], jobs[i], warps));
      measurements.back().launch_us = static_cast<std::uint32_t>(launch_us);
    }
    return measurements;
  };
}

bool Launcher::note_reach(const Chase& e, const Job& job, std::span<const WarpResult> warps) {
  std::uint64_t reach = 0;
  for (const WarpResult& warp : warps) reach = std::max(reach, links_followed(e, warp));
  reaches_[e.warps] = reach;
  const bool kept_within = job.primed_each == 0 || reach <= job.primed_each;
  if (!kept_within) reaches_.erase(e.warps);
  return kept_within;
}

Measurement Launcher::run_without_fetch(const void* kernel) {
  Chase empty;
  empty.footprint_bytes = link_bytes;
  empty.window_cycles = 16384;
  empty.timed_fetches = 64;
  const Coord origin{};
  Stage stage = set_stage({}, {&empty, 1}, {&origin, 1});
  launch(filling(kernel, gpu_), stage.arguments);
  const std::vector<WarpResult> results = collect(stage);
  return summarize(empty, stage.jobs.front(), results);
}

Launcher::Stage Launcher::set_stage(const ImageView& image, std::span<const Chase> members,
                                    std::span<const Coord> origins) {
  Stage stage;
  stage.reads_jobs = members.front().level == Level::l2;
  std::vector<Task> tasks(sm_ids_.back() + 1);
  for (std::uint32_t i = 0; i < members.size(); ++i) {
    const Chase& e = members[i];
    Job job{.route = Route{e}, .origin = origins[i], .sm = sm_ids_.at(e.sm.value_or(i))};
    for (std::uint32_t warp = 0; warp < e.warps; ++warp) {
      job.start_links[warp] =
          image.packing.link_to(job.in_image(job.route.at(job.route.start(warp, e.warps))));
    }
    if (const auto last = reaches_.find(e.warps); is_primed_in_part(e) && last != reaches_.end()) {
      const std::uint64_t due = last->second + (last->second / further_fraction);
      if (due < job.route.length() / e.warps) job.primed_each = static_cast<std::uint32_t>(due);
    }
    Coord one_texel{};
    one_texel[index_of(e.axis)] = 1;
    tasks[job.sm] = job.task = {.warps = e.warps,
                                .job = i,
                                .first_result = stage.warps,
                                .spread = e.spread,
                                .link_step = image.packing.link_to(one_texel),
                                .piece_step = image.packing.link_to(job.route.piece({}, 1)),
                                .warm_fetches = e.warm_fetches,
                                .rival_bytes = e.rival_bytes,
                                .window_cycles = e.window_cycles,
                                .timed_fetches = e.timed_fetches,
                                .ordered = e.keep == Keep::ordered};
    stage.jobs.push_back(job);
    stage.warps += e.warps;
  }
  auto* const arrivals = zeroed<BlockArrivals>(arrivals_, 3);
  stage.prime_arrivals = arrivals + 1;
  stage.idle_arrivals = arrivals + 2;
  stage.arguments = {.image = image,
                     .rival = {},
                     .arrivals = arrivals,
                     .jobs = jobs_.hold<Job>(stage.jobs.size()),
                     .results = zeroed<WarpResult>(results_, stage.warps)};
  copy(stage.arguments.jobs, stage.jobs.data(), stage.jobs.size());
  check(set_tasks(tasks), "cudaMemcpyToSymbolAsync");
  return stage;
}

void Launcher::queue(const ChaseLaunches& launches, const Stage& stage, const Chase& first) {
  const ChaseArguments& a = stage.arguments;
  const Level level = first.level;
  launch(launches.lay, a.image, a.jobs);
  if (has_own_caches(first.path))
    check(set_constant_table(a.image, Route{first}.extent(0) * link_bytes),
          "cudaMemcpyToSymbolAsync");
  // The GPU waits until the rest is queued. Then a slow host, or a driver that submits launches one
  // at a time, puts no pause between warming L2 and the chase.
  const std::atomic_ref ticket{*static_cast<std::uint32_t*>(ticket_.get())};
  const std::uint32_t next = ticket + 1;
  if (level == Level::l2) launch({gate_kernel()}, ticket_.get(), next);
  if (level == Level::dram) {
    const std::uint64_t bytes = scrub_factor * gpu_.l2_bytes;
    launch(launches.prepare_l2, scrub_.hold<char>(bytes), bytes);
  } else {
    launch(launches.prepare_l2, a.image, a.jobs, static_cast<unsigned>(stage.jobs.size()),
           stage.prime_arrivals);
  }
  launch(launches.reset_l1, stage.idle_arrivals);
  launch(launches.chase, a);
  ticket = next;
}

std::vector<Measurement> Launcher::run_lists(const ChaseLaunches& launches, const ImageView& image,
                                             std::span<const Chase> members) {
  std::vector<ListTask> tasks(max_sm_ids);
  std::vector<std::uint32_t> words;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Chase& e = members[i];
    ListTask& task = tasks[sm_ids_.at(e.sm.value_or(i))];
    const auto end_at_line = [&](std::size_t more) {
      words.resize((words.size() + more + warp_lanes - 1) / warp_lanes * warp_lanes);
      return static_cast<std::uint32_t>(words.size());
    };
    std::vector<std::uint32_t> links = fetches_of(e);
    for (std::uint32_t& link : links) link = image.packing.link_to(texel_of(e, link));
    task.first = end_at_line(0);
    append(words, as_stretches(links));
    task.times = end_at_line(0);
    task.count = e.timed_fetches;
    end_at_line(task.count);
  }
  auto* const arrivals = zeroed<BlockArrivals>(arrivals_, 2);
  const ListArguments a{image, arrivals, jobs_.hold<ListTask>(tasks.size()),
                        results_.hold<std::uint32_t>(words.size())};
  copy(a.tasks, tasks.data(), tasks.size());
  copy(a.words, words.data(), words.size());
  launch(launches.reset_l1, arrivals + 1);
  launch(launches.chase, a);
  copy(tasks.data(), a.tasks, tasks.size());
  words = download(a.words, words.size());

  std::vector<Measurement> measurements(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    Measurement& m = measurements[i];
    m.sm = sm_ids_[members[i].sm.value_or(i)];
    const ListTask& task = tasks[m.sm];
    if (task.ended_on != 1 + m.sm) continue;
    m.resident_warps = 1;
    m.stall_cycles = task.longest_gap_cycles;
    keep_times(members[i], std::span{words}.subspan(task.times, task.count), m);
  }
  return measurements;
}

std::vector<WarpResult> Launcher::collect(Stage& stage) {
  if (stage.reads_jobs) copy(stage.jobs.data(), stage.arguments.jobs, stage.jobs.size());
  return download(stage.arguments.results, stage.warps);
}

}  // namespace texprobe::gpu
