// The schema and the manual repeat facts of the catalogue and the settings, and must agree with
// them.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "host/formats/fields.hpp"
#include "host/formats/files.hpp"
#include "host/formats/json_writing.hpp"
#include "model_runs.hpp"
#include "probes/advise/kernel.hpp"
#include "probes/core/probe.hpp"
#include "texprobe/formats.hpp"

namespace texprobe {
namespace {

using SchemaJson = nlohmann::json;

/// Holds the `entry` of `schema` to the type of `field`, its names, and its `usual` value.
void expect_entry(const SchemaJson& schema, const SchemaJson& entry, const Field& field,
                  const Stored& usual) {
  const std::string ref = entry.value("$ref", "");
  if (const auto* const flag = std::get_if<bool>(&usual)) {
    EXPECT_EQ(entry.value("type", ""), "boolean");
    EXPECT_EQ(entry.value("default", false), *flag);
  } else if (const auto* const number = std::get_if<std::uint64_t>(&usual)) {
    EXPECT_TRUE(ref == "#/$defs/whole" || field.name == "texel_bytes");
    EXPECT_EQ(entry.value("default", std::uint64_t{0}), *number);
  } else if (const auto* const shape = std::get_if<Coord>(&usual)) {
    EXPECT_EQ(ref, "#/$defs/shape");
    EXPECT_EQ(entry.value("default", Coord{}), *shape);
  } else if (const auto* const text = std::get_if<std::string>(&usual);
             text != nullptr && field.name != "kernel") {
    EXPECT_EQ(entry.value("default", ""), *text);
    const SchemaJson& named =
        ref.empty() ? entry : schema.at(SchemaJson::json_pointer{ref.substr(1)});
    for (const char* const name : field.names)
      EXPECT_THAT(named.at("enum"), ::testing::Contains(name));
  }
}

TEST(schema, has_the_entry_that_each_setting_and_reading_calls_for) {
  const auto schema =
      SchemaJson::parse(formats::read_file(TEXPROBE_ROOT "/schemas/recording-2.schema.json"));
  EXPECT_EQ(schema["$defs"]["path"]["enum"], SchemaJson(spellings<Path>.values));
  EXPECT_EQ(schema["$defs"]["format"]["enum"], SchemaJson(spellings<Format>.values));
  const auto has = [](const SchemaJson& part) {
    return [&part](const char* name, const auto&) {
      EXPECT_TRUE(part["properties"].contains(name)) << name;
    };
  };
  const SchemaJson& run = schema["$defs"]["run"];
  const Measurement measurement;
  formats::visit_measurement(measurement, has(run));
  for (const Probe& probe : all_probes()) {
    for (const Sweep sweep : probe.estimator.sweeps)
      EXPECT_THAT(run["properties"]["sweep"]["enum"], ::testing::Contains(std::string{sweep.name}));
  }
  for (const Kernel* const kernel : all_kernels()) {
    for (const char* const name : kernel->readings) has(run)(name, 0);
    for (const char* const name : kernel->names)
      EXPECT_THAT(run["properties"]["kernel"]["enum"], ::testing::Contains(name));
    const Experiment usual{*kernel};
    for (const Field& field : kernel->fields) {
      const std::string name{formats::recorded_name(field)};
      SCOPED_TRACE(std::string{kernel->names.front()} + " " + name);
      ASSERT_TRUE(run["properties"].contains(name));
      expect_entry(schema, run["properties"][name], field, field.get(*usual));
    }
  }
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
  for (const Probe& each : texprobe::testing::listed_probes()) {
    const std::string row = manual_row("commands.md", std::string{each.name});
    EXPECT_NE(row, "") << each.name;
    const std::vector<Setting> settings = each.settings();
    for (const Setting& s : settings) {
      if (s.unit == Unit::flag) continue;
      EXPECT_NE(manual_row("commands.md", "--" + std::string{s.option}), "") << s.option;
      if (&s <= &settings[1] || s.name == std::string_view{setting::sm.name}) continue;
      EXPECT_THAT(row, ::testing::HasSubstr("`" + std::string{s.option} + "`"));
    }
  }
  for (const Probe& probe : all_probes())
    for (const std::string_view name : probe.estimator.answers)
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

TEST(settings, of_a_kernel_get_a_column_only_where_it_ran) {
  Recording recording;
  recording.runs.resize(2);
  EXPECT_THAT(formats::points_to_csv(recording), ::testing::Not(::testing::HasSubstr(",reach")));
  advise::Variant variant;
  variant.reach = 77;
  recording.runs.back().experiment = variant;
  EXPECT_THAT(formats::points_to_csv(recording),
              ::testing::AllOf(::testing::HasSubstr(",reach,"), ::testing::HasSubstr(",77,")));
}

}  // namespace
}  // namespace texprobe
