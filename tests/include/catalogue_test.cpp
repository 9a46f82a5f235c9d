// The schema and the manual repeat facts of the catalogue and the settings, and must agree with
// them.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "fields.hpp"
#include "files.hpp"
#include "json_writing.hpp"
#include "study.hpp"
#include "texprobe/formats.hpp"
#include "views/view.hpp"

namespace texprobe {
namespace {

using SchemaJson = nlohmann::json;

/// The entry that a recording's schema must have for a field that starts as `usual`.
template <class T>
SchemaJson schema_entry(const T& usual) {
  SchemaJson entry = SchemaJson::object();
  if constexpr (std::is_same_v<T, Path>)
    entry["$ref"] = "#/$defs/path";
  else if constexpr (std::is_same_v<T, Format>)
    entry["$ref"] = "#/$defs/format";
  else if constexpr (std::is_enum_v<T>)
    entry["enum"] = Names<T>::values;
  else if constexpr (std::is_same_v<T, bool>)
    entry["type"] = "boolean";
  else if constexpr (std::is_integral_v<T>)
    entry["$ref"] = "#/$defs/whole";
  else if constexpr (std::is_same_v<T, Coord>)
    entry["$ref"] = "#/$defs/shape";
  if (std::is_enum_v<T> || usual != T{}) entry["default"] = formats::json_of(usual);
  return entry;
}

TEST(schema, has_the_entry_that_each_setting_and_reading_calls_for) {
  const auto schema =
      SchemaJson::parse(formats::read_file(TEXPROBE_ROOT "/schemas/recording-2.schema.json"));
  EXPECT_EQ(schema["$defs"]["path"]["enum"], SchemaJson(Names<Path>::values));
  EXPECT_EQ(schema["$defs"]["format"]["enum"], SchemaJson(Names<Format>::values));
  const auto holds = [](const SchemaJson& part) {
    return [&part](const std::string& name, const auto& usual) {
      SchemaJson wanted = schema_entry(usual);
      ASSERT_TRUE(part["properties"].contains(name)) << "add \"" << name << "\": " << wanted;
      if (name == "texel_bytes") wanted["$ref"] = nullptr;
      for (const auto& item : wanted.items())
        EXPECT_EQ(part["properties"][name].value(item.key(), SchemaJson{}), item.value()) << name;
    };
  };
  const texprobe::Run run;
  formats::visit_run(run, holds(schema["$defs"]["run"]));
  const auto has = [](const SchemaJson& part) {
    return [&part](const char* name, const auto&) {
      EXPECT_TRUE(part["properties"].contains(name)) << name;
    };
  };
  const Recording recording;
  formats::visit_source(recording.source, has(schema["$defs"]["source"]));
  formats::visit_provenance(recording, has(schema));
  formats::visit_options(recording.options, has(schema["properties"]["options"]));
  const Unfinished unfinished;
  formats::visit_unfinished(unfinished, has(schema["properties"]["unfinished"]));
  const CurvePoint point;
  formats::visit_curve_point(point, has(schema["properties"]["curve"]["items"]));
}

/// The row of a table in the manual's `page` whose first cell has `name`.
std::string manual_row(const std::string& page, const std::string& name) {
  std::istringstream lines{formats::read_file(TEXPROBE_ROOT "/docs/" + page)};
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with("| ") && line.find("`" + name + "`") < line.find(" | ")) return line;
  return "";
}

TEST(manual, lists_each_probe_with_its_settings_and_its_estimates) {
  for (const studies::Study& study : studies::all_studies()) {
    const std::string row = manual_row("commands.md", std::string{study.name});
    EXPECT_NE(row, "") << study.name;
    for (const Setting& s : study.settings) {
      EXPECT_NE(manual_row("commands.md", "--" + std::string{s.option}), "") << s.option;
      if (&s <= &study.settings[1] || s.name == std::string_view{setting::sm.name}) continue;
      EXPECT_THAT(row, ::testing::HasSubstr("`" + std::string{s.option} + "`"));
    }
  }
  for (const report::View& view : report::all_views())
    for (const std::string_view name : view.estimator.answers)
      EXPECT_NE(manual_row("formats.md", std::string{name}), "") << name;
}

TEST(manual, gives_each_estimates_unit_and_keys) {
  std::set<std::string> seen;
  for (const char* name : {"builtin:h100", "builtin:labs"}) {
    for (const Estimate& e : analyze(formats::load_recording(name)).estimates) {
      if (!seen.insert(e.name).second) continue;
      const std::string row = manual_row("formats.md", e.name);
      EXPECT_THAT(row, ::testing::HasSubstr(e.unit.empty() ? "none" : "`" + e.unit + "`"))
          << e.name;
      for (const auto& [given, value] : e.given) {
        if (given == key::path.name || given == key::texel_bytes.name) continue;
        EXPECT_THAT(row, ::testing::HasSubstr("`" + given + "`"));
      }
    }
  }
  EXPECT_GE(seen.size(), 34);
}

TEST(settings, that_tell_runs_apart_get_a_column_after_the_released_ones) {
  Recording recording;
  recording.runs.resize(2);
  for (texprobe::Run& run : recording.runs) run.experiment.workload.kernel = Kernel::stencil2d;
  EXPECT_THAT(formats::points_to_csv(recording), ::testing::HasSubstr(",launch_ns\n"));
  recording.runs.back().experiment.workload.reach = 7;
  EXPECT_THAT(
      formats::points_to_csv(recording),
      ::testing::AllOf(::testing::HasSubstr(",launch_ns,reach\n"), ::testing::EndsWith(",7\n")));
}

}  // namespace
}  // namespace texprobe
