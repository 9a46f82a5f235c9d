#include "probes/broadcast/broadcast.hpp"

namespace texprobe::broadcast {
namespace {

constexpr auto table_cells = "the SM's cycles for each warp-wide read";

std::string broadcast_answer(const Findings& findings) {
  return range_sentence(pick(findings, table_cost), "The SM's cost for a warp's read of a table");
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
