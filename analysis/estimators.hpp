#pragma once

#include <string>
#include <vector>

#include "evidence/runs.hpp"
#include "kinds.hpp"

/// What estimators offer to each other and to the studies, beside their entry in the catalogue.
namespace texprobe::analysis {

/// Concludes `estimate` with the latency of some fetches, less the timer's cost and the `strays`.
Estimate with_latency(Estimate estimate, const Histogram& with_strays, double timer_cycles,
                      const StrayShare& strays);

/// Times in a wide bin stand at its middle. Those errors cancel only if the times span many bins.
double binning_margin(const Histogram& fetches);

/// Concludes `estimate` with the latency of `runs`, whose data lay in `level`.
Estimate latency_of(Estimate estimate, const IndexedRecording& recording, const Runs& runs,
                    Level level);

/// Each of these is a lower bound while every pair tried belongs together.
Estimate estimate_l2_fetch(const IndexedRecording& recording, const Subject& subject);
Estimate estimate_l2_sector(const IndexedRecording& recording, const Subject& subject);
Estimate estimate_l2_line(const IndexedRecording& recording, const Subject& subject);

/// The mean time of scattered fetches, which rises as they overflow L2.
double scatter_cycles(const Histogram& fetches);

/// `l1.capacity` for the dense sequential walk at the smallest carve-out recorded.
Estimate dense_capacity(const IndexedRecording& recording, const Subject& subject);

/// Isolated texels collide by chance long before the cache is full, so there is no sharp onset.
/// They count as resident while no more than this share miss.
inline constexpr double resident_miss_share = 0.01;

/// A search steers by the costs as they were measured. A finding allows for their scatter.
enum class Chance : std::uint8_t { ignored, allowed_for };

/// The runs of `Sweep::spread` and of `Sweep::offset`.
Runs spread_runs(const IndexedRecording& recording, const Subject& subject);

/// `fetch.cost` and `fetch.latency` for `all` these warp-wide runs.
Estimates costs_among(const IndexedRecording& recording, const Subject& subject, const Runs& all);

/// The locality windows for the runs of one level, footprint and carve-out.
Estimates windows_among(const IndexedRecording& recording, const Subject& subject,
                        const Runs& at_level, double tolerance, Chance chance);

/// The `advise` estimates. Their reasons draw on the locality windows among those `known`.
Estimates estimate_advice(const Recording& recording, const Estimates& known, double max_error);
std::vector<std::string> warnings_about_advice(const Recording& recording);

/// Everything that an imported curve shows.
Estimates estimate_from_curve(const std::vector<CurvePoint>& curve,
                              std::optional<Level> first_level);

/// An estimate, and the names of those on the same subject that it rests on.
struct Conclusion {
  Estimate estimate;
  std::span<const std::string_view> premises;
};

/// The estimates of one subject, without the value of any that rests on one that is not `ok`.
Estimates held_to_premises(std::vector<Conclusion> conclusions);

/// Marks as `disturbed` the `estimates` whose clock or launches other work made unsteady.
void hold_to_steady_gpu(Estimates& estimates, const Recording& recording);

/// How the reason begins for a run that a self-check ruled out, and for a timer that is wrong.
inline constexpr std::string_view failed_check = "a self-check failed: ";
inline constexpr std::string_view failed_timer = "the timer reads ";

inline bool is_twin(const Source& source) {
  return source.kind == SourceKind::simulated && source.device.starts_with("twin");
}

/// What a reader should know before trusting the estimates.
std::vector<std::string> warnings_about(const Recording& recording, const Estimates& estimates);

}  // namespace texprobe::analysis
