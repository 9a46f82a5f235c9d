// A short, repeatable pass over the fuzzer's targets.

#include <gtest/gtest.h>

#include <array>

#include "analysis/random.hpp"
#include "targets.hpp"

namespace texprobe::fuzz {
namespace {

TEST(parsers, take_their_seeds_and_survive_their_cuts_and_wrong_numbers) {
  constexpr std::array wrong{"0", "-1", "nan", "4294967295", "1e999", "99999999999999999999",
                             "",  "\""};
  Random random{1};
  for (const Target& target : all_targets()) {
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(target.accepts(seed)) << target.name << ": " << seed.substr(0, 80);
      for (int trial = 0; trial < 60; ++trial) {
        const std::size_t at = random.below(static_cast<std::uint32_t>(seed.size()));
        const std::size_t start = std::min(seed.find_first_of("0123456789", at), seed.size());
        const std::string damaged =
            std::string{seed}.replace(start, seed.find_first_not_of("0123456789", start) - start,
                                      wrong.at(random.below(wrong.size())));
        for (const std::string& input : {seed.substr(0, at), damaged})
          EXPECT_NO_THROW(static_cast<void>(target.accepts(input))) << target.name << " at " << at;
      }
    }
  }
}

}  // namespace
}  // namespace texprobe::fuzz
