#include <gmock/gmock.h>

#include "host/teaching/classes/marks.hpp"
#include "host/teaching/classes/roster.hpp"
#include "host/teaching/labs/amounts.hpp"
#include "model_runs.hpp"

namespace texprobe::lab {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;

TEST(roster, reads_the_same_however_it_was_saved) {
  for (
      const std::string& bytes :
      {"id,name\n007,Zoë Müller\nb2,Li Wei\n"s,
       "\xEF\xBB\xBFGPU course, spring;;\r\n;;\r\nLast name;First name;Student ID\r\nMüller;Zoë;007\r\nWei;Li;b2\r\n;;\r\n"s,
       "Name\tUsername\nZo\xEB M\xFCller\t007\n\"Li Wei\"\tb2"s,
       "#,Student,ID\n1,Zoë Müller,007\n2,Points possible,\n3,Li Wei,b2\n"s}) {
    const Roster roster = roster_from(bytes);
    ASSERT_EQ(roster.students.size(), 2) << bytes;
    EXPECT_EQ(roster.students[0].id + "/" + roster.students[0].name, "007/Zoë Müller");
    EXPECT_EQ(roster.students[1].id + "/" + roster.students[1].name, "b2/Li Wei");
  }
  EXPECT_EQ(roster_from("Zoë Müller\nLi Wei\n").students.at(0).id, "Zoë Müller");
  EXPECT_EQ(roster_from("Surname,ID number,Email address\nWei,,lw@example.org\n").students.at(0).id,
            "lw@example.org");
  EXPECT_EQ(roster_from("name\n\"Wei, Li\"\n").students.at(0).id, "Wei, Li");
}

TEST(roster, what_is_ambiguous_is_refused_by_line) {
  for (const auto& [bytes, cause] : {std::pair{"", "it is empty"},
                                     {"id,name\n", "it has 0 students"},
                                     {"id\n2.02301E+11\n", "line 2: a spreadsheet has rounded"},
                                     {"a1,Li Wei\n", "add a header row"},
                                     {"id\nA1\na1\n", "lines 2 and 3"},
                                     {"id\n'007\n7\n", "lines 2 and 3"},
                                     {"id\na/b\na?b\n", "lines 2 and 3"},
                                     {"name,id\nWei, Li,a1\n", "line 2 has more cells"},
                                     {"PK\3\4", "save it as CSV"}}) {
    const std::string file = bytes;
    EXPECT_THAT(texprobe::testing::refusal([&] { roster_from(file); }), HasSubstr(cause));
  }
}

TEST(roster, no_id_leads_out_of_the_folder) { EXPECT_EQ(file_stem("../a b"), "_._a_b"); }

TEST(answers, are_read_as_people_write_them) {
  for (const char* text :
       {"48 KB", "48KiB", "49152", "48k", "49,152", "49.152 bytes", "49 152", "48,0 kib", "~48 KB"})
    EXPECT_EQ(amount_in(text, "bytes"), 49152) << text;
  EXPECT_EQ(amount_in("241.125 KiB", "bytes"), 246912);
  EXPECT_EQ(amount_in("about 90,5 cycles", "cycles"), 90.5);
  for (const char* text : {"48 or 64", "32-64", "48 cycles", "-48", "=B2", "nan"})
    EXPECT_EQ(amount_in(text, "bytes"), std::nullopt) << text;
  EXPECT_EQ(amount_in("41.125", "cycles"), 41.125);
  EXPECT_EQ(amount_in("1,102", "cycles"), 1102);
  EXPECT_EQ(amount_in("2 rows", "rows"), 2);
  EXPECT_EQ(amount_in("45 ns", "cycles"), std::nullopt);

  const std::vector<Question> keys{{"capacity", "", "bytes"}, {"line", "", "bytes"}};
  EXPECT_EQ(answers_from("capacity,30,KiB\n", keys).at("capacity"), "30 KiB");
  for (const char* text :
       {"capacity,49,152,what to give\nline,128,x\n",
        "My sheet\r\n;Capacity;49,152\r\n;LINE;128\r\n", "capacity: 49,152\nline = 128\n"})
    EXPECT_EQ(answers_from(text, keys), (Answers{{"capacity", "49,152"}, {"line", "128"}})) << text;
}

TEST(marks, give_partial_credit_with_a_reason) {
  const auto mark = [](const char* key, const char* answer) {
    const std::vector<Question> questions = mystery_questions();
    const auto question = std::ranges::find(questions, key, &Question::key);
    const Mark given =
        marks_for({{key, answer}}, {}).at(static_cast<std::size_t>(question - questions.begin()));
    return std::pair{given.points, given.reason};
  };
  EXPECT_EQ(mark("capacity", "47.5 KiB"), std::pair(4.0, "within 2%; it is 48 KiB"s));
  EXPECT_EQ(mark("capacity", "52 KiB"), std::pair(2.0, "8.3% too high; it is 48 KiB"s));
  EXPECT_EQ(mark("capacity", "32 KiB"), std::pair(0.0, "33.3% too low; it is 48 KiB"s));
  EXPECT_EQ(mark("capacity", "48").first, 2);
  EXPECT_EQ(mark("line", "32"), std::pair(1.0, "that is the sector; it is 128 B"s));
  EXPECT_EQ(mark("line", "64").first, 0);
  EXPECT_EQ(mark("miss", "210").first, 0.5);
  EXPECT_THAT(mark("hit", "60 to 62").second, HasSubstr("not readable"));
}

// Classes are graded with later releases, so these values must never change. The token is also what
// Python's uuid.uuid5 gives.
TEST(mystery, the_same_secret_gives_the_same_cache_for_good) {
  const std::string token = mystery_for("correct horse", "S0042", false).token;
  EXPECT_EQ(token, "bcc253df-442e-5c8b-a37c-78718b704ac1");
  EXPECT_EQ(format_model(Mystery{"", token}.cache()),
            "capacity=82KiB,line=64,sector=64,ways=8,policy=lru,tile=8x2x1,l2=8MiB,warps=64,hit=46,"
            "miss=243,dram=632,noise=3,outliers=0,interrupts=0,seed=3045909044");
  EXPECT_EQ(mystery_for("correct horse", " s0042", false).token, token);
}

}  // namespace
}  // namespace texprobe::lab
