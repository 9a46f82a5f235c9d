#include "probes/bandwidth/bandwidth.hpp"

namespace texprobe::bandwidth {
namespace {

/// The conditions of a stream in which every lane reads the next texel.
Labels dense_stream(Labels more = {}) {
  append(more, {lanes_key(warp_lanes), key::stride(1), key::offset(0)});
  return more;
}

std::string bandwidth_answer(const Findings& findings) {
  for (const auto& [verb, rate] : {std::pair{"reads", bandwidth_read},
                                   {"writes", bandwidth_write},
                                   {"copies", bandwidth_copy},
                                   {"reads both ways at", bandwidth_mixed}}) {
    const Picked dense = pick(findings, rate, dense_stream());
    const std::string text =
        sentence(dense.empty() ? pick(findings, rate) : dense, "The bandwidth",
                 fmt::format("The GPU {} {{}}", verb), {key::level(Level::dram)});
    if (text.empty()) continue;
    return text + sentence(pick_ok(findings, bandwidth_texture_gain, dense_stream()), "",
                           "tex1Dfetch is {} as fast as a plain load", {key::level(Level::dram)});
  }
  return "";
}

Sheet bandwidth_summary(const Findings& findings) {
  Table table{{"path"}};
  for (const Path path : all_of<Path>()) {
    std::vector<std::pair<std::string_view, Labels>> wanted;
    for (const Level level : all_of<Level>()) {
      for (const std::uint32_t bytes : {4U, 16U}) {
        find_or_add(table.front(), fmt::format("{}, {} B", level_text(level), bytes));
        wanted.emplace_back(bandwidth_read, dense_stream({key::path(path), key::texel_bytes(bytes),
                                                          key::level(level)}));
      }
    }
    add_summary_row(table, {name_of(path)}, findings, wanted);
  }
  return {"", "Read bandwidth of the whole GPU, in GB/s, by level and texel size", table};
}

Chart bandwidth_chart(const Results& results) {
  Chart chart{"bandwidth", {"path", "texel_size", "gb_per_s", "low", "high"}};
  for (const auto& [transfer, name] :
       {std::pair{"read", bandwidth_read}, {"write", bandwidth_write}, {"copy", bandwidth_copy}}) {
    for (const Estimate* const rate : pick_ok(results.findings, name, dense_stream())) {
      Labels given = subject_in(*rate);
      append(given, {{"transfer", transfer}, key::level(key::level.of(*rate))});
      add_interval(chart.panel(transfer + (", " + level_text(key::level.of(*rate))), given),
                   given_text(*rate, key::path), given_text(*rate, key::texel_bytes), *rate);
    }
  }
  return chart;
}

/// Dense streams come first, and then each way of departing from one.
std::vector<Pivot> bandwidth_pivots() {
  std::vector<Pivot> pivots;
  for (const auto& [rate, cells] :
       {std::pair{bandwidth_read, "GB/s"},
        {bandwidth_write, "GB/s"},
        {bandwidth_copy, "GB/s read and written"},
        {bandwidth_mixed, "GB/s, half by tex1d and half by global loads"},
        {bandwidth_texture_gain, "tex1d over global"},
        {bandwidth_mixed_gain, "mixed over the better one alone"}}) {
    append(pivots, {{rate, cells, key::texel_bytes.name, dense_stream()},
                    {rate, cells, lanes_key.name, {key::stride(1), key::offset(0)}},
                    {rate, cells, key::stride.name, {key::offset(0)}},
                    {rate, cells, key::offset.name}});
  }
  return pivots;
}

Highlight bandwidth_highlight(const Findings& findings) {
  const Picked streams = pick_ok(findings, bandwidth_read, {key::level(Level::dram)});
  if (streams.empty()) return {};
  const Estimate& fastest = *std::ranges::max(streams, {}, &Estimate::value);
  const std::uint32_t nominal = findings.source.peak_dram_gb_s;
  return {value_with_unit(fastest) + " from DRAM",
          {"The fastest read from DRAM runs at " + stated_with_interval(fastest) +
           (nominal == 0 ? "" : fmt::format("; the nominal peak is {} GB/s", nominal)) + "."}};
}

std::string loads_or_textures(const Findings& findings) {
  std::string gains;
  bool texture_wins = false;
  for (const Level level : all_of<Level>()) {
    const Estimate* const gain =
        ok_estimate(findings, bandwidth_texture_gain, dense_stream({key::level(level)}));
    if (gain == nullptr) continue;
    gains +=
        fmt::format("{}{:.0f}%{} from {}", gains.empty() ? "" : ", ", 100 * number_in(gain->value),
                    gains.empty() ? " of the rate of plain loads" : "", level_text(level));
    texture_wins = texture_wins || is_worthwhile(*gain);
  }
  if (gains.empty()) return "";
  return std::string{texture_wins ? "Try a texture even for coalesced data"
                                  : "Use plain loads for coalesced data"} +
         ". tex1Dfetch reaches " + gains + ".";
}

}  // namespace

View view() {
  return {.section = "Bandwidth",
          .answer = bandwidth_answer,
          .charts = {bandwidth_chart},
          .pivots = bandwidth_pivots(),
          .summary = bandwidth_summary,
          .highlight = bandwidth_highlight,
          .recommendation = loads_or_textures};
}

}  // namespace texprobe::bandwidth
