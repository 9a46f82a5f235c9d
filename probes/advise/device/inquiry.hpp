#pragma once

// What the host shares with a kernel that is asked why it takes its time. NVRTC reads this file
// too, and has no standard headers. NOLINTBEGIN(*-c-arrays)
namespace texprobe {

/// Work that uses one resource to the full, and little else.
enum class Rival : unsigned char {
  /// Multiplications of floats, which take every slot for issuing an instruction.
  issue,
  /// The slower pipes of an SM: that for integers and logic, and that for functions and
  /// conversions.
  integers,
  functions,
  /// Fetches and plain loads that hit L1, and conflict in its banks.
  fetches,
  loads,
  /// Loads from L2 of whole lines, and of one sector from each line.
  lines,
  sectors,
  dram,
  /// Sleep, which takes only a warp's place.
  sleep
};

struct RivalPlan {
  Rival rival;
  /// Without the kernel, the rival is timed alone.
  bool runs_kernel;
  /// If the kernel's threads wait for each other, none can do the rival's work afterwards.
  bool only_before;
  /// Of a long pass, only each so manieth stretch of blocks runs.
  unsigned every;
  unsigned stretch;
  /// For each warp, on average. A round of sleep is a nanosecond.
  float rounds;
  /// 1 and 0, which the compiler must not know.
  float one;
  unsigned zero;
  unsigned long long texture;
  /// A power of two of 16-byte words, and one less than their number.
  const void* memory;
  unsigned mask;
};

constexpr unsigned most_fetch_sites = 128;
constexpr unsigned kept_warps = 32;

/// The fetches from one image at one line of the source.
struct FetchSite {
  /// The line, and in the lowest byte the image's mark; 0 if this entry is free.
  unsigned key;
  unsigned channels;
  /// The fetches of the warps that are watched.
  unsigned count;
  /// Once that is known: each so manieth is kept.
  unsigned keep_every;
};

struct KeptWarp {
  unsigned lanes;
  /// As the texture function takes them, with the bits of an index or a layer.
  float at[32][3];
};

struct FetchLog {
  /// One warp in this many is watched.
  unsigned watch_every;
  FetchSite sites[most_fetch_sites];
  KeptWarp warps[most_fetch_sites][kept_warps];
};

}  // namespace texprobe
// NOLINTEND(*-c-arrays)
