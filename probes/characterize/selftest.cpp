#include <algorithm>
#include <array>
#include <set>

#include "probes/characterize/characterize.hpp"
#include "probes/handles/handles.hpp"
#include "probes/latency/latency.hpp"
#include "probes/size/size.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe {
namespace {

using Paths = std::vector<Path>;

void require(bool holds, const std::string& fault) {
  if (!holds) throw WrongResult(fault);
}

/// Runs `batch` once, and requires that no timed fetch went missing. The device itself checks
/// where each chain ends.
std::vector<Measurement> run_whole(Device& device, const std::vector<Chase>& batch) {
  std::vector<Measurement> measurements =
      device.run(std::vector<Experiment>{batch.begin(), batch.end()});
  for (std::size_t i = 0; i < batch.size(); ++i) {
    require(measurements[i].unanswered.empty(), measurements[i].unanswered);
    const std::uint64_t due = std::uint64_t{batch[i].timed_fetches} * batch[i].warps;
    const std::uint64_t kept = total(pooled(measurements[i]));
    require(kept == due, std::to_string(kept) + " of " + std::to_string(due) +
                             " fetches were recorded on " + name_of(batch[i].path));
  }
  return measurements;
}

Chase small_chain(const Subject& subject) {
  Chase e;
  e.path = subject.path;
  e.texel_bytes = subject.texel_bytes;
  e.stride[0] = link_texels(subject.texel_bytes);
  e.footprint_bytes = 12 * kib;
  e.warm_fetches = 5;
  e.timed_fetches = 45;
  return e;
}

void one_lane_chains_end_as_predicted(Device& device, const Paths& paths) {
  std::vector<Chase> batch;
  for (const Path path : paths) {
    for (const std::uint32_t texel_bytes : {1U, 2U, 4U, 8U, 16U}) {
      Chase e = small_chain({path, texel_bytes});
      batch.push_back(e);
      e.walk = Walk::random;
      e.keep = Keep::ordered;
      e.window_cycles = 4096;
      batch.push_back(paired(e, axes_of(path) - 1, 4));
    }
  }
  run_whole(device, batch);
}

void warp_wide_chains_end_as_predicted(Device& device, const Paths& paths) {
  std::vector<Chase> batch;
  for (const Path path : paths) {
    for (const Axis axis : spread::directions_of({}, all_of<Axis>(), path)) {
      for (const Level level : all_of<Level>()) {
        Chase e = small_chain({path, level == Level::l2 ? 16U : 4U});
        e.walk = Walk::random;
        e.level = level;
        batch.push_back(spread::spread_out(e, level == Level::l1 ? 5 : 200, axis, 3));
      }
    }
  }
  run_whole(device, batch);
}

void rivals_and_carveouts_run(Device& device, const Paths& /*paths*/) {
  std::vector<Chase> batch;
  for (const Path path : paths_where(is_linear)) {
    for (const Path rival : paths_where(is_linear)) {
      batch.push_back(small_chain({path, link_bytes}));
      batch.back().rival = rival;
      batch.back().rival_bytes = 8 * kib;
    }
  }
  for (const std::uint32_t carveout : device.source().carveouts) {
    batch.push_back(small_chain({}));
    batch.back().carveout_bytes = carveout;
  }
  run_whole(device, batch);
}

void experiments_get_an_sm_each(Device& device, const Paths& /*paths*/) {
  std::set<std::uint32_t> sms;
  for (const Measurement& m :
       run_whole(device, std::vector(device.source().sm_count, small_chain({})))) {
    if (m.resident_warps == 1) sms.insert(m.sm);
  }
  require(sms.size() == device.source().sm_count,
          "only " + std::to_string(sms.size()) + " SMs ran an experiment");
}

/// Each kernel's result is checked by the device that runs it.
void whole_gpu_kernels_compute_rightly(Device& device, const Paths& /*paths*/) {
  Recording recording;
  recording.source = device.source();
  Campaign campaign{device, recording};
  Axes axes = Axes{}.with(setting::level, {Level::l2}).with(handles::objects_option, {3});
  axes.characterizing = true;
  for (const Probe& probe : all_probes())
    if (!probe.study.kernels.empty() && probe.study.run != nullptr) probe.study.run(campaign, axes);
}

/// The estimates of `wanted` quantities that `study` gives over `axes`. Each must be `ok`.
Estimates answers(Device& device, const Study& study, const Axes& axes,
                  const std::vector<std::string_view>& wanted) {
  Recording recording;
  Campaign campaign{device, recording};
  study.run(campaign, axes);
  Estimates estimates = findings_of(recording).estimates;
  std::erase_if(estimates,
                [&](const Estimate& e) { return std::ranges::count(wanted, e.name) == 0; });
  for (const Estimate& estimate : estimates) {
    require(estimate.status == Status::ok,
            estimate.name + " on " + name_of(key::path.of(estimate)) + ": " + estimate.reason);
  }
  require(!estimates.empty(), "nothing was measured");
  return estimates;
}

void the_most_warps_run_together(Device& device, const Paths& /*paths*/) {
  const std::uint32_t warps = device.source().max_warps;
  const Chase e = spread::spread_out(small_chain({}), warp_lanes, Axis::x, warps);
  const std::uint32_t together = run_whole(device, {e}).front().resident_warps;
  require(together == warps,
          "only " + std::to_string(together) + " of " + std::to_string(warps) + " warps did");
}

/// Those of `paths` that L1 serves. A texture's must be, but plain loads bypass it on some GPUs.
Paths cached_among(Device& device, Paths paths) {
  std::erase_if(paths, [&](Path path) {
    if (is_texture(path)) return false;
    Recording recording;
    Campaign campaign{device, recording};
    const Subject subject{path, link_bytes};
    measure_references(campaign, subject, Level::l2);
    const Split split = split_after(recording, subject);
    return !split.cycles && split.failure.status == Status::undetermined;
  });
  return paths;
}

/// A latency is `ok` only if it agrees with the untimed chain and stands apart from its neighbours.
void latencies_hold(Device& device, const Paths& paths) {
  answers(device, latency::study(), Axes{}.with(setting::path, cached_among(device, paths)),
          latency::estimator().answers);
}

void capacity_is_the_same_in_any_order(Device& device, const Paths& /*paths*/) {
  const auto capacities = [&](const Paths& paths) {
    return answers(device, size::study(), Axes{}.with(setting::path, paths),
                   {quantity::l1_capacity});
  };
  const Paths order = cached_among(device, {Path::global, Path::tex1d, Path::array2d, Path::ldg});
  const Estimates forward = capacities(order);
  const Estimates backward = capacities({order.rbegin(), order.rend()});
  for (std::size_t i = 0; i < forward.size(); ++i) {
    const auto [less, more] =
        std::minmax({count_in(forward[i].value), count_in(backward[i].value)});
    require(more - less <= kib,
            "one order gives " + format_bytes(less) + " and the other " + format_bytes(more));
  }
}

struct Check {
  std::string_view claim;
  void (*run)(Device&, const Paths&);
  /// For a quick check: the chases that are worthless if it fails.
  bool (*spoils)(const Chase&, const Source&) = nullptr;
  /// Whether it can fail on one path alone.
  bool by_path = false;
  bool depends_on_time = false;
  bool modelled = true;
};

constexpr std::array checks{
    Check{.claim = "one lane's chains end as predicted, on every path and texel size",
          .run = one_lane_chains_end_as_predicted,
          .spoils = [](const Chase&, const Source&) { return true; },
          .by_path = true},
    Check{.claim = "whole warps' chains end as predicted, on every axis and level",
          .run = warp_wide_chains_end_as_predicted,
          .spoils = [](const Chase& e, const Source&) { return e.spread > 0; },
          .by_path = true},
    Check{.claim = "chains survive every rival and every carve-out",
          .run = rivals_and_carveouts_run,
          .spoils =
              [](const Chase& e, const Source& source) {
                return e.rival || e.carveout_bytes > source.carveouts.front();
              }},
    Check{.claim = "side-by-side experiments get an SM each",
          .run = experiments_get_an_sm_each,
          .spoils = [](const Chase& e, const Source&) { return e.level == Level::l1; }},
    Check{.claim = "every whole-GPU kernel gives the result that the CPU works out",
          .run = whole_gpu_kernels_compute_rightly,
          .modelled = false},
    Check{
        .claim = "the most warps that an SM holds run together",
        .run = the_most_warps_run_together,
        .spoils = [](const Chase& e, const Source& source) { return e.warps == source.max_warps; },
        .depends_on_time = true},
    Check{.claim = "timed hits agree with the untimed chain, and the levels stand apart",
          .run = latencies_hold,
          .depends_on_time = true},
    Check{.claim = "the capacity does not depend on the order of the paths",
          .run = capacity_is_the_same_in_any_order,
          .depends_on_time = true}};

/// What is wrong, or nothing. Another process can displace one attempt, so it must fail thrice.
std::string fault_of(const Check& check, Device& device, const Paths& paths) {
  std::string fault;
  for (int attempt = 0; attempt < 3; ++attempt) {
    try {
      check.run(device, paths);
      return "";
    } catch (const WrongResult& error) {
      fault = error.what();
    }
  }
  return fault;
}

}  // namespace

