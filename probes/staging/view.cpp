#include "probes/staging/staging.hpp"

namespace texprobe::staging {
namespace {

std::string staging_answer(const Findings& findings) {
  const Estimate* const shown =
      typical(pick(findings, staging_bandwidth),
              {key::level(Level::l2), key::stride(1), method_key(Method::load)});
  if (shown == nullptr) return "";
  const Level level = key::level.of(*shown);
  const Picked plain =
      pick(findings, staging_bandwidth, {key::level(level), key::stride(key::stride.of(*shown))});
  const Labels like = without(shown->given, key::stride.name);
  const Picked strides = pick_ok(findings, staging_bandwidth, like);
  return range_sentence(plain, "The rate into shared memory from " + level_text(level)) +
         (strides.size() < 2 ? ""
                             : range_sentence(strides, "With the stride, that of the method " +
                                                           given_text(*shown, method_key)));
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
