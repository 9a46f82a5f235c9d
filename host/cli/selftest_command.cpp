#include <map>

#include "commands.hpp"
#include "device_option.hpp"
#include "selftest.hpp"
#include "terminal.hpp"

namespace texprobe::cli {

void run_selftest(const Invocation& invocation) {
  CommandLine line{"selftest [OPTIONS]", "Checks that the probes work on this GPU.",
                   "selftest --device 1"};
  add_device(line);
  line.add_flag("no-timing", "skip the checks that depend on time, as under compute-sanitizer");
  if (!line.parse(invocation)) return;

  using Outcome = studies::CheckResult::Outcome;
  const std::map<Outcome, const char*> words{
      {Outcome::passed, "pass"}, {Outcome::failed, "FAIL"}, {Outcome::skipped, "skip"}};
  std::ostream& out = *invocation.out;
  const std::unique_ptr<Device> device = open_device(line).device;
  out << report::source_text(device->source()) << "\n";
  std::map<Outcome, int> counts;
  studies::selftest(*device, !line.has("no-timing"), [&](const studies::CheckResult& result) {
    ++counts[result.outcome];
    out << "  " << words.at(result.outcome) << "  " << result.claim
        << (result.fault.empty() ? "" : ": ") << result.fault << "\n"
        << std::flush;
  });
  out << "\n"
      << counts[Outcome::passed] << " passed, " << counts[Outcome::failed] << " failed, "
      << counts[Outcome::skipped] << " skipped\n";
  if (counts[Outcome::failed] > 0) throw RunError("the selftest failed");
}

}  // namespace texprobe::cli
