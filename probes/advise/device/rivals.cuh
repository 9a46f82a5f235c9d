#pragma once

#include "inquiry.hpp"
#include "warp_number.cuh"

// Gives each warp of a kernel some of a rival's work too. When that work keeps a resource busy
// throughout, the kernel lengthens it by just the time for which it needs the same resource.
__device__ unsigned texprobe_sink;

namespace texprobe {

/// Four independent chains let a few warps keep a pipe full.
template <int Steps, class T, class Step>
__device__ __forceinline__ unsigned in_chains(unsigned rounds, T first, Step step) {
  T values[4] = {first, first + 1, first + 2, first + 3};
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 4 * Steps; ++i) values[i % 4] = step(values[i % 4], round, i % 4);
  }
  return static_cast<unsigned>(values[0] + values[1] + values[2] + values[3]);
}

__device__ __forceinline__ void do_rivals_work(const RivalPlan& plan, float share) {
  const unsigned warp = warp_number();
  const unsigned lane = thread_in_block() % 32;
  unsigned rounds = static_cast<unsigned>((share * plan.rounds) + spread_evenly(warp));
  const auto* const words = static_cast<const uint4*>(plan.memory);
  // Each warp has a stretch of the memory to itself.
  const unsigned start = warp * (static_cast<unsigned>(2 * plan.rounds) + 1);
  const auto folded = [](uint4 word) { return word.x ^ word.y ^ word.z ^ word.w; };
  const auto word_at = [&](unsigned round, int chain) {
    return words + (((((start + round) * 4) + chain) * 32 + lane) & plan.mask);
  };
  unsigned result = 0;
  if (plan.rival == Rival::issue) {
    result =
        in_chains<16>(rounds, 1.F * lane, [&](float v, auto...) { return fmaf(v, plan.one, 1); });
  } else if (plan.rival == Rival::integers) {
    result = in_chains<8>(rounds, lane,
                          [&](unsigned v, auto...) { return __funnelshift_l(v, v, plan.zero); });
  } else if (plan.rival == Rival::functions) {
    result = in_chains<2>(rounds, 1.F * lane, [](float v, auto...) {
      asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(v));
      return v;
    });
  } else if (plan.rival == Rival::fetches) {
    result = in_chains<1>(rounds, 0.F, [&](float v, unsigned round, int chain) {
      const float x =
          __uint_as_float(__float_as_uint((lane % 4 * 16) + 0.7F) + (round & plan.zero));
      return v + ::tex2D<float>(plan.texture, x, 0.7F + (0.3F * chain));
    });
  } else if (plan.rival == Rival::loads) {
    const auto* const column = static_cast<const unsigned*>(plan.memory) + (lane % 4 * 32);
    result = in_chains<1>(rounds, 0U, [&](unsigned v, unsigned round, int chain) {
      return v + __ldg(column + (round & plan.zero) + chain);
    });
  } else if (plan.rival == Rival::lines) {
    result = in_chains<1>(rounds, 0U, [&](unsigned v, unsigned round, int chain) {
      return v ^ folded(__ldcg(word_at(round, chain)));
    });
  } else if (plan.rival == Rival::sectors) {
    result = in_chains<1>(rounds, 0U, [&](unsigned v, unsigned round, int chain) {
      const unsigned number = ((((start + round) * 4) + chain) * 32) + lane;
      return v ^ __ldcg(&words[(number * 0x9E3779B1U) >> 8 & plan.mask].x);
    });
  } else if (plan.rival == Rival::dram) {
    // These lines are the first to leave L2, so the kernel's own mostly stay.
    result = in_chains<1>(rounds, 0U, [&](unsigned v, unsigned round, int chain) {
      return v ^ folded(__ldcs(word_at(round, chain)));
    });
  } else {
#if __CUDA_ARCH__ >= 700
    // A sleep may last up to twice as long as was asked, so many short ones keep to the plan best.
    const unsigned nap = max(1024U, static_cast<unsigned>(plan.rounds) / 16);
    for (; rounds > nap; rounds -= nap) __nanosleep(nap);
    __nanosleep(rounds);
#endif
  }
  if (result == 0x12345678) texprobe_sink = 1;
}

/// Half the warps run the kernel first and half last, so that both kinds of work are under way from
/// start to end. Sleep is split at any point, so that few warps are in the kernel at once.
/// All the threads of a block first run `start` together.
template <class Start, class Kernel>
__device__ __forceinline__ void beside(const RivalPlan& plan, Start start, Kernel kernel) {
  if (plan.every > 1 && block_number() / plan.stretch % plan.every != plan.every / 2) return;
  if (plan.runs_kernel) start();
  float before = (warp_number() >> 2 & 1) != 0 ? 1 : 0;
  if (plan.rival == Rival::sleep) before = spread_evenly(~warp_number());
  if (plan.only_before) before = 2 * spread_evenly(block_number());
  if (before > 0) do_rivals_work(plan, before);
  if (plan.runs_kernel) kernel();
  if (!plan.only_before && before < 1) do_rivals_work(plan, 1 - before);
}

}  // namespace texprobe
