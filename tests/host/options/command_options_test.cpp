#include "host/options/command_options.hpp"

#include <gmock/gmock.h>

#include "model_runs.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {
namespace {

CommandOptions options_read_from(const std::string& line) {
  CommandOptions options;
  options.add("output,o", "FILE", "");
  options.add("offset", "N", "");
  options.add({Option{"define", "NAME=LIST", "", true}});
  options.add_flag("force", "");
  options.read(split(line, " "));
  return options;
}

TEST(command_options, take_a_dash_a_negative_number_and_commas_as_values) {
  const CommandOptions options =
      options_read_from("a -o - --offset -1 --force - --define N=1,2 --define=M=3 -- --b");
  EXPECT_EQ(options.text("output"), "-");
  EXPECT_EQ(options.text("offset"), "-1");
  EXPECT_TRUE(options.has("force"));
  EXPECT_THAT(options.texts("define"), ::testing::ElementsAre("N=1,2", "M=3"));
  EXPECT_THAT(options.operands(), ::testing::ElementsAre("a", "-", "--b"));
}

TEST(command_options, take_a_value_of_any_length) {
  const std::string value(1'000'000, 'x');
  EXPECT_TRUE(options_read_from("--output=" + value).text("output") == value);
}

TEST(command_options, name_the_option_that_they_refuse) {
  for (const auto& [line, cause] : {std::pair{"--out x", "unrecognised option '--out'"},
                                    {"-x", "unrecognised option '-x'"},
                                    {"--offset", "--offset needs a value"},
                                    {"--output --force", "--output needs a value"},
                                    {"--force=false", "--force takes no value"},
                                    {"-o a --output b", "--output is given twice"}}) {
    const std::string words = line;
    EXPECT_EQ(testing::refusal([&] { options_read_from(words); }), cause);
  }
}

}  // namespace
}  // namespace texprobe
