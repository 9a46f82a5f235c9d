#include "probes/advise/watchdog.cuh"

#include <chrono>

#include "probes/cuda/clocks.cuh"

namespace texprobe::gpu {
namespace {

constexpr std::chrono::seconds longest_pass{3};

/// Under a profiler, or when a kernel first needs a larger stack, its launch waits for the watchdog
/// to end. The watchdog then gives up, and does not blame the kernel.
constexpr std::chrono::milliseconds longest_wait{500};

enum Stage : std::uint8_t { waiting, running, done };

/// The host keeps this in its own memory, where the watchdog reads and writes it.
struct Notice {
  volatile Stage stage;
  ClockReading clock;
};

__global__ void watchdog_kernel(Notice* notice, std::uint64_t wait_ns, std::uint64_t pass_ns) {
  const std::uint64_t first_ns = nanoseconds();
  const auto first_cycles = sm_timer();
  GapWatch gaps{sm_clock()};
  const auto stays = [&](Stage now, std::uint64_t span_ns) {
    for (const std::uint64_t end_ns = nanoseconds() + span_ns; notice->stage == now;
         gaps.saw(sm_clock()))
      if (nanoseconds() > end_ns) return true;
    return false;
  };
  if (stays(waiting, wait_ns)) return;
  if (stays(running, pass_ns)) __trap();
  gaps.saw(sm_clock());
  const std::uint64_t cycles = sm_timer() - first_cycles;
  notice->clock = {static_cast<std::uint32_t>(1000 * cycles / (1 + nanoseconds() - first_ns)),
                   gaps.longest};
}

}  // namespace

WatchedPass Watchdog::run(const std::string& what, const std::function<void()>& work) {
  if (notice_.get() == nullptr) {
    check(cudaStreamCreateWithFlags(stream_.put(), cudaStreamNonBlocking), "cudaStreamCreate");
    check(cudaMallocHost(notice_.put(), sizeof(Notice)), "cudaMallocHost");
  }
  auto* const notice = static_cast<Notice*>(notice_.get());
  finish();
  notice->stage = waiting;
  notice->clock = {};
  watchdog_kernel<<<1, 1, 0, stream_.get()>>>(notice,
                                              std::chrono::nanoseconds{longest_wait}.count(),
                                              std::chrono::nanoseconds{longest_pass}.count());
  record(begun_);
  work();
  record(ended_);
  const auto start = std::chrono::steady_clock::now();
  notice->stage = running;
  cudaStreamSynchronize(nullptr);
  notice->stage = done;
  const cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess) return {nanoseconds_between(begun_, ended_) / 1000, notice->clock};
  if (std::chrono::steady_clock::now() - start < longest_pass - longest_wait)
    throw RunError(what + " faulted: " + cudaGetErrorString(status));
  throw RunError(what + " was stopped after " + std::to_string(longest_pass.count()) +
                 " s; look for a loop that does not end, or make the grid smaller");
}

}  // namespace texprobe::gpu
