#include <spdlog/spdlog.h>

#include "host/cli/measuring.hpp"
#include "host/report/terminal/results_text.hpp"
#include "probes/characterize/characterize.hpp"
#include "probes/cuda/cuda_device.hpp"

namespace texprobe::cli {

void run_devices(const Invocation& invocation) {
  CommandLine line{"devices [OPTIONS]", "Lists the GPUs, with the driver's nominal figures.",
                   "devices"};
  if (!line.parse(invocation)) return;
  Table table{{"device", "name", "compute", "SMs", "warps", "L2", "memory", "carve-outs (KiB)",
               "shared by"}};
  const std::vector<Source> gpus = list_gpus();
  for (const Source& gpu : gpus) {
    const std::string carveouts =
        joined(gpu.carveouts, [](std::uint32_t bytes) { return std::to_string(bytes / kib); });
    const std::string shared = std::string{gpu.mps ? "MPS " : ""} + (gpu.mig ? "MIG " : "") +
                               (gpu.watchdog ? "display" : "");
    table.push_back({std::to_string(table.size() - 1), gpu.device, gpu.compute_capability,
                     std::to_string(gpu.sm_count), std::to_string(gpu.max_warps),
                     format_bytes(gpu.l2_bytes), std::to_string(gpu.memory_bytes / mib) + " MiB",
                     carveouts, shared});
  }
  report::Terminal terminal{invocation.columns};
  terminal.say(fmt::format("This machine has {} GPU{}. These are the nominal figures of driver {}.",
                           gpus.size(), gpus.size() == 1 ? "" : "s", gpus.front().driver));
  terminal.table(table);
  *invocation.out << terminal.text();
}

void run_selftest(const Invocation& invocation) {
  CommandLine line{"selftest [OPTIONS]", "Checks that the probes work on this GPU.",
                   "selftest --device 1"};
  add_device(line);
  line.add_flag("no-timing", "skip the checks that depend on time, as under compute-sanitizer");
  if (!line.parse(invocation)) return;

  using Outcome = CheckResult::Outcome;
  const std::map<Outcome, const char*> words{
      {Outcome::passed, "pass"}, {Outcome::failed, "FAIL"}, {Outcome::skipped, "skip"}};

  const std::unique_ptr<Device> device = open_device(line).device;
  demand(!device->source().sealed,
         "a sealed cache withholds the estimates that the selftest checks");
  Table table{{"result", "check"}};
  std::map<Outcome, int> counts;
  selftest(*device, !line.has("no-timing"), [&](const CheckResult& result) {
    ++counts[result.outcome];
    table.push_back({words.at(result.outcome),
                     joined(std::array{std::string{result.claim}, result.fault}, {}, ": ")});
    spdlog::info("check {}: {}", table.size() - 1, table.back().front());
  });
  report::Terminal terminal{invocation.columns};
  report::show_answer(terminal,
                      counts[Outcome::failed] == 0 ? "The probes work on this device."
                                                   : "The probes do not work on this device.",
                      device->source());
  terminal.sheet({"", "", table});
  terminal.heading(fmt::format("{} passed, {} failed, {} skipped", counts[Outcome::passed],
                               counts[Outcome::failed], counts[Outcome::skipped]));
  *invocation.out << terminal.text();
  if (counts[Outcome::failed] > 0) throw RunError("the selftest failed");
}

}  // namespace texprobe::cli
