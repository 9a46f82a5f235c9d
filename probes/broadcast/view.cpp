#include "probes/broadcast/broadcast.hpp"
#include "probes/core/view/contrast.hpp"

namespace texprobe::broadcast {
namespace {

constexpr auto table_cells = "the SM's cycles for each warp-wide read";

/// Where a table is cheapest if a warp reads as many entries as in `like`.
std::string places_text(const Findings& findings, const Estimate& like) {
  const Contest contest{pick_ok(findings, table_cost, without(like.given, key::path.name)),
                        Contest::Better::lower};
  const std::uint32_t entries = key::spread.of(like);
  return fmt::format(
      "If a warp's lanes read {}, its read takes {} through {}{}. ",
      entries == 1 ? "the same entry" : std::to_string(entries) + " different entries",
      stated(contest.best()), contest.winners(key::path),
      contest.has_loser() ? fmt::format(", and {} as long through {}", contest.gap(),
                                        given_text(contest.worst(), key::path))
                          : "");
}

std::string broadcast_answer(const Findings& findings) {
  const Picked costs =
      alike(pick(findings, table_cost), {key::spread.name, key::path.name}, {key::stride(1)});
  if (costs.empty())
    return plainly(pick(findings, table_cost), "The time of a warp's read of a table");
  return places_text(findings, *costs.front()) +
         (key::spread.of(*costs.front()) == key::spread.of(*costs.back())
              ? ""
              : places_text(findings, *costs.back()));
}

}  // namespace

View view() {
  return {.section = "Fetch rates and tables",
          .answer = broadcast_answer,
          .pivots = {{table_cost, table_cells, key::spread.name, {key::stride(1)}},
                     {table_cost, table_cells, key::stride.name}},
          .note =
              "A table's spread is how many entries a warp reads at once. Repeat with texprobe "
              "probe broadcast."};
}

}  // namespace texprobe::broadcast
