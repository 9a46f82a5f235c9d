#pragma once

#include <span>

#include "bench.hpp"

/// The whole-GPU kernels, one to a source file. Each function sets its kernel up, times it, and
/// throws RunError unless its result is what the host works out.
namespace texprobe::gpu {

/// Whichever of the functions below suits `e`, which must have passed `check_whole_gpu`.
Measurement time_workload(Bench& bench, const WholeGpu& e);

/// The launch that is timed for `e`. A call of the driver has none, and a user's source has its
/// own.
std::optional<Launch> plan_workload(const WholeGpu& e, const Gpu& gpu);

Launch plan_stream(const WholeGpu& e, const Gpu& gpu);
Launch plan_rate(const WholeGpu& e, const Gpu& gpu);
Launch plan_broadcast(const WholeGpu& e, const Gpu& gpu);
Launch plan_store(const WholeGpu& e, const Gpu& gpu);
Launch plan_handles(const WholeGpu& e, const Gpu& gpu);
Launch plan_staging(const WholeGpu& e, const Gpu& gpu);
Launch plan_pattern(const WholeGpu& e, const Gpu& gpu);

Measurement time_stream(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_rate(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_broadcast(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_store(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_handles(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_staging(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_pattern(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_link(Bench& bench, const WholeGpu& e);
Measurement time_source(Bench& bench, const WholeGpu& e);

/// The coordinates of `w` in device memory, or null if it has none.
const std::uint32_t* upload_list(Bench& bench, const Workload& w);

/// The largest difference between a pattern's `results`, one for each thread, and the CPU's in
/// double precision, over threads from all parts of the grid. Throws RunError if any result is
/// missing, or if the difference is more than rounding and the filter's weights account for.
double check_against_cpu(const WholeGpu& e, std::span<const float> results);

}  // namespace texprobe::gpu
