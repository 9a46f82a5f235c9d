// The GPUs that the model can imitate, and for which the tests plan every launch. docs/gpus.md
// names the source of each column.

#include <algorithm>
#include <cctype>

#include "host/devices/profiles.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {
namespace {

Profile card(std::string_view key, const char* name, std::uint32_t number, std::uint32_t sms,
             std::uint64_t l2_kib, std::uint64_t memory_gib) {
  Gpu gpu{name, *find_architecture(number), sms, l2_kib * kib, memory_gib * gib};
  if (number == 61) gpu.limits.linear.fill(1U << 27U);
  return {key, gpu};
}

}  // namespace

std::span<const Profile> all_profiles() {
  static const std::array profiles{
      // clang-format off
      //   key         name                 compute  SMs  L2, KiB  memory, GiB
      card("p100",     "Tesla P100",        60,      56,  4096,    16),
      card("gtx1080",  "GeForce GTX 1080",  61,      20,  2048,    8),
      card("v100",     "Tesla V100",        70,      80,  6144,    16),
      card("t4",       "Tesla T4",          75,      40,  4096,    15),
      card("gtx1650",  "GeForce GTX 1650",  75,      14,  1024,    4),
      card("a100",     "A100",              80,      108, 40960,   40),
      card("a100-mig", "A100 MIG 1g.5gb",   80,      14,  5120,    5),
      card("rtx3060",  "GeForce RTX 3060",  86,      28,  2304,    12),
      card("orin",     "Jetson AGX Orin",   87,      16,  4096,    30),
      card("rtx4090",  "GeForce RTX 4090",  89,      128, 73728,   24),
      card("l40",      "L40",               89,      142, 98304,   44),
      card("h100",     "H100 SXM",          90,      132, 51200,   79),
      card("b200",     "B200",              100,     148, 129024,  178),
      card("rtx5090",  "GeForce RTX 5090",  120,     170, 98304,   32),
      // clang-format on
  };
  return profiles;
}

const Gpu& gpu_called(std::string_view key) {
  const auto alike = [](unsigned char a, unsigned char b) { return a == std::tolower(b); };
  for (const Profile& profile : all_profiles())
    if (std::ranges::equal(profile.key, key, alike)) return profile.gpu;
  throw InputError("no profile is called '" + std::string{key} + "'; choose from " +
                   joined(all_profiles(), [](const Profile& p) { return std::string{p.key}; }));
}

}  // namespace texprobe
