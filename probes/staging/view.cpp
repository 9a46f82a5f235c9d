#include "probes/core/view/contrast.hpp"
#include "probes/staging/staging.hpp"

namespace texprobe::staging {
namespace {

std::string staging_answer(const Findings& findings) {
  const Picked all = pick(findings, staging_bandwidth);
  const Labels usual{key::level(Level::l2), key::stride(1), method_key(Method::load)};
  const Picked ways = alike(all, {method_key.name, key::path.name, key::texel_bytes.name}, usual);
  if (ways.empty()) return plainly(all, "The rate into shared memory");
  const Contest methods{ways, Contest::Better::higher};
  const Contest strides{alike(all, {key::stride.name}, usual), Contest::Better::higher};
  std::string answer =
      fmt::format("A tile gets from {} into shared memory at {} with the method {}. ",
                  level_text(key::level.of(methods.best())), stated(methods.best()),
                  methods.winners(method_key));
  if (methods.has_loser())
    answer += fmt::format("The slowest way is {} with {} at a time, at {}. ",
                          given_text(methods.worst(), method_key),
                          given_text(methods.worst(), key::texel_bytes), stated(methods.worst()));
  if (strides.has_loser())
    answer += fmt::format("Writing it with a stride of {} is {} as slow as with one of {}. ",
                          given_text(strides.worst(), key::stride), strides.gap(),
                          strides.winners(key::stride));
  return answer;
}

Chart staging_chart(const Results& results) {
  Chart chart{"staging", {"method", "variant", "gb_per_s", "low", "high"}};
  for (const Estimate* const rate : pick_ok(results.findings, staging_bandwidth)) {
    const std::string from = "from " + level_text(key::level.of(*rate));
    const std::string method = given_text(*rate, method_key);
    const std::string width = given_text(*rate, key::texel_bytes);
    if (key::stride.of(*rate) == 1)
      add_interval(chart.panel(from + ", by width", rate->given), method, width, *rate);
    Labels like = rate->given;
    like.pop_back();
    if (pick(results.findings, rate->name, like).size() > 1 || key::stride.of(*rate) != 1)
      add_interval(chart.panel(fmt::format("{}, {} wide, by stride", from, width), rate->given),
                   method, "stride " + given_text(*rate, key::stride), *rate);
  }
  return chart;
}

}  // namespace

View view() {
  return {.section = "Into shared memory",
          .answer = staging_answer,
          .charts = {staging_chart},
          .pivots = {{staging_bandwidth, "GB/s", key::stride.name}}};
}

}  // namespace texprobe::staging
