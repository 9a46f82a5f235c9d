#include "host/cli/measuring.hpp"

#include <spdlog/spdlog.h>

#include <exception>
#include <optional>

#include "host/cli/new_process.hpp"
#include "host/devices/open.hpp"
#include "host/devices/replay/replay_device.hpp"
#include "host/teaching/labs/handouts.hpp"
#include "texprobe/detail/parallel.hpp"

namespace texprobe::cli {
namespace {

/// Returns what ended the plan early, if anything did, and then marks `recording` as unfinished.
std::exception_ptr carry_out(const NamedDevice& device, const Plan& plan,
                             const std::vector<Path>& paths, Recording& recording,
                             const Outputs& outputs) {
  recording.requests.back().device = device.name;
  recording.unfinished.reset();
  std::exception_ptr early_end;
  const auto watched_plan = [&](Campaign& campaign) {
    campaign.log = log_message;
    const auto unfinished = [&](const char* cause) {
      return Unfinished{cause, campaign.settled_runs(), device.name, paths};
    };
    if (device.device->measures_anew()) {
      campaign.after_each_study([&](Recording so_far) {
        so_far.unfinished = unfinished("the process was killed, or is still running");
        outputs.save_progress(std::move(so_far));
      });
    }
    try {
      plan(campaign);
    } catch (const InputError&) {
      // The request is at fault, and a recording of it would only be in the way of the next try.
      throw;
    } catch (const GpuLost&) {
      throw;
    } catch (const std::exception& error) {
      recording.unfinished = unfinished(error.what());
      early_end = std::current_exception();
    }
  };
  run_campaign(*device.device, recording, watched_plan, StopSignals::heed);
  return early_end;
}

/// Whether the twin called `name` gives the request of `recording` any answer.
bool twin_answers(const std::string& name, const Plan& plan, Recording recording) try {
  recording.runs.clear();
  run_campaign(*device_called(name), recording, plan);
  const Probe* const own = find_probe(recording.study);
  const IndexedRecording indexed{recording};
  return std::ranges::any_of(recording.runs, [&](const Run& run) {
    if (!run.measurement.unanswered.empty()) return false;
    if (own == nullptr || run.sweep == custom_sweep) return true;
    const Estimator& e = own->estimator;
    return std::ranges::count(e.sweeps, run.sweep) > 0 &&
           (e.obstacle == nullptr || e.obstacle(indexed, subject_of(run)).empty());
  });
} catch (const InputError&) {
  return false;
}

/// A fault here must not hide what ended the run early.
void write_if_possible(const Outputs& outputs, const Recording& recording,
                       const Invocation& invocation) try {
  outputs.write(lab::shown_results(recording, recording.options), *invocation.out);
} catch (const std::runtime_error& error) {
  spdlog::error("error: {}", printable(error.what()));
}

}  // namespace

void log_message(Severity severity, const std::string& text) {
  if (severity == Severity::progress) spdlog::info("{}", printable(text));
  if (severity == Severity::warning) spdlog::warn("warning: {}", printable(text));
  if (severity == Severity::error) spdlog::error("{}", printable(text));
}

void measure(NamedDevice device, const Plan& plan, const std::vector<Path>& paths,
             Recording recording, const Outputs& outputs, const Invocation& invocation) {
  demand(!device.device->source().sealed || outputs.empty(),
         "a sealed cache writes no file, since `analyze` would give its answers from one; drop "
         "--csv, --json and --record, and read the measurements in the terminal");
  outputs.check();
  const std::shared_ptr<const void> claim = claim_for_replay(device);
  std::optional<StopSignals> signals;
  if (outputs.keeps_recording()) signals.emplace();
  std::exception_ptr early_end;
  std::string caveat;
  try {
    early_end = carry_out(device, plan, paths, recording, outputs);
  } catch (const GpuLost&) {
    spdlog::info("a variant faulted, so a new process goes on with the others");
    go_on_in_new_process(recording);
  } catch (const NotRecorded& refusal) {
    const std::optional<NamedDevice> stand_in = stand_in_for(device);
    if (stand_in && twin_answers(stand_in->name, plan, recording)) {
      recording.runs.clear();
      early_end = carry_out(*stand_in, plan, paths, recording, outputs);
      caveat = lab::twin_stood_in;
    } else if (const std::optional<Recording>& recorded = device.made_by_this_command;
               recorded && dynamic_cast<const InputNotRecorded*>(&refusal) == nullptr) {
      recording.runs = recorded->runs;
      recording.limits = recorded->limits;
      recording.unfinished = recorded->unfinished;
      caveat = "this command now asks for experiments that it did not record with texprobe " +
               recorded->version + ", so the recording was analyzed as it is";
    } else {
      const std::string twin = "twin:" + device.name.substr(device.name.find(':') + 1);
      if (stand_in || !twin_answers(twin, plan, recording)) throw;
      throw NotRecorded(std::string{refusal.what()} + "\nto simulate it, use --device " +
                        shell_word(twin));
    }
  }
  if (early_end && (!signals || recording.runs.empty())) std::rethrow_exception(early_end);

  std::future<void> delivery = std::async([&] {
    // What cannot be measured again is safe before anything else can fail.
    const Outputs rest = outputs.save(recording, *invocation.out);
    if (early_end) {
      write_if_possible(rest, recording, invocation);
      std::rethrow_exception(early_end);
    }
    keep_for_replay(device, recording);
    Results results = lab::shown_results(recording, recording.options, in_parallel);
    if (!caveat.empty()) results.findings.warnings.push_back(caveat);
    rest.deliver(results, invocation);
  });
  // Giving back thousands of textures takes a GPU as long. Only the thread that opened it may.
  device.device.reset();
  delivery.get();
}

}  // namespace texprobe::cli
