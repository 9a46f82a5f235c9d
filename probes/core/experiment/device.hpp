#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "probes/core/experiment/experiment.hpp"
#include "probes/core/experiment/measurement.hpp"
#include "texprobe/source.hpp"

namespace texprobe {

/// A replay was asked for an experiment that its recording lacks.
struct NotRecorded : InputError {
  using InputError::InputError;
};

/// An experiment faulted, and its Measurement has said so. CUDA then refuses this process all
/// further work, but another process can go on from the recording.
struct GpuLost : RunError {
  using RunError::RunError;
};

/// Runs experiments: a GPU, or a model of one.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  Device(Device&&) = delete;
  Device& operator=(Device&&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual const Source& source() const = 0;

  /// The largest image that `path` can read, in texels.
  [[nodiscard]] virtual Coord max_extent(Path path, std::uint32_t texel_bytes) const = 0;

  /// False if `experiment` is possible, but this device lacks something for it: a replay its run,
  /// or a GPU its OpenGL.
  [[nodiscard]] virtual bool can_answer(const Experiment& /*experiment*/) const { return true; }

  /// False if it only gives back earlier measurements, and so needs no machine code.
  [[nodiscard]] virtual bool measures_anew() const { return true; }

  /// False if the course of a search would give away an answer that a student is meant to
  /// find. Studies then follow fixed plans, and search for nothing.
  [[nodiscard]] virtual bool allows_searches() const { return true; }

  /// One Measurement for each experiment, in order. Throws InputError, before anything runs, if an
  /// experiment is impossible here, and RunError if a kernel's result is not what it must be.
  virtual std::vector<Measurement> run(std::span<const Experiment> batch) = 0;
};

}  // namespace texprobe
