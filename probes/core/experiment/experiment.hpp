#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "probes/core/experiment/measurement.hpp"
#include "probes/core/experiment/setting.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe {

class Device;
struct Gpu;

namespace gpu {
class LaunchTimer;
struct Launch;
}  // namespace gpu

/// What every kernel takes. Each has a struct that adds its own parameters to these.
struct Parameters {
  Path path = Path::tex1d;
  std::uint32_t texel_bytes = 4;
  std::uint64_t footprint_bytes = 0;
  Level level = Level::l1;
  std::uint64_t seed = 1;

  bool operator==(const Parameters&) const = default;
};

/// The value of a parameter, as a recording has it.
using Stored = std::variant<std::monostate, bool, std::uint64_t, double, Coord, std::string>;

/// One parameter of a kernel. Its place in a recording, its columns in the CSV and under `--raw`,
/// and a replay's refusal all follow from this.
struct Field : Setting {
  Stored (*get)(const Parameters&) = nullptr;
  /// Throws InputError if the value is of another type.
  void (*set)(Parameters&, const Stored&) = nullptr;
  /// Whether tables and messages show it. They do not if it only follows from other parameters.
  bool (*is_shown)(const Parameters&) = nullptr;
};

/// A file of the user's on which an experiment depends.
struct UserInput {
  /// The option that names the file; empty if there is none.
  std::string_view option;
  /// It differs between two such files.
  std::string identity;

  bool operator==(const UserInput&) const = default;
};

/// All that general code knows of a kernel. kernel.hpp and whole_gpu.hpp make one from its struct.
struct Kernel {
  /// The values of its field `kernel`, by which a recording tells it from other kernels.
  std::span<const char* const> names;
  std::vector<Field> fields;
  /// The names of its own `Measurement::readings`.
  std::vector<const char*> readings{};

  /// A copy of the kernel's struct, or its defaults for null.
  std::shared_ptr<Parameters> (*copy)(const Parameters*) = nullptr;
  bool (*equal)(const Parameters&, const Parameters&) = nullptr;
  /// Throws InputError if they are impossible on any device, or on the one given.
  void (*check)(const Parameters&, const Device*) = nullptr;
  UserInput (*input)(const Parameters&) = [](const Parameters&) { return UserInput{}; };
  /// Whether the host's processor and its driver set the pace, which is far less even than a GPU's.
  bool (*paced_by_host)(const Parameters&) = [](const Parameters&) { return false; };

  /// These are null in a build without CUDA, and for the chase, which the device runs itself.
  Measurement (*time)(gpu::LaunchTimer&, const Parameters&) = nullptr;
  /// If it has this, a GPU may lack something that it needs.
  bool (*can_run)(const Parameters&) = nullptr;
  /// If it has this, the launch that is timed can be planned for any GPU.
  gpu::Launch (*plan)(const Parameters&, const Gpu&) = nullptr;
};

/// The parameters of any one kernel, as a value. `->` gives those that all kernels have.
class Experiment {
 public:
  /// With the defaults of `kernel`.
  explicit Experiment(const Kernel& kernel) : kernel_{&kernel}, held_{kernel.copy(nullptr)} {}

  template <std::derived_from<Parameters> T>
  Experiment(T parameters)  // NOLINT(*-explicit-*): a kernel's parameters are an experiment.
      : kernel_{&T::kernel()}, held_{std::make_shared<T>(std::move(parameters))} {}

  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }
  const Parameters& operator*() const { return *held_; }
  const Parameters* operator->() const { return held_.get(); }

  template <class T>
  [[nodiscard]] bool is() const {
    if constexpr (std::is_same_v<T, Parameters>)
      return true;
    else
      return kernel_ == &T::kernel();
  }

  template <class T>
  [[nodiscard]] const T& as() const {
    if (!is<T>()) throw std::logic_error("an experiment was taken for another kernel's");
    return static_cast<const T&>(*held_);
  }

  /// Copies share their parameters, so the result must not be used once a copy has been made.
  template <class T = Parameters>
  T& edit() {
    held_ = kernel_->copy(&as<T>());
    return static_cast<T&>(*held_);
  }

  /// The field called `name`, or null, and its value, or nothing.
  [[nodiscard]] const Field* field(std::string_view name) const;
  [[nodiscard]] Value value_of(std::string_view name) const;

  void check(const Device* device) const { kernel_->check(*held_, device); }
  [[nodiscard]] bool is_paced_by_host() const { return kernel_->paced_by_host(*held_); }

  bool operator==(const Experiment& other) const {
    return kernel_ == other.kernel_ && kernel_->equal(*held_, *other.held_);
  }

 private:
  const Kernel* kernel_;
  std::shared_ptr<Parameters> held_;
};

}  // namespace texprobe
