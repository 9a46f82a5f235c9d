#include "probes/core/view/contrast.hpp"
#include "probes/reuse/reuse.hpp"

namespace texprobe::reuse {
namespace {

/// How far back a lane can reach, among the warps of `like`, and still hit nine times in ten.
std::string reach_text(const Findings& findings, const Estimate& like) {
  constexpr double mostly = 0.9;
  const Picked shares =
      alike(pick(findings, l1_reuse, without(like.given, distance_key.name)), {distance_key.name});
  const auto first_lost =
      std::ranges::find_if(shares, [](const Estimate* e) { return number_in(e->value) < mostly; });
  const std::string warps = "With " + count_of(key::warps.of(like), "warp") + " on the SM, ";
  if (first_lost == shares.begin())
    return fmt::format("{}only {} of a lane's returns to a line hit once it has read {} others. ",
                       warps, brief(**first_lost), distance_key.of(**first_lost));
  return fmt::format(
      "{}a lane that returns to a line after reading {} others still hits nine times in ten{}. ",
      warps, distance_key.of(**std::prev(first_lost)),
      first_lost == shares.end() ? ""
                                 : fmt::format(", but after {} only {} of the time",
                                               distance_key.of(**first_lost), brief(**first_lost)));
}

std::string reuse_answer(const Findings& findings) {
  const Picked shares = alike(pick(findings, l1_reuse), {key::warps.name, distance_key.name});
  if (shares.empty())
    return plainly(pick(findings, l1_reuse), "The share of a lane's nearby reads that hit");
  return reach_text(findings, *shares.front()) +
         (key::warps.of(*shares.front()) == key::warps.of(*shares.back())
              ? ""
              : reach_text(findings, *shares.back()));
}

}  // namespace

View view() { return {"Locality", reuse_answer}; }

}  // namespace texprobe::reuse
