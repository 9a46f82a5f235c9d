#include "host/teaching/page/requests.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "host/teaching/labs/handouts.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "program_runs.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::page {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

json ask(const json& request) { return json::parse(reply_to(request.dump())); }

TEST(the_page, prints_what_the_terminal_does_for_every_command_of_the_handouts) {
  int compared = 0;
  for (const lab::Lab& lab : lab::all_labs()) {
    const std::string script =
        boost::algorithm::replace_all_copy(lab::commands_of(lab.handout), "\\\n", "");
    for (const std::string& command : split(script, "\n")) {
      if (!command.starts_with("texprobe ") || command.find("--trace") != std::string::npos)
        continue;
      const bool measures = !command.starts_with("texprobe analyze ");
      const std::string device = measures && command.find("--device") == std::string::npos
                                     ? " --device " + lab::labs_device()
                                     : "";
      EXPECT_EQ(ask({{"ask", "run"}, {"command", command}, {"columns", 80}})["text"],
                cli::texprobe(command.substr(9) + device).out);
      ++compared;
    }
  }
  EXPECT_GT(compared, 30);
}

TEST(the_page, names_what_it_cannot_run) {
  for (const auto& [command, cause] :
       {std::pair{"", "this page runs"},
        {"texprobe probe size --record x", "unrecognised option '--record'"},
        {"texprobe probe size --stride", "needs a value"},
        {"texprobe probe size --stride 1:", "--stride: "},
        {"texprobe probe size --device 0", "no GPU"}})
    EXPECT_THAT(ask({{"ask", "run"}, {"command", command}, {"columns", 80}})["error"],
                HasSubstr(cause));
}

TEST(the_page, writes_no_measurements_of_a_sealed_cache_for_analyze) {
  const std::string cache = lab::mystery_file(lab::mystery_for("a secret", "s1", true));
  for (const std::string option : {"--csv", "--record", "--json"}) {
    EXPECT_THAT(ask({{"ask", "run"},
                     {"command", "texprobe probe size " + option + " -"},
                     {"columns", 80},
                     {"mystery", cache}})["error"],
                HasSubstr("unrecognised option '" + option));
    EXPECT_THAT(std::string{lab::handout_called("mystery")}, ::testing::Not(HasSubstr(option)));
  }
}

TEST(the_page, says_of_a_saved_sheet_which_answers_cannot_be_marked) {
  const auto verdicts = [](const json& request) {
    return joined(ask(request).at("feedback"),
                  [](const json& one) { return one["verdict"].get<std::string>(); });
  };
  EXPECT_EQ(verdicts({{"ask", "sheet"},
                      {"lab", "2"},
                      {"answers", {{"sector", "thirty"}, {"line", "64 (256 B)"}}}}),
            "blank, unreadable, readable");
  EXPECT_EQ(verdicts({{"ask", "sheet"},
                      {"mystery", lab::mystery_file(lab::mystery_for("a secret", "s1", true))},
                      {"answers", {{"capacity", "48"}, {"line", "64 (256 B)"}, {"hit", "?"}}}}),
            "wrong, blank, readable, wrong, blank, blank");
}

TEST(the_page, opens_the_sheet_that_it_saved_and_no_other) {
  const std::string text =
      ask({{"ask", "sheet"}, {"lab", "2"}, {"answers", {{"capacity", "245,760"}}}}).at("text");
  EXPECT_THAT(text, HasSubstr("\ndevice,replay:builtin:labs,"));
  const auto resume = [](const char* lab, const std::string& sheet) {
    return ask({{"ask", "resume"}, {"lab", lab}, {"text", sheet}});
  };
  EXPECT_EQ(resume("2", text)["answers"]["capacity"], "245,760");
  EXPECT_EQ(resume("1", text)["error"], "it is not the sheet of lab 1");
  EXPECT_THAT(resume("2", "lab,2\ndevice,Tesla T4\n")["error"],
              HasSubstr("measured on 'Tesla T4'"));
}

