#include "texprobe/formats.hpp"
#include "host/formats/json_reading.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "host/formats/files.hpp"
#include "model_runs.hpp"
#include "texprobe/analysis.hpp"

namespace texprobe::formats {
namespace {

using namespace texprobe::testing;
using ::testing::HasSubstr;

std::string fixture() { return read_file(TEXPROBE_FIXTURES "/recording-1.json"); }

std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// All that a recording's `text` says but its requests, whatever the order of its fields.
nlohmann::json content_of(const std::string& text) {
  auto content = nlohmann::json::parse(text);
  content.erase("requests");
  return content;
}

/// `text` of version 1, as it must be once it has been read and written again.
nlohmann::json as_version_2(const std::string& text, double tolerance = 1.5) {
  nlohmann::json content = content_of(with(text, "recording/1", "recording/2"));
  content["options"] = {{"tolerance", tolerance}, {"max_error", 0}};
  return content;
}

TEST(recording, every_kind_of_run_survives_saving) {
  for (const char* study : {"sector", "spread", "replacement", "reuse", "sharing", "bandwidth"}) {
    const Recording recording = record("interrupts=0.1", study, on({Path::tex1d}));
    EXPECT_TRUE(recording_from_json(recording_to_json(recording)) == recording) << study;
  }
}

TEST(recording, an_imported_curve_survives_saving) {
  const Recording recording = recording_from_curve("1024,30.5\n2048,31\n");
  EXPECT_TRUE(recording_from_json(recording_to_json(recording)) == recording);
}

TEST(recording, keeps_a_curves_format_which_version_1_had_only_as_a_name) {
  Recording recording = recording_from_curve("clock: 1980\n1000 1980 4 16.2 33\n");
  recording.source.device = "renamed";
  EXPECT_EQ(recording_from_json(recording_to_json(recording)).source.curve_format,
            CurveFormat::gpu_benches);
  const Recording old = recording_from_json(
      R"({"schema":"texprobe.recording/1","source":{"kind":"imported","device":"MT4G size sweep"},
          "series":[],"curve":[{"footprint_bytes":1024,"cycles":[30]}]})");
  EXPECT_EQ(old.source.curve_format, CurveFormat::mt4g);
}

TEST(recording, version_1_opens_whole) {
  const Recording recording = recording_from_json(fixture());
  EXPECT_EQ(content_of(recording_to_json(recording)), as_version_2(fixture()));
  EXPECT_EQ(ok_number(estimate_of(recording, "l1.capacity")), 48 * 1024);
}

TEST(recording, version_1_with_whole_gpu_kernels_opens_whole) {
  const std::string text = read_file(TEXPROBE_FIXTURES "/recording-1-kernels.json");
  const Recording recording = recording_from_json(text);
  EXPECT_EQ(content_of(recording_to_json(recording)), as_version_2(text));
  EXPECT_EQ(estimate_of(recording, "store.bandwidth").status, Status::ok);
  EXPECT_THAT(
      refusal([&] { recording_from_json(with(text, R"("launch_ns":[)", R"("launch_ns":[0,)")); }),
      HasSubstr("must all be above 0"));
  const std::string csv = points_to_csv(recording);
  const auto commas = std::ranges::count(csv.substr(0, csv.find('\n')), ',');
  EXPECT_EQ(std::ranges::count(csv, ','), commas * std::ranges::count(csv, '\n'));
  ASSERT_EQ(recording.requests.size(), 1);
  EXPECT_EQ(recording.requests.front().text("order"), "row,tile");
}

TEST(recording, version_1_that_is_unfinished_opens_whole) {
  const std::string text = read_file(TEXPROBE_FIXTURES "/recording-1-unfinished.json");
  const Recording recording =
      recording_from_json(with(text, R"("tolerance":1.5)", R"("tolerance":2.5)"));
  EXPECT_EQ(content_of(recording_to_json(recording)),
            as_version_2(with(text, R"(,"tolerance":1.5)", ""), 2.5));
  EXPECT_EQ(recording.unfinished.value().cause, "stopped by Ctrl-C");
}

TEST(recording, version_1_takes_its_tolerance_from_its_command_line_and_version_2_does_not) {
  const auto tolerance_of = [](const std::string& text) {
    return recording_from_json(with(text, "probe size", "probe size --tolerance 3"))
        .options.tolerance;
  };
  EXPECT_EQ(tolerance_of(fixture()), 3);
  EXPECT_EQ(tolerance_of(as_version_2(fixture(), 2).dump()), 2);
}

TEST(recording, version_2_opens_whole) {
  const std::string text = read_file(TEXPROBE_FIXTURES "/recording-2.json");
  const Recording recording = recording_from_json(text);
  EXPECT_EQ(content_of(recording_to_json(recording)), content_of(text));
  EXPECT_EQ(recording.options.max_error, 0.01);
}

TEST(recording, fields_left_out_of_version_1_keep_their_defaults) {
  const Recording recording =
      recording_from_json(R"({"schema":"texprobe.recording/1","source":{"kind":"simulated"},
      "series":[{"common":{"footprint_bytes":64},"runs":[{},{"warps":2}]}]})");
  const Chase& e = recording.runs.at(0).chase();
  EXPECT_EQ(
      std::tuple(e.stride, e.walk, e.partner_lag, e.axis, e.warps, e.level, e.keep, e.seed),
      std::tuple(Coord{1, 1, 1}, Walk::sequential, 1U, Axis::x, 1U, Level::l1, Keep::per_warp, 1U));
  EXPECT_EQ(recording.runs.at(1).chase().warps, 2);
}