void check_first(Campaign& campaign, const std::vector<Path>& paths) {
  Paths chased = paths;
  std::erase_if(chased, [](Path path) { return !goes_through_l1(path); });
  for (const Check& check : checks) {
    if (check.spoils == nullptr) continue;
    const auto rule_out = [&](std::optional<Path> path, const std::string& fault) {
      if (fault.empty()) return;
      campaign.rule_out(
          [&check, &source = campaign.source(), path](const Experiment& e) {
            return is_chase(e) && path.value_or(e->path) == e->path &&
                   check.spoils(e.as<Chase>(), source);
          },
          "a self-check failed: " + std::string{check.claim} + " (" + fault + ")");
    };
    const std::string fault = fault_of(check, campaign.device(), chased);
    if (!check.by_path) rule_out(std::nullopt, fault);
    for (const Path path : check.by_path && !fault.empty() ? chased : Paths{})
      rule_out(path, fault_of(check, campaign.device(), {path}));
  }
}

void selftest(Device& device, bool timing, const std::function<void(const CheckResult&)>& report) {
  for (const Check& check : checks) {
    if (!check.modelled && device.source().kind == SourceKind::simulated) continue;
    CheckResult result{.claim = check.claim, .outcome = CheckResult::Outcome::skipped, .fault = {}};
    try {
      if (timing || !check.depends_on_time) {
        check.run(device, all_of<Path>());
        result.outcome = CheckResult::Outcome::passed;
      }
    } catch (const RunError& error) {
      result.outcome = CheckResult::Outcome::failed;
      result.fault = error.what();
    }
    report(result);
  }
}

}  // namespace texprobe
