// What a check says about a wrong answer.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/cli/lab_command.hpp"
#include "host/teaching/labs/answer_key.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

using ::testing::HasSubstr;

std::string hint_on(const char* number, const std::string& key, const std::string& answer) {
  const std::vector<Feedback> feedback =
      AnswerKey{lab_numbered(number), cli::findings_of_command}.check({{key, answer}},
                                                                      labs_device());
  return std::ranges::find(feedback, key, &Feedback::key)->hint;
}

/// The keys of the answers that fit no mystery cache.
std::string refused_among(const Answers& answers) {
  return joined(check_for_sense({std::nullopt, answers}),
                [](const Feedback& one) { return one.verdict == "wrong" ? one.key : ""; });
}

TEST(a_hint, names_the_condition_in_which_a_wrong_row_differs) {
  EXPECT_THAT(hint_on("1", "texture_l2", "277.9"), HasSubstr("Check the path."));
  EXPECT_THAT(hint_on("1", "texture_hit", "30"), HasSubstr("Check the path."));
  EXPECT_THAT(hint_on("1", "global_hit", "90"), HasSubstr("Check the path."));
  EXPECT_THAT(hint_on("1", "texture_l2", "728"), ::testing::Not(HasSubstr("Check the path")));
  EXPECT_THAT(hint_on("1", "texture_dram", "327.3"), HasSubstr("Check the level."));
  EXPECT_THAT(hint_on("1", "texture_l2", "30"), HasSubstr("Check the path and the level."));
  EXPECT_THAT(hint_on("3", "cost_16", "32"), HasSubstr("Check the spread."));
  EXPECT_THAT(hint_on("1", "texture_hit", "94"), HasSubstr("includes the timer's own cost"));
}

TEST(the_check_of_a_mystery, refuses_what_no_cache_has) {
  for (const auto& [key, answer] : {std::pair{"capacity", "900 MiB"},
                                    {"capacity", "14 KiB"},
                                    {"capacity", "75 KiB"},
                                    {"line", "1,024"},
                                    {"line", "96"},
                                    {"sector", "256"},
                                    {"hit", "5"},
                                    {"hit", "300"},
                                    {"miss", "9000"},
                                    {"walk", "3"}})
    EXPECT_EQ(refused_among({{key, answer}}), key) << answer;
}

TEST(the_check_of_a_mystery, accepts_the_figures_of_every_cache) {
  for (int student = 0; student < 1000; ++student) {
    const Mystery mystery = mystery_for("a secret", std::to_string(student), true);
    const ModelParameters c = mystery.cache();
    EXPECT_EQ(
        refused_among({{"capacity", std::to_string(c.capacity_bytes)},
                       {"line", std::to_string(c.line_bytes)},
                       {"sector", std::to_string(c.sector_bytes)},
                       {"hit", fmt::format("{:.1f}", 0.98 * c.hit_cycles)},
                       {"miss", fmt::format("{:.1f}", 1.02 * c.miss_cycles)},
                       {"walk", fmt::format("{:.0f}", mystery.walk().misses(c.capacity_bytes,
                                                                            c.sector_bytes))}}),
        "");
  }
}

TEST(the_sheet_of_a_mystery, asks_in_the_order_and_the_words_of_its_handout) {
  const std::string_view handout = handout_called("mystery");
  const std::vector<Question> questions = mystery_for("a secret", "s1", true).sheet().questions;
  EXPECT_EQ(joined(questions, &Question::key), "capacity, sector, line, hit, miss, walk");
  std::size_t place = 0;
  for (const char* step : {"**Capacity", "**Sector", "**Line", "**Hit and miss", "**The walk"}) {
    place = handout.find(step, place);
    EXPECT_NE(place, std::string_view::npos) << step;
  }
  EXPECT_THAT(questions[1].ask, HasSubstr("sector"));
  EXPECT_THAT(questions[2].ask, HasSubstr("line"));
}

TEST(the_sheet_of_a_mystery, is_still_read_with_its_earlier_prompts) {
  EXPECT_EQ(answers_from("line,,the bytes that are evicted together\n"
                         "sector,32,the bytes that one miss brings in\n",
                         mystery_questions()),
            (Answers{{"line", ""}, {"sector", "32"}}));
}

}  // namespace
}  // namespace texprobe::lab
