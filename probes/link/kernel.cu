// Copies an image from the host to the GPU or back, with the call that a program would use.

#include <algorithm>

#include "probes/cuda/content.hpp"
#include "probes/cuda/launch_timer.hpp"
#include "probes/link/kernel.hpp"

namespace texprobe::link {

using namespace gpu;

namespace {

/// A download is checked at every texel whose number is a multiple of this prime.
constexpr std::uint32_t checked_every = 4093;

void copy_image(const ImageView& image, std::uint32_t* host, const HostCopy& w) {
  const std::size_t row = std::size_t{w.extent[0]} * image.texel_bytes;
  const std::size_t rows = w.extent[1];
  const bool up = w.direction == Direction::upload;
  const cudaMemcpyKind kind = up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  if (image.is_array()) {
    check(up ? cudaMemcpy2DToArrayAsync(image.array, 0, 0, host, row, row, rows, kind)
             : cudaMemcpy2DFromArrayAsync(host, row, image.array, 0, 0, row, rows, kind),
          "a copy of an array");
  } else if (image.kind == Memory::pitched) {
    check(up ? cudaMemcpy2DAsync(image.memory, image.pitch_bytes, host, row, row, rows, kind)
             : cudaMemcpy2DAsync(host, row, image.memory, image.pitch_bytes, row, rows, kind),
          "cudaMemcpy2DAsync");
  } else {
    check(up ? cudaMemcpyAsync(image.memory, host, row * rows, kind)
             : cudaMemcpyAsync(host, image.memory, row * rows, kind),
          "cudaMemcpyAsync");
  }
}

/// The host's ends of the copies. Pinning is slow, so they are kept.
class HostImages {
 public:
  /// At least `texels` words of Content::numbered, which the caller must leave as they were.
  std::uint32_t* numbered(HostMemory kind, std::uint32_t texels);

 private:
  std::vector<std::uint32_t> pageable_;
  Owner<void*, cudaFreeHost> pinned_;
};

std::uint32_t* HostImages::numbered(HostMemory kind, std::uint32_t texels) {
  if (pageable_.size() < texels) {
    pinned_ = {};
    pageable_.resize(texels);
    for (std::uint32_t i = 0; i < texels; ++i) pageable_[i] = first_word(i, Content::numbered);
  }
  if (kind == HostMemory::pageable) return pageable_.data();
  if (pinned_.get() == nullptr) {
    const std::uint64_t bytes = pageable_.size() * sizeof(std::uint32_t);
    if (cudaMallocHost(pinned_.put(), bytes) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      throw CannotRun("the host could not pin " + format_bytes(bytes));
    }
    std::ranges::copy(pageable_, static_cast<std::uint32_t*>(pinned_.get()));
  }
  return static_cast<std::uint32_t*>(pinned_.get());
}

}  // namespace

Measurement time_on_gpu(LaunchTimer& timer, const HostCopy& e) {
  const bool up = e.direction == Direction::upload;
  const auto texels = static_cast<std::uint32_t>(volume(e.extent));
  const ImageView image =
      filled(*timer.images, {e.path, e.texel_bytes, e.extent, Sampling::nearest},
             up ? Content::renumbered : Content::numbered);
  std::uint32_t* const host = timer.kept<HostImages>().numbered(e.memory, texels);
  for (std::uint32_t i = 0; i < texels && !up; i += checked_every) ++host[i];
  const Measurement measurement =
      timer.time_calls(texels, [&] { copy_image(image, host, e); }, Repeats::all);
  bool whole = count_mismatches(image, e.extent, Content::numbered, timer.results) == 0;
  for (std::uint32_t i = 0; i < texels; i += checked_every)
    whole = whole && host[i] == first_word(i, Content::numbered);
  if (!whole) throw RunError("an image on " + name_of(e.path) + " did not arrive whole");
  return measurement;
}

}  // namespace texprobe::link
