#include "probes/advise/watchdog.cuh"

#include <chrono>

namespace texprobe::gpu {
namespace {

constexpr std::chrono::seconds longest_pass{3};

/// Under a profiler, or when a kernel first needs a larger stack, its launch waits for the watchdog
/// to end. The watchdog then gives up, and does not blame the kernel.
constexpr std::chrono::milliseconds longest_wait{500};

/// The host keeps this in its own memory, where the watchdog reads it.
enum Stage : std::uint8_t { waiting, running, done };

/// Whether `stage` is still `now` after `span_ns`.
__device__ bool stays(const volatile Stage* stage, Stage now, std::uint64_t span_ns) {
  const auto time_ns = [] {
    std::uint64_t ns = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
  };
  const std::uint64_t end_ns = time_ns() + span_ns;
  while (*stage == now)
    if (time_ns() > end_ns) return true;
  return false;
}

__global__ void watchdog_kernel(const volatile Stage* stage, std::uint64_t wait_ns,
                                std::uint64_t pass_ns) {
  if (!stays(stage, waiting, wait_ns) && stays(stage, running, pass_ns)) __trap();
}

}  // namespace

double Watchdog::run(const std::string& what, const std::function<void()>& work) {
  if (stage_.get() == nullptr) {
    check(cudaStreamCreateWithFlags(stream_.put(), cudaStreamNonBlocking), "cudaStreamCreate");
    check(cudaMallocHost(stage_.put(), sizeof(Stage)), "cudaMallocHost");
  }
  auto* const stage = static_cast<volatile Stage*>(stage_.get());
  finish();
  *stage = waiting;
  watchdog_kernel<<<1, 1, 0, stream_.get()>>>(stage, std::chrono::nanoseconds{longest_wait}.count(),
                                              std::chrono::nanoseconds{longest_pass}.count());
  record(begun_);
  work();
  record(ended_);
  const auto start = std::chrono::steady_clock::now();
  *stage = running;
  cudaStreamSynchronize(nullptr);
  *stage = done;
  const cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess) return nanoseconds_between(begun_, ended_) / 1000;
  if (std::chrono::steady_clock::now() - start < longest_pass - longest_wait)
    throw RunError(what + " faulted: " + cudaGetErrorString(status));
  throw RunError(what + " was stopped after " + std::to_string(longest_pass.count()) +
                 " s; look for a loop that does not end, or make the grid smaller");
}

}  // namespace texprobe::gpu
