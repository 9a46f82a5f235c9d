#include "probes/advise/usual_patterns.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include "analysis/random.hpp"
#include "probes/advise/advise.hpp"

namespace texprobe::advise {
namespace {

/// 256 MiB, which the host makes and copies to each variant in about a second.
constexpr std::uint64_t most_words = std::uint64_t{1} << 26U;

/// Gives `w` a list for at least `threads`, with `word_of(thread, read, axis)` as each coordinate.
void make_list(Variant& w, std::uint64_t threads, auto word_of) {
  threads = (threads + warp_lanes - 1) / warp_lanes * warp_lanes;
  const std::size_t axes = axes_in(w.extent);
  demand(threads * w.reads * axes <= most_words,
         "the list would hold " + std::to_string(threads * w.reads * axes) +
             " coordinates, and the limit is " + std::to_string(most_words));
  auto words = std::make_shared<std::vector<std::uint32_t>>();
  words->reserve(threads * w.reads * axes);
  for (std::uint64_t first = 0; first < threads; first += warp_lanes) {
    for (std::uint64_t read = 0; read < w.reads; ++read) {
      for (std::size_t axis = 0; axis < axes; ++axis)
        for (std::uint64_t lane = 0; lane < warp_lanes; ++lane)
          words->push_back(word_of(first + lane, read, axis));
    }
  }
  std::uint64_t digest = 0;
  for (const std::uint32_t word : *words) digest = (digest * golden_multiplier) + word;
  w.list_threads = static_cast<std::uint32_t>(threads);
  w.list_digest = static_cast<std::uint32_t>(scramble(digest));
  w.program.list = std::move(words);
}

}  // namespace

void add_list_of_rows(Variant& w, std::span<const std::array<double, 3>> rows, Mapping mapping) {
  const auto word_of = [&](std::uint64_t thread, std::uint64_t read, std::size_t axis) {
    const std::uint64_t lane = thread % warp_lanes;
    const std::uint64_t row = mapping == Mapping::thread
                                  ? (thread * w.reads) + read
                                  : ((thread - lane) * w.reads) + (read * warp_lanes) + lane;
    const double value = rows[std::min<std::uint64_t>(row, rows.size() - 1)][axis];
    return w.filter == Filter::point ? static_cast<std::uint32_t>(static_cast<std::int32_t>(value))
                                     : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  };
  make_list(w, (rows.size() + w.reads - 1) / w.reads, word_of);
}

void add_list_of_neighbours(Variant& w, std::uint64_t seed) {
  const std::uint64_t count = w.extent[0];
  const std::uint64_t reach = std::min<std::uint64_t>(w.reach, count / 2);
  Random random{seed};
  make_list(w, count, [&](std::uint64_t thread, std::uint64_t, std::size_t) {
    return static_cast<std::uint32_t>((thread + count - reach + random.below((2 * reach) + 1)) %
                                      count);
  });
}

}  // namespace texprobe::advise
