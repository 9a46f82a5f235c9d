#pragma once

#include "bench.hpp"

/// The whole-GPU kernels, one to a source file. Each function sets its kernel up, times it, and
/// throws RunError unless its result is what the host works out.
namespace texprobe::gpu {

/// Whichever of the functions below suits `e`, which must have passed `check_whole_gpu`.
Measurement time_workload(Bench& bench, const WholeGpu& e);

/// The launch that is timed for `e`. A call of the driver has none, and a variant of `advise`
/// has its own.
std::optional<Launch> plan_workload(const WholeGpu& e, const Gpu& gpu);

Launch plan_stream(const WholeGpu& e, const Gpu& gpu);
Launch plan_rate(const WholeGpu& e, const Gpu& gpu);
Launch plan_broadcast(const WholeGpu& e, const Gpu& gpu);
Launch plan_store(const WholeGpu& e, const Gpu& gpu);
Launch plan_handles(const WholeGpu& e, const Gpu& gpu);
Launch plan_staging(const WholeGpu& e, const Gpu& gpu);

Measurement time_stream(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_rate(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_broadcast(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_store(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_handles(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_staging(Bench& bench, const WholeGpu& e, const Launch& plan);
Measurement time_link(Bench& bench, const WholeGpu& e);
Measurement time_variant(Bench& bench, const WholeGpu& e);

}  // namespace texprobe::gpu
