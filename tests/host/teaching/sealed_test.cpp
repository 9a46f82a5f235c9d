#include <nlohmann/json.hpp>

#include "class_runs.hpp"
#include "model_runs.hpp"

namespace texprobe::cli {
namespace {

using formats::read_file;
using formats::write_file;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class a_sealed_cache : public program {
 protected:
  static constexpr auto secret_and_roster = " --roster class.csv --secret three-random-words";

  void SetUp() override {
    program::SetUp();
    write_file("class.csv", "id\ns1\ns2\ns3\ns4\n");
    ASSERT_EQ(texprobe(std::string{"lab assign --sealed"} + secret_and_roster).status, 0);
  }

  static std::string on(const std::string& id) {
    return " --device mystery:assignments/" + id + "/" + id + ".cache";
  }
};

TEST_F(a_sealed_cache, writes_no_file_and_says_why) {
  for (const std::string command :
       {"probe size --csv out", "probe size --raw --csv -", "probe size --record out --force",
        "probe size --record -", "probe latency --json out", "advise stencil2d --csv out",
        "characterize --out out", "characterize"}) {
    const Outcome refused = texprobe(command + on("s1"));
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_THAT(refused.log, ContainsRegex("sealed cache .* `analyze` would give its answers"));
    EXPECT_EQ(refused.out, "") << command;
    EXPECT_FALSE(std::filesystem::exists("out") || std::filesystem::exists("texprobe-out"));
  }
}

TEST_F(a_sealed_cache, shows_tables_that_analyze_does_not_take_for_curves) {
  for (const std::string probe : {"size", "size --raw --footprint 16KiB:288KiB:2KiB", "hierarchy",
                                  "latency", "line", "spread", "tlb"}) {
    const std::string shown = texprobe("probe " + probe + on("s1")).out;
    EXPECT_THAT(shown, ContainsRegex(" [0-9]+\\.[0-9] .*#\n")) << probe;
    const std::size_t table = shown.find("\n  ", shown.find("Measurements"));
    for (const std::string& saved : {shown, shown.substr(table, shown.find("\nwarning") - table)}) {
      write_file("saved.txt", saved);
      EXPECT_THAT(texprobe("analyze saved.txt").log, HasSubstr("a sealed cache's table")) << probe;
    }
  }
  EXPECT_THAT(texprobe("probe sector --path all --texel-bytes 4,8" + on("s1")).out,
              ::testing::AllOf(HasSubstr("O#"), Not(HasSubstr("--csv"))));
}

TEST_F(a_sealed_cache, stays_sealed_in_a_recording_of_0_3_0) {
  std::filesystem::copy(TEXPROBE_FIXTURES "/0.3.0/sealed.json", "r.json");
  EXPECT_THAT(texprobe("analyze r.json").out, ContainsRegex("64 KiB +195.4 +46.9"));
  const auto findings = nlohmann::json::parse(texprobe("analyze r.json --json -").out);
  EXPECT_FALSE(findings["estimates"].empty());
  for (const auto& e : findings["estimates"]) {
    EXPECT_EQ(e["status"], "undetermined") << e;
    EXPECT_FALSE(e.contains("value") || e.contains("low") || e.contains("details")) << e;
  }
  ASSERT_EQ(texprobe("report r.json -o r.md").status, 0);
  EXPECT_THAT(read_file("r.md"), ::testing::AllOf(HasSubstr("sealed"), Not(HasSubstr("| ok"))));
  EXPECT_EQ(texprobe("probe size --device replay:r.json").status, 0);
  for (const std::string command :
       {"analyze r.json --csv -", "probe size --device replay:r.json --csv -",
        "probe size --device replay:r.json --record -", "probe size --device twin:r.json"}) {
    const Outcome refused = texprobe(command);
    EXPECT_THAT(refused.log, HasSubstr("sealed")) << command;
    EXPECT_EQ(refused.out, "") << command;
  }
}

TEST_F(a_sealed_cache, gives_no_estimate_by_any_command) {
  for (const std::string probe :
       {"latency", "sector", "line", "size", "reuse", "hierarchy", "spread"}) {
    const std::string shown = said(texprobe("probe " + probe + " --all" + on("s1")));
    EXPECT_THAT(shown, HasSubstr("shows measurements and no estimates")) << probe;
    EXPECT_THAT(shown, Not(ContainsRegex("l[12]\\.[a-z]"))) << probe;
  }
  EXPECT_THAT(texprobe("selftest" + on("s1")).log, HasSubstr("a sealed cache withholds"));
  write_file("lab.csv",
             "lab,2\ncapacity," + format_bytes(mystery_given_to("s1").cache().capacity_bytes));
  EXPECT_THAT(texprobe("lab check lab.csv" + on("s1")).out, ContainsRegex("capacity +unchecked"));
}

TEST_F(a_sealed_cache, is_asked_the_same_experiments_as_any_other_so_they_give_nothing_away) {
  const auto experiments = [](const std::string& id) {
    std::vector<Experiment> asked;
    const Recording recording = testing::record(*lab::open_mystery(mystery_given_to(id)), "size");
    std::ranges::transform(recording.runs, std::back_inserter(asked), &texprobe::Run::experiment);
    return asked;
  };
  EXPECT_GT(experiments("s1").size(), 30);
  for (const char* id : {"s2", "s3", "s4"}) EXPECT_TRUE(experiments(id) == experiments("s1")) << id;
}

TEST_F(a_sealed_cache, has_a_walk_that_it_will_not_run_and_whose_misses_are_those_of_a_simulation) {
  for (const std::string id : {"s1", "s2", "s3", "s4"}) {
    const lab::Mystery mystery = mystery_given_to(id);
    const auto [bytes, stride, passes] = mystery.walk();
    std::string trace = "x\n";
    const std::uint32_t count = bytes / stride;
    for (std::uint32_t i = 0; i < count * passes; ++i)
      trace +=
          std::to_string((i / count % 2 == 0 ? i % count : count - 1 - (i % count)) * stride / 4) +
          "\n";
    write_file("walk.csv", trace);
    EXPECT_THAT(texprobe("probe trace --trace walk.csv" + on(id)).log, HasSubstr("runs no list"));
    const ModelParameters cache = mystery.cache();
    const auto found = nlohmann::json::parse(
        texprobe("probe trace --trace walk.csv --json - --device model:" + format_model(cache))
            .out);
    const auto share = std::ranges::find(found["estimates"], "l1.miss_share", [](const auto& e) {
      return e["name"].template get<std::string>();
    });
    const double due = mystery.walk().misses(cache.capacity_bytes, cache.sector_bytes);
    // The findings round a share to thousandths.
    EXPECT_NEAR((*share)["value"].get<double>(), due / count / passes, 0.00051) << id;
  }
}

TEST_F(a_sealed_cache, is_graded_out_of_14_and_not_mixed_up_with_an_open_one) {
  const auto hand_in_walk = [](const std::string& id, double capacity_seen) {
    const lab::Mystery m = mystery_given_to(id);
    hand_in(id, "in/" + id + ".csv");
    const double misses =
        m.walk().misses(capacity_seen * m.cache().capacity_bytes, m.cache().sector_bytes);
    write_file("in/" + id + ".csv",
               typed_into(read_file("in/" + id + ".csv"), {std::to_string(std::lround(misses))}));
  };
  hand_in_walk("s1", 1);
  // As if every pass missed throughout.
  hand_in_walk("s2", 0);
  EXPECT_THAT(texprobe(std::string{"lab assign"} + secret_and_roster).log,
              HasSubstr("with --sealed"));
  texprobe(std::string{"lab assign --out open"} + secret_and_roster);
  EXPECT_NE(lab::mystery_from(read_file("open/s3/s3.cache")).cache(),
            mystery_given_to("s3").cache());
  write_file("in/s3.csv", typed_into(read_file("open/s3/s3.csv"), {"48 KiB"}));
  EXPECT_THAT(
      texprobe(std::string{"lab grade in -o -"} + secret_and_roster).out,
      ContainsRegex("\ns1,,graded,14,14,.*\ns2,,graded,10,14,.*\ns3,,missing,[^\n]*unsealed"));
}

TEST_F(a_sealed_cache, cannot_be_opened_by_changing_its_version) {
  std::string file = read_file("assignments/s1/s1.cache");
  write_file("b.cache", file.replace(file.find("/2"), 2, "/1"));
  EXPECT_THAT(texprobe("probe size --device mystery:b.cache").log, HasSubstr("was changed"));
}

TEST(marks, of_a_walk_follow_through_from_a_wrong_sector) {
  const lab::ShuttleWalk walk{96 * kib, 8, 3};
  // 96 KiB, and then 48 KiB twice, in sectors of 32 bytes.
  EXPECT_EQ(lab::walk_mark({{"walk", "6144"}}, {}, walk).points, 4);
  EXPECT_EQ(
      lab::walk_mark({{"walk", "3072"}, {"capacity", "48 KiB"}, {"sector", "64"}}, {}, walk).points,
      2);
  EXPECT_EQ(
      lab::walk_mark({{"walk", "9216"}, {"capacity", "48"}, {"sector", "32"}}, {}, walk).points, 0);
}

// Classes are graded with later releases, so these values must never change.
TEST(mystery, a_sealed_cache_of_version_2_stays_the_same_for_good) {
  const lab::Mystery m = lab::mystery_from(read_file(TEXPROBE_FIXTURES "/mystery-2.cache"));
  EXPECT_EQ(m.token, lab::mystery_for("correct horse", "S0042", true).token);
  EXPECT_EQ(format_model(m.cache()),
            "capacity=44KiB,line=64,sector=32,ways=8,policy=lru,tile=8x2x1,l2=8MiB,warps=64,hit=78,"
            "miss=317,dram=657,noise=3,outliers=0,interrupts=0,seed=795138979");
  const auto [bytes, stride, passes] = m.walk();
  EXPECT_EQ(std::tuple(bytes / kib, stride, passes), std::tuple(71, 64, 4));
}

}  // namespace
}  // namespace texprobe::cli
