// The rule for a warp's cost: what it says, and that the probe finds a hidden one.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/devices/model/simulated_device.hpp"
#include "model_runs.hpp"
#include "probes/warp/warp.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::warp {
namespace {

using namespace texprobe::testing;

Placing lanes_at(const std::function<Coord(std::uint32_t)>& texel_of_lane) {
  Placing placing{};
  for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) placing[lane].texel = texel_of_lane(lane);
  return placing;
}

/// Lines of 8 texels in 2 banks, and words of 1 texel in 4.
const Banks two_tag_banks{BankKind::tags, 4, {8, 1, 1}, {{8, 0, 0}}};
const Banks four_data_banks{BankKind::data, 4, {1, 1, 1}, {{1, 0, 0}, {2, 0, 0}}};

double cost_of_quads(const WarpRule& rule, const std::array<std::uint32_t, 4>& x) {
  return hit_cost(rule, lanes_at([&](std::uint32_t lane) { return Coord{x[lane % 4], 0, 0}; }));
}

TEST(a_group, takes_a_cycle_for_each_unit_of_its_busiest_bank_and_shares_equal_ones) {
  const WarpRule rule{.stages = {two_tag_banks}};
  EXPECT_EQ(cost_of_quads(rule, {0, 7, 8, 15}), 8);
  EXPECT_EQ(cost_of_quads(rule, {0, 16, 17, 8}), 16);
  EXPECT_EQ(cost_of_quads(rule, {0, 16, 32, 48}), 32);
  EXPECT_EQ(cost_of_quads({.floor = 20, .stages = {two_tag_banks}}, {0, 16, 17, 8}), 20);
}

TEST(nested_stages, cut_each_others_passes_in_the_order_of_the_lanes) {
  WarpRule rule{.stages = {two_tag_banks, four_data_banks}};
  // The first pass has lines 0 and 1, whose words 0 and 8 share a bank. The second has 17 and 26.
  EXPECT_EQ(cost_of_quads(rule, {0, 8, 17, 26}), 8 * 3);
  // Word 8 comes with word 0 only if lane 1 goes before lane 2.
  EXPECT_EQ(cost_of_quads(rule, {0, 8, 25, 19}), 8 * 3);
  rule.order = QuadOrder::columns;
  EXPECT_EQ(cost_of_quads(rule, {0, 8, 25, 19}), 8 * 2);
  rule.overlapped = true;
  EXPECT_EQ(cost_of_quads(rule, {0, 8, 17, 26}), 8 * 2);
}

TEST(a_filter, reads_the_next_texel_only_where_it_has_weight) {
  WarpRule rule{.stages = {{BankKind::tags, warp_lanes, {8, 1, 1}}}, .filtered_axes = 2};
  Placing placing = lanes_at([](std::uint32_t /*lane*/) { return Coord{7, 0, 0}; });
  EXPECT_EQ(hit_cost(rule, placing), 1);
  placing[3].beyond = {1, 0, 0};
  EXPECT_EQ(hit_cost(rule, placing), 2);
  rule.reads_weightless = true;
  EXPECT_EQ(hit_cost(rule, placing), 4);
}

TEST(a_miss, costs_its_lines_or_its_sectors_or_a_second_turn_in_its_tag_bank) {
  const WarpRule rule{.stages = {two_tag_banks}};
  // 32 lines of one bank, with one sector each.
  const Demand demand = demand_of(
      rule, {2, 1, 1}, lanes_at([](std::uint32_t lane) { return Coord{16 * lane, 0, 0}; }));
  EXPECT_EQ(miss_cost({}, demand), 32);
  EXPECT_EQ(miss_cost({.line_cycles = 1.5}, demand), 48);
  EXPECT_EQ(miss_cost({.sector_cycles = 3}, demand), 96);
  EXPECT_EQ(miss_cost({.second_turn = true}, demand), 64);
}

TEST(lane_orders, include_morton_order_and_keep_every_read) {
  const Placing tile = lanes_at([](std::uint32_t lane) { return Coord{lane % 8, lane / 8, 0}; });
  const std::vector<LaneOrder> orders = other_lane_orders();
  for (const LaneOrder& order : orders)
    EXPECT_TRUE(std::ranges::is_permutation(reordered(tile, order), tile));
  const auto morton = std::ranges::find(
      orders, std::optional{8U}, [](const LaneOrder& o) { return morton_width(o.bit_order); });
  ASSERT_NE(morton, orders.end());
  const auto sources = sources_of(morton->bit_order);
  EXPECT_THAT(std::span{sources}.first(9), ::testing::ElementsAre(0, 1, 8, 9, 2, 3, 10, 11, 16));
  EXPECT_EQ(formula_of(morton->bit_order),
            "(lane & 2) << 2 | (lane & 8) << 1 | (lane & 1) | (lane & 4) >> 1 | (lane & 16) >> 2");
  EXPECT_EQ(reordered(tile, {0, Sorting::morton}), reordered(tile, *morton));
}

struct HiddenRule {
  std::string parameters;
  Way way;
};

