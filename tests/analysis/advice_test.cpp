// The ranking of `advise`, on a GPU whose times and errors the tests dictate.

#include <gmock/gmock.h>

#include "altered_device.hpp"
#include "host/devices/model/model_device.hpp"
#include "model_runs.hpp"
#include "probes/advise/search.hpp"
#include "probes/advise/usual_patterns.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::testing {
namespace {

using namespace advise;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// What one variant's pass takes, and its errors on noise and on a smooth image.
struct Pass {
  double us = 100;
  double error = 0;
  double smooth_error = 0;
  std::uint64_t samples = 1'000'000;
  double rounding_error = 1e-7;
};

constexpr double upload_us = 950;

using Dictate = std::function<Pass(Path, const Variant&)>;

Recording searched(const Search& search, const Dictate& dictate) {
  AlteredDevice gpu{open_model({}), [&](const Experiment& e, Measurement& m) {
                      if (!e.is<Upload>() && !e.is<Variant>()) return;
                      const Pass outcome =
                          e.is<Upload>() ? Pass{upload_us} : dictate(e->path, e.as<Variant>());
                      m = {};
                      m.launch_ns.assign(3, static_cast<std::uint32_t>(1000 * outcome.us));
                      m.passes = 1;
                      m.clock_mhz = 1000;
                      m.operations = outcome.samples;
                      m.readings = {{reading::error.name, outcome.error},
                                    {reading::smooth_error.name, outcome.smooth_error},
                                    {reading::rounding_error.name, outcome.rounding_error},
                                    {reading::smooth_rounding_error.name, outcome.rounding_error}};
                    }};
  Recording recording;
  recording.source = gpu.source();
  Campaign campaign{gpu, recording};
  advise::measure(campaign, search, {});
  return recording;
}

Search of_a_source(const std::vector<std::string>& macros = {""}) {
  Search search;
  search.common.kind = Pattern::user_kernel;
  search.common.extent = {512, 512, 1};
  search.common.filter = Filter::manual;
  search.blocks = {{32, 8, 1}};
  search.aspects = {};
  for (const std::string& defines : macros) search.macro_sets.push_back({defines, {64, 64, 1}});
  return search;
}

std::string winner_in(const Recording& recording, double max_error = 0) {
  return value_text(estimate_of(analyze(recording, {.max_error = max_error}), "advise.best").value);
}

std::string why_in(const Recording& recording) {
  return value_text(label(estimate_of(recording, "advise.best").details, "why"));
}

/// As a Laplacian does: small errors on noise, and large ones on a smooth image.
Pass like_a_laplacian(Path path, const Variant& w) {
  const double us = path == Path::array2d ? 100 : 120;
  if (w.format == Format::f16) return {w.filter == Filter::linear ? us / 4 : us, 0.009, 2.7};
  if (w.filter == Filter::linear) return {us / 2, 0.004, 0.0612};
  return {path == Path::ldg ? 90 : us};
}

TEST(advice, is_the_exact_winner_and_then_what_an_error_would_gain) {
  const Recording recording = searched(of_a_source(), like_a_laplacian);
  EXPECT_EQ(winner_in(recording), "ldg (manual), f32, blocks of 32x8");
  EXPECT_THAT(why_in(recording),
              AllOf(HasSubstr("array2d (linear), f32, blocks of 32x8 is 1.8 times as fast as the "
                              "winner, with results off by up to 6.2% (--max-error 0.062)"),
                    HasSubstr("3.6 times as fast as the winner, with results off by up to 270%")));
}

TEST(advice, admits_a_variant_by_the_worse_of_its_two_errors) {
  const Recording recording = searched(of_a_source(), like_a_laplacian);
  EXPECT_THAT(winner_in(recording, 0.01), StartsWith("ldg (manual), f32"));
  EXPECT_THAT(winner_in(recording, 0.062), StartsWith("array2d (linear), f32"));
  EXPECT_THAT(winner_in(recording, 3), StartsWith("array2d (linear), f16"));
}

TEST(advice, takes_the_error_that_its_recording_was_made_with) {
  Recording recording = searched(of_a_source(), like_a_laplacian);
  recording.options.max_error = 0.1;
  const Recording stored = formats::recording_from_json(formats::recording_to_json(recording));
  EXPECT_THAT(value_text(estimate_of(analyze(stored), "advise.best").value),
              StartsWith("array2d (linear), f32"));
}

TEST(advice, accepts_no_error_for_a_tie) {
  const Recording recording = searched(of_a_source(), [](Path path, const Variant& w) -> Pass {
    const double us = path == Path::ldg ? 100 : 200;
    return has_full_precision(w) ? Pass{us} : Pass{0.98 * us, 0.001};
  });
  EXPECT_THAT(winner_in(recording, 1), StartsWith("ldg (manual), f32"));
}

TEST(advice, lets_the_filter_win_where_it_is_exact_but_never_a_narrower_format) {
  const Recording recording = searched(of_a_source(), [](Path path, const Variant& w) {
    return Pass{like_a_laplacian(path, w).us};
  });
  EXPECT_THAT(winner_in(recording), StartsWith("array2d (linear), f32"));
}

TEST(advice, holds_macros_to_the_one_that_does_the_most_work) {
  for (const std::uint64_t fewer : {500'000U, 1'000'000U}) {
    const Recording recording =
        searched(of_a_source({"N=1", "N=2", "N=3"}), [&](Path, const Variant& w) -> Pass {
          const bool skips = w.defines == "N=1";
          const double error = skips == (w.baseline_defines == "N=1") ? 0 : 0.3;
          const double own_us = w.defines == "N=3" ? 80 : 100;
          return {skips ? 50 : own_us, has_full_precision(w) ? error + 2e-7 : 0.4, 0,
                  skips ? fewer : 1'000'000};
        });
    EXPECT_THAT(winner_in(recording), ::testing::EndsWith("N=3"));
    EXPECT_THAT(winner_in(recording, 1), ::testing::EndsWith("N=3"));
    EXPECT_THAT(why_in(recording),
                HasSubstr("N=1 cannot win, since the results differ from those of N=2"));
  }
}

TEST(advice, keeps_two_searches_of_one_source_that_have_other_macros) {
  Recording recording = searched(of_a_source({"N=1", "N=2"}), like_a_laplacian);
  append(recording.runs, searched(of_a_source({"M=1"}), like_a_laplacian).runs);
  EXPECT_EQ(std::ranges::count(analyze(recording).estimates, "advise.best", &Estimate::name), 2);
}

TEST(advice, on_a_measured_laplacian_is_exact_unless_an_error_is_admitted) {
  const Recording recording = formats::load_recording(TEXPROBE_FIXTURES "/h200-laplacian.json");
  EXPECT_THAT(winner_in(recording, 0.01), StartsWith("global (manual), f32"));
  EXPECT_THAT(why_in(recording), HasSubstr("off by up to 220%"));
}

TEST(advice, does_not_let_fewer_channels_win_by_reading_less) {
  Search search = of_a_source();
  search.formats = {Format::f32, Format::f32x4};
  const Recording recording = searched(search, [](Path, const Variant& w) {
    return Pass{25.0 * channels_of(w.format), has_full_precision(w) ? 0 : 0.01};
  });
  EXPECT_THAT(winner_in(recording), HasSubstr("f32x4"));
}

TEST(advice, says_why_results_that_rounding_decides_cannot_be_compared) {
  const Recording recording = searched(of_a_source(), [](Path, const Variant& w) {
    return Pass{has_full_precision(w) ? 100.0 : 50.0, 0.9, 0.9, 1000, 0.9};
  });
  EXPECT_THAT(winner_in(recording), HasSubstr("(manual), f32"));
  EXPECT_THAT(why_in(recording), AllOf(HasSubstr("results cannot be compared"),
                                       HasSubstr("the last bit of a sample")));
}

TEST(advice, tries_other_blocks_for_exact_variants_however_fast_the_others_are) {
  Search search = of_a_source();
  search.blocks.push_back({8, 16, 1});
  const Recording recording = searched(search, [](Path path, const Variant& w) {
    Pass outcome = like_a_laplacian(path, w);
    if (path == Path::pitch2d && w.block[0] == 8) outcome.us /= 2;
    return outcome;
  });
  EXPECT_EQ(winner_in(recording), "pitch2d (manual), f32, blocks of 8x16");
}

TEST(advice, asks_for_data_only_if_noise_would_change_the_winner) {
  Recording recording = searched(of_a_source(), like_a_laplacian);
  const auto on_noise = [&](double global_us) {
    for (texprobe::Run& run : recording.runs)
      run.measurement.readings[reading::noise_pass_us.name] =
          run.experiment->path == Path::global ? global_us : 50;
    return why_in(recording);
  };
  EXPECT_THAT(on_noise(48), ::testing::Not(HasSubstr("--data")));
  EXPECT_THAT(on_noise(25), AllOf(HasSubstr("on noise, global (manual), f32, blocks of 32x8 is 2 "
                                            "times as fast as the winner"),
                                  HasSubstr("--data FILE.npy")));
  EXPECT_THAT(winner_in(recording), StartsWith("ldg"));
}

TEST(advice, takes_the_error_on_the_users_data_but_calls_a_filter_exact_only_if_noise_agrees) {
  Search search = of_a_source();
  search.common.data_digest = 7;
  search.formats = {Format::f32};
  const Recording recording = searched(search, [](Path, const Variant& w) {
    return w.filter == Filter::linear ? Pass{50, 0.3, 0} : Pass{100};
  });
  EXPECT_THAT(winner_in(recording), HasSubstr("(manual)"));
  EXPECT_THAT(winner_in(recording, 0.001), HasSubstr("(linear)"));
}

/// With every stage, and the usual blocks.
Search in_stages() {
  Search search = of_a_source();
  search.formats = {Format::f32};
  search.blocks = {};
  search.aspects = all_of<Aspect>();
  return search;
}

/// Every filter in hardware has an error.
Dictate with_times(const std::function<double(const Variant&)>& us) {
  return [us](Path, const Variant& w) { return Pass{us(w), has_full_precision(w) ? 0 : 0.01}; };
}

TEST(stages, find_a_lod0_that_wins_only_with_a_tall_block) {
  const Recording recording =
      searched(in_stages(), with_times([](const Variant& w) {
                 if (w.call == Call::lod0 && w.path == Path::array2d && w.filter == Filter::manual)
                   return w.block == Coord{4, 32, 1} ? 138 : 500;
                 return is_plain_load(w.path) ? 168 : 600;
               }));
  EXPECT_EQ(winner_in(recording), "array2d (manual), lod0, f32, blocks of 4x32");
  EXPECT_THAT(value_text(label(estimate_of(recording, "advise.best").details, "tried")),
              HasSubstr("9 combinations of path, filter and format, and then the promising ones "
                        "with lod0, 4 other blocks, padded rows and 3 other orders of threads."));
}

TEST(stages, find_a_padding_that_helps_only_a_block_that_had_lost_and_then_its_best_order) {
  const Recording recording = searched(in_stages(), with_times([](const Variant& w) {
                                         if (w.path != Path::ldg) return 150;
                                         // 512 floats are 64 sectors, and 8 more make that odd.
                                         if (w.padding == 8 && w.block == Coord{8, 16, 1})
                                           return w.order == ThreadOrder::morton ? 80 : 100;
                                         return w.block == Coord{32, 8, 1} ? 140 : 200;
                                       }));
  EXPECT_EQ(winner_in(recording),
            "ldg (manual), f32, rows padded by 8 texels, blocks of 8x16 in Morton order");
}

TEST(stages, find_an_order_that_halves_the_time_of_a_family_that_was_far_behind) {
  const Recording recording = searched(in_stages(), with_times([](const Variant& w) {
                                         if (w.call == Call::lod0 && w.path == Path::array2d)
                                           return w.order == ThreadOrder::columns ? 30 : 61;
                                         return is_plain_load(w.path) ? 35 : 120;
                                       }));
  EXPECT_THAT(winner_in(recording), AllOf(HasSubstr("lod0"), HasSubstr("in column order")));
}

TEST(stages, let_a_gather_win_as_an_exact_variant) {
  const Recording recording =
      searched(in_stages(),
               with_times([](const Variant& w) { return w.filter == Filter::gather ? 50 : 100; }));
  EXPECT_EQ(winner_in(recording), "array2d (gather), f32, blocks of 32x8");
}

TEST(stages, ask_for_no_padding_or_order_that_gains_under_a_hundredth) {
  const Recording recording =
      searched(in_stages(), with_times([](const Variant& w) {
                 if (w.path != Path::global) return 200.0;
                 return w.padding > 0 || w.order != ThreadOrder::rows ? 99.5 : 100;
               }));
  EXPECT_EQ(winner_in(recording), "global (manual), f32, blocks of 32x8");
}

TEST(stages, try_fewer_variants_of_a_slow_kernel) {
  const auto runs_with = [](double us) {
    return searched(in_stages(), with_times([us](const Variant& w) {
                      return us * (1 + (0.001 * static_cast<int>(w.path)));
                    }))
        .runs.size();
  };
  EXPECT_LT(runs_with(100'000), runs_with(100));
}

TEST(stages, put_only_a_small_image_into_shared_and_constant_memory) {
  Search search = of_a_source();
  const auto fast_tables =
      with_times([](const Variant& w) { return w.path == Path::shared ? 20 : 100; });
  EXPECT_THAT(winner_in(searched(search, fast_tables)), ::testing::Not(StartsWith("shared")));
  search.common.extent = {64, 64, 1};
  EXPECT_THAT(winner_in(searched(search, fast_tables)), StartsWith("shared (manual), f32"));
}

TEST(advice, names_no_winner_of_a_search_that_stopped_early) {
  Recording recording = searched(of_a_source(), like_a_laplacian);
  recording.unfinished.emplace().settled_runs = 2;
  EXPECT_EQ(estimate_of(recording, "advise.best").status, Status::undetermined);
}

Findings advice_on_pattern(Pattern kernel, const Dictate& dictate, double max_error = 0) {
  Search search{usual_pattern(kernel)};
  search.formats = {Format::f32};
  search.blocks = {{32, 8, 1}};
  search.aspects = {};
  return analyze(searched(search, dictate), {.max_error = max_error});
}

TEST(advice, calls_a_tie_a_tie) {
  const Findings findings = advice_on_pattern(Pattern::stencil3d, [](Path path, const Variant&) {
    if (is_array(path)) return Pass{200};
    if (path == Path::tex1d) return Pass{110};
    return Pass{path == Path::ldg ? 100.0 : 102.0};
  });
  EXPECT_EQ(estimate_of(findings, "advise.best").value, Value{"ldg, global"});
  EXPECT_EQ(label(estimate_of(findings, "advise.throughput", {{"path", "tex1d"}}).details, "rank"),
            Value{3.0});
}

TEST(advice, names_no_winner_where_the_launches_decide) {
  const Findings findings = advice_on_pattern(Pattern::stencil2d, [](Path path, const Variant&) {
    return Pass{path == Path::ldg ? 2.5 : 3.0};
  });
  EXPECT_THAT(estimate_of(findings, "advise.best").reason, HasSubstr("a pass takes under 10 us"));
}

TEST(advice, says_when_an_arrays_copy_is_repaid_and_why_it_wins) {
  const auto dictate = [](Path path, const Variant& w) {
    if (w.filter == Filter::linear) return Pass{path == Path::array2d ? 100.0 : 200.0, 0.001};
    return Pass{path == Path::array2d ? 900.0 : 400.0};
  };
  const Findings findings = advice_on_pattern(Pattern::rotate, dictate, 0.01);
  const auto repaid = [&](const char* path, const char* filter) {
    return estimate_of(findings, "advise.repay", {{"path", path}, {"filter", filter}});
  };
  EXPECT_EQ(ok_number(repaid("array2d", "linear")), 10);
  EXPECT_EQ(repaid("array2d", "manual").value, Value{"never"});
  EXPECT_EQ(repaid("surface", "manual").status, Status::undetermined);
  EXPECT_THAT(
      value_text(label(estimate_of(findings, "advise.best").details, "locality")),
      AllOf(HasSubstr("array2d (linear) is 4 times as fast as global (manual)"),
            HasSubstr("1 fetch against 4"), HasSubstr("outside the locality windows of both")));
}

}  // namespace
}  // namespace texprobe::testing
