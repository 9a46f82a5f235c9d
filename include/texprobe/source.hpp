#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "texprobe/detail/names.hpp"

namespace texprobe {

enum class SourceKind : std::uint8_t { measured, simulated, imported };
constexpr auto names_of(SourceKind /*tag*/) {
  return named("kind of source", "measured", "simulated", "imported");
}

/// The tool whose file an imported curve came from. Any unknown tool's curve is `plain`.
enum class CurveFormat : std::uint8_t { plain, mt4g, gpu_benches };
constexpr auto names_of(CurveFormat /*tag*/) {
  return named("format of a curve", "plain", "mt4g", "gpu-benches");
}

/// Where data came from. The figures are nominal: studies plan with them and reports show them,
/// but no estimate rests on them. What a source does not know is empty or zero.
struct Source {
  SourceKind kind = SourceKind::measured;
  /// A GPU's name, a model's parameters, or an imported file's format.
  std::string device;
  std::string compute_capability;
  std::string driver;
  std::string toolkit;

  std::uint32_t sm_count = 0;
  std::uint32_t max_warps = 0;
  std::uint32_t peak_clock_mhz = 0;
  std::uint64_t l2_bytes = 0;
  std::uint64_t memory_bytes = 0;
  /// The carve-outs that the device can grant to a probe, in bytes, smallest first.
  std::vector<std::uint32_t> carveouts;

  bool mps = false;
  bool mig = false;
  bool watchdog = false;

  /// The memory's clock times its bus width, in GB/s.
  std::uint32_t peak_dram_gb_s = 0;
  /// The runs were not made anew, but taken from an earlier recording of this device.
  bool replayed = false;
  /// Tells two cards of one kind apart: the start of the GPU's UUID, as `nvidia-smi -L` shows it.
  std::string card{};
  /// An SM has two L1s, and each warp uses one of them.
  bool split_l1 = false;
  /// If the build had no machine code for this GPU: the compute capability of the PTX that ran.
  std::string ptx{};
  /// A student's cache, whose estimates are withheld.
  bool sealed = false;
  /// It is simulated from what a recording found.
  bool twin = false;
  CurveFormat curve_format = CurveFormat::plain;

  bool operator==(const Source&) const = default;
};

/// Whether `a` and `b` are the same but for the card.
inline bool same_kind(Source a, const Source& b) {
  a.card = b.card;
  return a == b;
}

}  // namespace texprobe
