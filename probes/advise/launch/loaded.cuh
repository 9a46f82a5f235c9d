#pragma once

#include <list>
#include <memory>

#include "probes/advise/device/image_copy.cuh"
#include "probes/advise/launch/kernel.hpp"
#include "probes/advise/module.cuh"

namespace texprobe::advise::launches {

/// What a run left in each array, surface and variable; null where that is what it started with.
using Outcome = std::vector<std::unique_ptr<gpu::Buffer>>;

/// A launch's data on the GPU, with all that it takes to start from them again.
class LoadedLaunch {
 public:
  struct Ready : gpu::ReadyKernel {
    /// The address of each of the launch's constants.
    std::vector<char*> variables{};
    /// The time that it takes to fill its copies of images.
    double copy_us = 0;
  };

  /// Throws CannotRun, naming the argument, if the GPU cannot hold it.
  explicit LoadedLaunch(std::shared_ptr<const KernelLaunch> launch);

  /// Throws CannotRun if the GPU cannot run it.
  Ready prepare(const Build& build);

  /// Puts back what the launch starts with: everything, or what `only` has changed.
  void restore(const Ready& ready, const Outcome* only = nullptr);

  /// Keeps what the last run of `ready` has left.
  Outcome keep(const Ready& ready);

  /// The largest difference of that from `due`, in any array, as `share_apart` gives it.
  double difference_from(const Ready& ready, const Outcome& due);

  /// The name of an array beyond whose end a run has written; empty if there is none.
  std::string overrun_array();

 private:
  /// One memory of the launch, or one of its constants.
  struct Held {
    Number type = Number::uint8;
    std::uint64_t bytes = 0;
    /// A surface's or a variable's contents pass through `live`. A texture never changes, so it has
    /// no `initial`.
    gpu::Buffer live{};
    gpu::Buffer initial{};
    gpu::Array array{};
    gpu::TextureObject texture{};
    gpu::SurfaceObject surface{};
  };

  struct KeptCopy {
    KeptCopy(const CopiedImage& of) : image{of}, copy{of.plan} {}  // NOLINT(*-explicit-*)

    CopiedImage image;
    ImageCopy copy;
    double fill_us = 0;
  };

  static void load(const LaunchMemory& memory, Held& held);
  [[nodiscard]] std::string with_addresses(const LaunchValue& value);
  KeptCopy& copy_of(const CopiedImage& image);
  /// Copies between a surface or a variable and its `live`.
  void exchange(const Ready& ready, std::size_t position, bool to_live);

  std::shared_ptr<const KernelLaunch> launch_;
  std::vector<Held> held_;
  std::list<KeptCopy> copies_;
  gpu::Buffer scratch_;
};

}  // namespace texprobe::advise::launches