HiddenRule draw_rule(Random& random) {
  const auto power = [&](std::uint32_t least, std::uint64_t choices) {
    return least << random.below(choices);
  };
  const std::uint32_t group = power(2, 5);
  const std::uint32_t line = power(64, 3);
  const std::uint32_t word = power(4, 2);
  const std::uint32_t data_banks =
      random.below(4) == 0 ? 0 : std::min(most_banks / 2, line / word >> random.below(2));
  const Path path = all_of<Path>()[random.below(all_of<Path>().size())];
  const bool filtered = is_image_texture(path) && random.below(3) == 0;
  return {
      fmt::format("line={},group={},tag_banks={},floor={},rule={},noise={}{}", line, group,
                  power(1, 4), random.below(5) == 0 ? 1 + random.below(12) : 1,
                  1 + random.below(1'000'000), random.below(9),
                  data_banks == 0 ? "" : fmt::format(",data_banks={},word={}", data_banks, word)),
      {{path, power(1, 5)}, filtered ? Filter::linear : Filter::point}};
}

/// The share of further placings whose cost `found` has wrong.
double share_wrong(const FoundRule& found, const WarpRule& hidden) {
  const std::vector<Placing> placings =
      placings_of({.first = 50'000, .count = 100}, {found.extent, hidden.filtered_axes, 7});
  return static_cast<double>(std::ranges::count_if(placings,
                                                   [&](const Placing& p) {
                                                     return std::abs(hit_cost(found.hits->rule, p) -
                                                                     hit_cost(hidden, p)) > 0.5;
                                                   })) /
         static_cast<double>(placings.size());
}

TEST(random_rules, are_found_or_left_undetermined_and_never_wrong) {
  constexpr int draws = 500;
  Random random{25};
  int answered = 0;
  for (int draw = 0; draw < draws; ++draw) {
    const auto [parameters, way] = draw_rule(random);
    SCOPED_TRACE(fmt::format(
        "probe warp --path {} --texel-bytes {} --filter {} --level l1 --device model:{}",
        name_of(way.subject.path), way.subject.texel_bytes, name_of(way.filter), parameters));
    const auto device = open_model(parse_model(parameters));
    Recording recording;
    FoundRule found;
    run_campaign(*device, recording, [&, way = way](Campaign& campaign) {
      found = measure_rules(campaign, {way}, Level::l1).at(way);
    });
    if (!found.holds()) continue;
    ++answered;
    const WarpRule hidden = model::warp_hardware_of(parse_model(parameters), way).rule;
    const WarpRule& rule = found.hits->rule;
    EXPECT_EQ(share_wrong(found, hidden), 0);
    if (!rule.stages.empty()) {
      EXPECT_EQ(rule.group(), hidden.group());
    }
    for (const Banks& banks : rule.stages) {
      const Banks* const truth = hidden.banks(banks.kind);
      ASSERT_NE(truth, nullptr) << name_of(banks.kind);
      EXPECT_EQ(std::tie(banks.unit, banks.lanes), std::tie(truth->unit, truth->lanes))
          << name_of(banks.kind);
      EXPECT_EQ(banks.count(), truth->count()) << name_of(banks.kind);
    }
  }
  fmt::print("{} of {} rules were found\n", answered, draws);
  EXPECT_GT(answered, draws * 3 / 4);
}

TEST(a_rule, is_withheld_if_noise_or_another_process_hides_it) {
  EXPECT_EQ(estimate_of(record("group=4,tag_banks=4,noise=200", "warp"), warp_group).status,
            Status::undetermined);
  EXPECT_EQ(estimate_of(record("group=4,tag_banks=4,interrupts=1", "warp"), warp_group).status,
            Status::disturbed);
  EXPECT_EQ(
      ok_number(estimate_of(record("group=4,tag_banks=4,interrupts=0.1", "warp"), warp_group)), 4);
}

TEST(a_cost, is_withheld_unless_the_level_that_it_names_serves_it) {
  using ::testing::HasSubstr;
  EXPECT_THAT(estimate_of(record("gpu=gtx1080", "warp", on({Path::global})), warp_group).reason,
              HasSubstr("bypasses l1"));
  EXPECT_THAT(estimate_of(record("capacity=128KiB,l2=1MiB", "warp"), warp_l2_error).reason,
              HasSubstr("L1 may serve 25%"));
  EXPECT_EQ(estimate_of(record("capacity=16KiB,l2=1MiB", "warp"), warp_l2_error).status,
            Status::ok);
}

TEST(the_models_misses, cost_half_a_cycle_for_each_sector) {
  const Estimate error = estimate_of(record("group=8,tag_banks=4", "warp"), warp_l2_error);
  EXPECT_LT(ok_number(error), 0.02);
  EXPECT_NEAR(number_in(label(error.details, "sector_cycles")), 0.5, 0.02);
}

TEST(the_window, is_as_many_bytes_wide_with_narrow_texels) {
  // A contiguous warp of them needs one line, and so does any up to a line's width.
  const Findings findings = analyze(record(
      "hit=8,noise=0", "spread", on({Path::tex1d}, {1, 2, 4}).with(setting::level, {Level::l1})));
  for (const std::uint32_t bytes : {1, 2, 4}) {
    EXPECT_NEAR(
        ok_number(estimate_of(findings, "locality.window", {key::texel_bytes(bytes)})) * bytes, 128,
        4)
        << bytes;
  }
}

}  // namespace
}  // namespace texprobe::warp
