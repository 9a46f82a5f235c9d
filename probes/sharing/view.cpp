#include "probes/core/view/contrast.hpp"
#include "probes/sharing/sharing.hpp"

namespace texprobe::sharing {
namespace {

std::string sharing_answer(const Findings& findings) {
  // Strays and a rival's last lines move a share by far less than this.
  constexpr double next_to_none = 0.1;
  Picked pairs = pick(findings, l1_evicted);
  const auto is_own = [](const Estimate* e) { return key::path.of(*e) == rival_key.of(*e); };
  if (!std::ranges::all_of(pairs, is_own)) std::erase_if(pairs, is_own);
  const auto unknown =
      std::ranges::find_if(pairs, [](const Estimate* e) { return e->status != Status::ok; });
  if (pairs.empty()) return "";
  if (unknown != pairs.end())
    return plainly({*unknown}, "The share of a path's lines that another path's reads evict");
  std::vector<std::string> paths;
  for (const Estimate* const e : pairs)
    for (const Path path : {key::path.of(*e), rival_key.of(*e)}) find_or_add(paths, name_of(path));
  const Contest evicted{pairs, Contest::Better::lower};
  if (paths.size() > 1 && number_in(evicted.best().low) > 1 - next_to_none)
    return "Reads through " + joined_with_and(paths) +
           " share one L1: each evicts the lines of the others. ";
  if (paths.size() > 1 && number_in(evicted.worst().high) < next_to_none)
    return "Reads through " + joined_with_and(paths) +
           " leave each other's lines alone, as if each had its own cache. ";
  const auto pair_text = [](const Estimate& e) {
    return fmt::format("Reads through {} evict {} of the lines of {}. ", given_text(e, rival_key),
                       brief(e), given_text(e, key::path));
  };
  return pair_text(evicted.worst()) + (evicted.has_loser() ? pair_text(evicted.best()) : "");
}

}  // namespace

View view() { return {"Hierarchy", sharing_answer}; }

}  // namespace texprobe::sharing
