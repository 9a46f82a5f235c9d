#include "probes/rate/rate.hpp"

namespace texprobe::rate {
namespace {

constexpr auto rate_cells = "lanes' fetches for each cycle and SM";

std::string rate_answer(const Findings& findings) {
  return sentence(pick(findings, fetch_rate), "The rate of fetches",
                  "The lanes of one SM together make {}") +
         sentence(pick_ok(findings, fetch_padding_gain, {key::filter(Filter::point)}), "",
                  "One float4 is {} as fast as three floats");
}

}  // namespace

View view() {
  return {
      .section = "Fetch rates and tables",
      .answer = rate_answer,
      .pivots = {{fetch_rate, rate_cells, key::filter.name, {}, key::format.name},
                 {fetch_rate, rate_cells, key::texel_bytes.name},
                 {fetch_padding_gain, "one float4 over three floats, in speed", key::filter.name}},
      .note =
          "Under call, lod0 is tex2DLod with a level of 0; 3 reads are three floats side by "
          "side. Repeat with texprobe probe rate."};
}

}  // namespace texprobe::rate
