#pragma once

#include <vector>

#include "probes/core/experiment/run.hpp"

/// After a kernel has faulted, only a new process can use the GPU.
namespace texprobe::cli {

/// Replaces this process with a new one that has the same command line, and hands it the runs of
/// `recording`. Throws RunError if it cannot.
[[noreturn]] void go_on_in_new_process(const Recording& recording);

/// Those runs, or none if this is the first process.
std::vector<Run> runs_of_earlier_process();

}  // namespace texprobe::cli
