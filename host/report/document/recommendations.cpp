// Each recommendation is made only where estimates that are `ok` bear it out.

#include <fmt/format.h>

#include <algorithm>

#include "parts.hpp"
#include "phrases.hpp"

namespace texprobe::report {
namespace {

/// A smaller gain is not worth changing a kernel for.
constexpr double worthwhile = 1.2;

std::string loads_or_textures(const Findings& findings) {
  std::string gains;
  bool texture_wins = false;
  for (const std::string level : {"l1", "l2", "dram"}) {
    const Estimate* const gain =
        ok_estimate(findings, "bandwidth.texture_gain",
                    {{"level", level}, {"lanes", 32.0}, {"stride", 1.0}, {"offset", 0.0}});
    if (gain == nullptr) continue;
    gains += fmt::format("{}{:.0f}% from {}", gains.empty() ? "" : ", ",
                         100 * number_of(gain->value), level_text(level));
    texture_wins = texture_wins || number_of(gain->low) > worthwhile;
  }
  if (gains.empty()) return "";
  return std::string{texture_wins ? "Try a texture even for coalesced data"
                                  : "Use plain loads for coalesced data"} +
         ". Of their rate, a linear texture reaches " + gains + ".";
}

std::string arrays_or_pitched(const Findings& findings) {
  const Estimate* const array =
      ok_estimate(findings, "locality.window",
                  {{"path", "array2d"}, {"axis", "y"}, {"level", "l2"}, {"warps", 32.0}});
  if (array == nullptr) return "";
  Labels like = array->given;
  like.front().second = "pitch2d";
  const Estimate* const pitched = ok_estimate(findings, "locality.window", like);
  if (pitched == nullptr || number_of(array->low) < worthwhile * number_of(pitched->high))
    return "";
  return fmt::format(
      "Use an array if warps read across rows. It tolerates {} rows, and pitched memory {}.",
      brief(*array), brief(*pitched));
}

std::string working_set(const Findings& findings) {
  const Estimate* const capacity = ok_estimate(findings, "l1.capacity");
  if (capacity == nullptr) return "";
  const Labels subject{{"path", label(capacity->given, "path")},
                       {"texel_bytes", label(capacity->given, "texel_bytes")}};
  const Estimate* const hit = ok_estimate(findings, "l1.latency", subject);
  const Estimate* const miss = ok_estimate(findings, "l2.latency", subject);
  if (hit == nullptr || miss == nullptr) return "";
  const Estimate* const least = pick(findings, "l1.capacity", subject).back();
  const bool shrinks =
      least->status == Status::ok && least->high < capacity->low &&
      label(least->given, "carveout_bytes") > label(capacity->given, "carveout_bytes");
  return fmt::format(
      "Keep what an SM reuses under {}{}. A miss takes {:.1f} times as long as a hit.",
      brief(*capacity), shrinks ? ", less the shared memory that you add" : "",
      number_of(miss->value) / number_of(hit->value));
}

std::string few_objects(const Findings& findings) {
  const Estimate* const cliff = ok_estimate(findings, "handles.cliff");
  if (cliff == nullptr) return "";
  return fmt::format(
      "Rotate through at most {} texture objects. Beyond them a fetch costs {:.0f} times as much.",
      value_text(cliff->low, ""),
      number_of(label(cliff->details, "after_cycles")) /
          number_of(label(cliff->details, "before_cycles")));
}

std::string tiled_stores(const Findings& findings) {
  const auto rate = [&](const char* order) {
    return ok_estimate(findings, "store.bandwidth",
                       {{"path", "surface"}, {"level", "dram"}, {"order", order}});
  };
  const Estimate* const tile = rate("tile");
  const Estimate* const row = rate("row");
  if (tile == nullptr || row == nullptr || number_of(tile->low) < worthwhile * number_of(row->high))
    return "";
  return fmt::format("Write surfaces in tiles, which is {:.1f} times as fast as in rows.",
                     number_of(tile->value) / number_of(row->value));
}

}  // namespace

Answer recommendations_from(const Findings& findings) {
  Answer answer{"What should a programmer do?", "", {}, {}};
  for (const auto recommend :
       {loads_or_textures, working_set, arrays_or_pitched, few_objects, tiled_stores})
    answer.sentences.push_back(recommend(findings));
  std::erase(answer.sentences, "");
  return answer;
}

}  // namespace texprobe::report
