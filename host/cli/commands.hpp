#pragma once

#include "command_line.hpp"

/// The commands. Each throws an error of texprobe/error.hpp if it fails.
namespace texprobe::cli {

struct Command {
  std::string_view name;
  const char* purpose;
  void (*run)(const Invocation&);
};

void run_devices(const Invocation& invocation);
void run_probe(const Invocation& invocation);
void run_characterize(const Invocation& invocation);
void run_analyze(const Invocation& invocation);
void run_report(const Invocation& invocation);
void run_compare(const Invocation& invocation);
void run_advise(const Invocation& invocation);
void run_lab(const Invocation& invocation);
void run_lab_assign(const Invocation& invocation);
void run_lab_grade(const Invocation& invocation);
void run_selftest(const Invocation& invocation);

}  // namespace texprobe::cli