TEST(recording, a_broken_one_is_refused_with_the_place_and_the_cause) {
  const std::string good = fixture();
  for (const auto& [text, cause] :
       {std::pair{good.substr(0, 500), "line 7: it is cut short"},
        {with(good, "recording/1", "recording/9"), "update texprobe"},
        {with(good, "recording/1", "findings/1"), "these are findings"},
        {with(good, R"("texel_bytes":4)", R"("texel_bytes":-4)"),
         "series[0]: common: texel_bytes: expected a whole"},
        {with(good, R"("texel_bytes":4)", R"("texel_bytes":4,"stride":[0,1,1])"),
         "series[0]: runs[0]: --stride 0x1x1"},
        {with(good, R"("timed_fetches":1024)", R"("timed_fetches":9)"),
         "1024 times for 9 timed fetches"},
        {with(good, R"("path":"tex1d")", R"("path":"tex4d")"), "unknown path 'tex4d'"},
        {std::string(100, '[') + std::string(100, ']'), "nests more than"},
        {with(good, R"("seed":1)", R"("seed":NaN)"), "line 7: not valid JSON at column 8"},
        {with(good, R"("seed":1)", R"("note":"\udc00")"), "line 7: "},
        {with(good, R"("seed":1)", R"("seed":9e308)"), "seed: expected a number that fits"},
        {with(good, R"("seed":1)", R"("seed":0.000000000001e-2147483639)"),
         "seed: expected a number that fits"},
        {with(good, R"("seed":1)", R"("seed":1e999)"), "line 7: the number 1e999 is too large"},
        {with(good, R"("seed":1)", R"("unfinished":{"settled_runs":999})"),
         "unfinished: settled_runs exceeds"},
        {with(good, R"("runs":[)", R"("runs":[)" + repeated("{},", 1'000'000)),
         "line 9: it holds more than the limit of 1000000"},
        {with(with(good, R"("runs":[)", R"("runs":[)" + repeated("{},", 5000)), R"("common":{)",
              R"("common":{"samples":[)" + repeated("1,", 5000) + "1],"),
         "series[0]: common: it holds too many times"},
        {"[" + repeated("0,", 1'000'001), "limit of 1000000 items in one list"},
        {"[" + repeated(R"({"cycles":[1]},)", 100'001), "limit of 100000 footprints"},
        {"{}", "not a texprobe recording"}}) {
    EXPECT_THAT(refusal([&] { recording_from_json(text); }), HasSubstr(cause));
  }
}

TEST(json, a_document_has_each_value_as_it_was_written) {
  const JsonDocument document{
      R"({"a":[18446744073709551615,-1,0.1,"x\n\u00e9",null],"b":1,"b":true})"};
  const std::span<const Json> items = document.root().find("a")->items();
  ASSERT_EQ(items.size(), 5);
  EXPECT_EQ(items[0].as<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ(items[1].as<std::uint64_t>(), std::nullopt);
  EXPECT_EQ(items[2].as<double>(), 0.1);
  EXPECT_EQ(items[3].text(), "x\n\xC3\xA9");
  EXPECT_EQ(items[4].kind(), JsonKind::null);
  EXPECT_EQ(document.root().find("b")->text(), "true");
  EXPECT_EQ(document.root().find("c"), nullptr);
}

TEST(findings, an_estimate_has_a_value_or_a_reason) {
  Findings findings;
  findings.estimates.resize(2);
  findings.estimates[0] = {"l1.capacity",
                           {{"path", "array2d"}},
                           Status::ok,
                           245760.0,
                           245760.0,
                           246272.0,
                           "bytes",
                           "",
                           {},
                           {12, 13}};
  findings.estimates[1].reason = "why";
  const std::string json = findings_to_json(findings);
  EXPECT_THAT(
      json,
      HasSubstr(R"({"name":"l1.capacity","given":{"path":"array2d"},"status":"ok","value":245760,)"
                R"("low":245760,"high":246272,"unit":"bytes","evidence":[12,13]})"));
  EXPECT_THAT(json, HasSubstr(R"("status":"undetermined","unit":"","reason":"why")"));
}

TEST(points, every_row_has_the_headers_columns_and_its_kind) {
  EXPECT_THAT(points_to_csv(recording_from_curve("1024,30\n")),
              ::testing::EndsWith("\n0,imported,,,,,,,,,,,,,1024,1,30,30,,,0\n"));
  EXPECT_THAT(points_to_csv(record("noise=0", "latency")),
              HasSubstr("cost_cycles,disturbed\n0,simulated,latency,global,4,1x1x1,0,sequential,0,"
                        "x,1,l1,0,0,256,1024,90,90,0,90,0\n"));
}

}  // namespace
}  // namespace texprobe::formats
