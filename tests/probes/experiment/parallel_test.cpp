#include "texprobe/detail/parallel.hpp"

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>

namespace texprobe {
namespace {

TEST(parallel, each_number_is_worked_on_once) {
  for (const std::size_t count : {0U, 1U, 1000U}) {
    std::vector<int> calls(count);
    in_parallel(count, [&](std::size_t i) { ++calls[i]; });
    EXPECT_EQ(calls, std::vector(count, 1));
  }
}

TEST(parallel, the_error_of_the_lowest_number_is_passed_on) {
  const auto fail_from_7 = [](std::size_t i) {
    if (i >= 7) throw std::runtime_error(std::to_string(i));
  };
  EXPECT_THAT([&] { in_parallel(100, fail_from_7); },
              ::testing::ThrowsMessage<std::runtime_error>("7"));
}

}  // namespace
}  // namespace texprobe
