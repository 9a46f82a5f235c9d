#pragma once

#include <optional>

#include "texprobe/experiment.hpp"

/// Recordings and devices take an Experiment of either kind. Code that plans, checks or runs one
/// takes one of these two types, and does not compile if it uses a field of the other.
namespace texprobe {

/// A pointer chase on one SM.
struct Chase : Experiment {
  Chase() = default;
  /// `e` must be a chase.
  explicit Chase(const Experiment& e) : Experiment{e} {}

  [[nodiscard]] constexpr std::uint32_t offset() const { return spread == 0 ? 0 : workload.offset; }
  constexpr void set_offset(std::uint32_t texels) { workload.offset = texels; }

 private:
  using Experiment::workload;
};

/// A kernel that fills the GPU, and is timed launch by launch.
struct WholeGpu : Experiment {
  /// `e` must not be a chase.
  explicit WholeGpu(const Experiment& e) : Experiment{e} {}

 private:
  using Experiment::flat, Experiment::walk, Experiment::places, Experiment::partner,
      Experiment::partner_lag, Experiment::neighbours, Experiment::axis, Experiment::warps,
      Experiment::carveout_bytes, Experiment::rival_bytes, Experiment::warm_fetches,
      Experiment::window_cycles, Experiment::timed_fetches, Experiment::keep,
      Experiment::broken_timer, Experiment::listed, Experiment::image, Experiment::slow_cycles,
      Experiment::period, Experiment::padding, Experiment::sm, Experiment::l2_fetch_bytes;
};

inline std::optional<Chase> as_chase(const Experiment& e) {
  return is_chase(e) ? std::optional{Chase{e}} : std::nullopt;
}

}  // namespace texprobe
