#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "estimators.hpp"
#include "runs.hpp"

/// Turning the launch times of whole-GPU kernels into estimates.
namespace texprobe::analysis {

/// The attempts at each whole-GPU experiment of `sweep`, in the order in which they were first run.
std::vector<Runs> timed_experiments(const Recording& recording, Sweep sweep);

/// An estimate of `name` about the subject of `runs`, with no verdict yet.
Estimate about(std::string name, const Runs& runs, std::string unit, const Labels& given);

/// What a launch's time in nanoseconds comes to, in the estimate's unit.
using Figure = std::function<double(const Run& run, double launch_ns)>;

/// The figure for the median launch. Its interval is the median's, widened by what repeats of the
/// whole process differ by.
Estimate with_figure(Estimate estimate, const Runs& runs, const Figure& figure);

/// The bytes that the lanes asked for, in GB/s. A copy counts them at both ends.
double gb_per_s(const Run& run, double launch_ns);

/// The cycles that one of `sm_count` SMs spends on each warp-wide operation.
Figure cycles_per_warp(std::uint32_t sm_count);

/// The first of `estimates` called `name` whose `given` is that of `like` but for `changes`.
std::optional<Estimate> counterpart(const Estimates& estimates, const Estimate& like,
                                    std::string_view name, const Labels& changes);

/// `scale` times `a` over `b`, as an estimate called `name` with the `given` of `a`.
Estimate ratio(std::string name, const Estimate& a, const Estimate& b, double scale = 1);

/// `value` to `digits` significant digits.
double significant(double value, int digits);

inline double number_in(const Value& value) { return std::get<double>(value); }

}  // namespace texprobe::analysis