TEST(the_bench, shows_a_stride_of_four_lines_crowding_into_a_quarter_of_the_sets) {
  json views = ask(
      {{"ask", "bench"}, {"path", "tex1d"}, {"footprint_bytes", 400 * kib}, {"stride_bytes", 512}});
  EXPECT_EQ(views["here"]["slow_share"], 1);
  EXPECT_EQ(std::ranges::count_if(views["picture"]["sets"],
                                  [](const json& set) { return set["misses"] > 0; }),
            views["picture"]["sets"].size() / 4);
  EXPECT_THAT(views["banner"], HasSubstr("SIMULATED"));
}

TEST(the_bench, gives_the_numbers_of_the_commands_that_it_shows_whatever_came_before) {
  for (const int spread : {0, 512, 0, 64}) {
    const json here = ask({{"ask", "bench"},
                           {"path", "pitch2d"},
                           {"footprint_bytes", spread == 0 ? 252 * kib : 8 * mib},
                           {"stride_bytes", 64},
                           {"spread", spread},
                           {"warps", 4}})
                          .at("here");
    EXPECT_THAT(cli::texprobe(here["command"].get<std::string>().substr(9)).out,
                HasSubstr(fmt::format(" {:.1f} ", here["cycles"].get<double>())));
  }
}

TEST(the_bench, has_commands_that_print_one_row_and_its_histograms) {
  const auto printed = [](int spread, const char* axis, const char* view = "here") {
    const json views = ask({{"ask", "bench"},
                            {"path", "array3d"},
                            {"footprint_bytes", spread == 0 ? 252 * kib : 8 * mib},
                            {"stride_bytes", 32},
                            {"spread", spread},
                            {"axis", axis},
                            {"warps", 4}});
    return cli::texprobe(views.at(view).at("command").get<std::string>().substr(9)).out;
  };
  using ::testing::ContainsRegex;
  EXPECT_THAT(printed(0, "x"),
              ContainsRegex("slow, %\n[^\n]+\n\nHow long the fetches took\n +cycles +fetches\n"));
  for (const auto& [spread, axis] : {std::pair{32, "x"}, {64, "x"}, {32, "y"}}) {
    EXPECT_THAT(printed(spread, axis),
                ::testing::MatchesRegex("SIMULATED[^#]*4 warps[^#]*#+\n\nHow long each warp[^#]*"
                                        "\n  3 [ 0-9]+\n"));
  }
  EXPECT_THAT(printed(0, "x", "curve"), ::testing::AllOf(ContainsRegex("252 KiB.*within one slice"),
                                                         ::testing::Not(HasSubstr("flat"))));
}

TEST(the_bench, has_a_full_curve_through_the_setting_at_the_shortest_stride) {
  const json views = ask(
      {{"ask", "bench"}, {"path", "tex1d"}, {"footprint_bytes", 250 * kib}, {"stride_bytes", 8}});
  const json& points = views.at("curve").at("points");
  EXPECT_EQ(points.size(), 33);
  EXPECT_EQ(points.back()["footprint_bytes"], 250 * kib);
  EXPECT_EQ(points.back()["slow_share"], views["here"]["slow_share"]);
}

TEST(the_page, keeps_rows_and_marks_whole_on_a_phone) {
  const auto printed = [](const std::string& flag) {
    return ask({{"ask", "run"},
                {"command", "texprobe probe latency --path global,tex1d " + flag},
                {"columns", 44}})["text"]
        .get<std::string>();
  };
  EXPECT_THAT(printed("--raw"),
              ::testing::ContainsRegex("\n  tex1d +random +l2 +1024 +8 MiB +327.3 +100.0 +#+\n"));
  EXPECT_THAT(printed(""), HasSubstr("278 without timer\n"));
}

TEST(the_bench, has_a_histogram_for_each_warp_and_no_picture_of_a_mystery) {
  const json views =
      ask({{"ask", "bench"},
           {"path", "array2d"},
           {"footprint_bytes", 8 * mib},
           {"spread", 64},
           {"axis", "y"},
           {"warps", 12},
           {"mystery", lab::mystery_file(lab::mystery_for("a secret", "s1", true))}});
  EXPECT_EQ(views.at("here").at("histograms").size(), 12);
  EXPECT_EQ(views.at("curve").at("points").size(), 11);
  EXPECT_FALSE(views.contains("picture"));
}

}  // namespace
}  // namespace texprobe::page
