#pragma once

#include <string_view>

#include "probes/core/probe.hpp"

/// The name that each field has in a recording. Writing and reading both go through these lists,
/// which call `visit(name, field)`, so the two cannot disagree.
namespace texprobe::formats {

inline constexpr std::string_view recording_schema = "texprobe.recording/2";

void visit_source(auto& source, auto visit) {
  visit("kind", source.kind);
  visit("device", source.device);
  visit("compute_capability", source.compute_capability);
  visit("driver", source.driver);
  visit("toolkit", source.toolkit);
  visit("sm_count", source.sm_count);
  visit("max_warps", source.max_warps);
  visit("peak_clock_mhz", source.peak_clock_mhz);
  visit("l2_bytes", source.l2_bytes);
  visit("memory_bytes", source.memory_bytes);
  visit("carveouts", source.carveouts);
  visit("mps", source.mps);
  visit("mig", source.mig);
  visit("watchdog", source.watchdog);
  visit("peak_dram_gb_s", source.peak_dram_gb_s);
  visit("replayed", source.replayed);
  visit("card", source.card);
  visit("split_l1", source.split_l1);
  visit("ptx", source.ptx);
  visit("sealed", source.sealed);
}

void visit_provenance(auto& recording, auto visit) {
  visit("version", recording.version);
  visit("created", recording.created);
  visit("command_line", recording.command_line);
  visit("study", recording.study);
  visit("seed", recording.seed);
  visit("note", recording.note);
  visit("limitations", recording.limitations);
  visit("twin", recording.source.twin);
  visit("curve_format", recording.source.curve_format);
}

void visit_request(auto& request, auto visit) {
  visit("probe", request.probe);
  visit("device", request.device);
  visit("options", request.options);
}

void visit_options(auto& options, auto visit) {
  visit("tolerance", options.tolerance);
  visit("max_error", options.max_error);
}

void visit_unfinished(auto& unfinished, auto visit) {
  visit("cause", unfinished.cause);
  visit("settled_runs", unfinished.settled_runs);
  visit("device", unfinished.device);
  visit("paths", unfinished.paths);
}

/// A measurement has the same three names as a chase for what was granted.
inline std::string_view recorded_name(const Field& field) {
  if (field.name == "carveout_bytes") return "asked_carveout_bytes";
  if (field.name == "window_cycles") return "asked_window_cycles";
  return field.name == "sm" ? "asked_sm" : field.name;
}

/// All but its `readings`, which depend on the kernel.
void visit_measurement(auto& m, auto visit) {
  visit("carveout_bytes", m.carveout_bytes);
  visit("sm", m.sm);
  visit("resident_warps", m.resident_warps);
  visit("stall_cycles", m.stall_cycles);
  visit("prime_gap_us", m.prime_gap_us);
  visit("clock_mhz", m.clock_mhz);
  visit("clock_before_mhz", m.clock_before_mhz);
  visit("launch_us", m.launch_us);
  visit("timer_cycles", m.timer_cycles);
  visit("unpack_cycles", m.unpack_cycles);
  visit("window_cycles", m.window_cycles);
  visit("window_fetches", m.window_fetches);
  visit("histograms", m.histograms);
  visit("samples", m.samples);
  visit("slow", m.slow);
  visit("passes", m.passes);
  visit("operations", m.operations);
  visit("launch_ns", m.launch_ns);
  visit("costs", m.costs);
  visit("lane_texels", m.lane_texels);
  visit("unanswered", m.unanswered);
  visit("failed_check", m.failed_check);
  visit("assumed", m.assumed);
  visit("assumed_sets", m.assumed_sets);
}

void visit_limit(auto& limit, auto visit) {
  visit("path", limit.path);
  visit("texel_bytes", limit.texel_bytes);
  visit("extent", limit.extent);
}

void visit_curve_point(auto& point, auto visit) {
  visit("footprint_bytes", point.footprint_bytes);
  visit("cycles", point.cycles);
}

}  // namespace texprobe::formats
