// Copies an image from the host to the GPU or back, with the call that a program would use.

#include <algorithm>

#include "content.hpp"
#include "workloads.hpp"

namespace texprobe::gpu {
namespace {

/// A download is checked at every texel whose number is a multiple of this prime.
constexpr std::uint32_t checked_every = 4093;

void copy_image(const ImageView& image, std::uint32_t* host, const Workload& w) {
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

}  // namespace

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

Measurement time_link(Bench& bench, const WholeGpu& e) {
  const Workload& w = e.workload;
  const bool up = w.direction == Direction::upload;
  const auto texels = static_cast<std::uint32_t>(volume(w.extent));
  const ImageView image =
      filled(*bench.images, {e.path, e.texel_bytes, w.extent, Sampling::nearest},
             up ? Content::renumbered : Content::numbered);
  std::uint32_t* const host = bench.host_images.numbered(w.memory, texels);
  for (std::uint32_t i = 0; i < texels && !up; i += checked_every) ++host[i];
  const Measurement measurement = bench.time(texels, [&](std::uint32_t passes) {
    for (std::uint32_t i = 0; i < passes; ++i) copy_image(image, host, w);
  });
  bool whole = count_mismatches(image, w.extent, Content::numbered, bench.results) == 0;
  for (std::uint32_t i = 0; i < texels; i += checked_every)
    whole = whole && host[i] == first_word(i, Content::numbered);
  if (!whole) throw RunError("an image on " + name_of(e.path) + " did not arrive whole");
  return measurement;
}

}  // namespace texprobe::gpu
