#pragma once

#include "command_line.hpp"

/// The commands. Each throws an error of texprobe/error.hpp if it fails.
namespace texprobe::cli {

void run_devices(const Invocation& invocation);
void run_probe(const Invocation& invocation);
void run_characterize(const Invocation& invocation);
void run_analyze(const Invocation& invocation);
void run_report(const Invocation& invocation);
void run_compare(const Invocation& invocation);
void run_advise(const Invocation& invocation);
void run_selftest(const Invocation& invocation);

}  // namespace texprobe::cli
