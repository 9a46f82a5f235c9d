#include <algorithm>
#include <span>

#include "files.hpp"
#include "json_writing.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

/// A visitor that adds each field to `object`.
auto writer_of(OrderedJson& object) {
  return [&object](const char* name, const auto& field) { object[name] = json_of(field); };
}

/// In the order of `visit_run`.
std::vector<OrderedJson> fields_of(const Run& run) {
  std::vector<OrderedJson> fields;
  visit_run(run,
            [&](const char* /*name*/, const auto& field) { fields.push_back(json_of(field)); });
  return fields;
}

/// The fields of `run` that are not as in `base`.
OrderedJson differences(const Run& run, const std::vector<OrderedJson>& base) {
  OrderedJson object = OrderedJson::object();
  auto usual = base.begin();
  visit_run(run, [&](const char* name, const auto& field) {
    if (OrderedJson value = json_of(field); value != *usual++) object[name] = std::move(value);
  });
  return object;
}

bool same_series(const Run& a, const Run& b) {
  return a.sweep == b.sweep && a.experiment.path == b.experiment.path &&
         a.experiment.texel_bytes == b.experiment.texel_bytes &&
         a.experiment.level == b.experiment.level &&
         a.experiment.carveout_bytes == b.experiment.carveout_bytes;
}

/// The first run's settings become the series' common fields, and each run lists how it differs.
std::string series_text(std::span<const Run> runs) {
  Run common = runs.front();
  common.measurement.histograms.clear();
  common.measurement.samples.clear();
  common.measurement.slow.clear();
  common.experiment.listed.clear();
  OrderedJson stated{{"sweep", name_of(common.sweep)},
                     {"path", name_of(common.experiment.path)},
                     {"texel_bytes", common.experiment.texel_bytes}};
  stated.update(differences(common, fields_of({})));
  const std::vector<OrderedJson> base = fields_of(common);
  std::vector<std::string> lines;
  for (const Run& run : runs) lines.push_back(" " + text_of(differences(run, base)));
  return R"({"common":)" + text_of(stated) + R"(,"runs":)" + array_of_lines(lines) + "}";
}

}  // namespace

std::string recording_to_json(const Recording& recording) {
  std::string text = R"({"schema":")" + std::string{recording_schema} +
                     "\",\n\"source\":" + text_of(json_of(recording.source));
  visit_provenance(recording, [&](const std::string& name, const auto& field) {
    if (name == "note" && recording.note.empty()) return;
    if (name == "limitations" && recording.limitations.empty()) return;
    text += ",\n\"" + name + "\":" + text_of(json_of(field));
  });
  OrderedJson options;
  visit_options(recording.options, writer_of(options));
  text += ",\n\"options\":" + text_of(options);
  if (recording.unfinished) {
    OrderedJson object;
    visit_unfinished(*recording.unfinished, writer_of(object));
    text += ",\n\"unfinished\":" + text_of(object);
  }

  OrderedJson limits = OrderedJson::array();
  for (const ImageLimit& limit : recording.limits)
    visit_limit(limit, writer_of(limits.emplace_back()));
  if (!limits.empty()) text += ",\n\"limits\":" + text_of(limits);

  std::vector<std::string> series;
  for (auto first = recording.runs.begin(); first != recording.runs.end();) {
    const auto end = std::find_if(first, recording.runs.end(),
                                  [&](const Run& run) { return !same_series(*first, run); });
    series.push_back(series_text({first, end}));
    first = end;
  }
  text += ",\n\"series\":" + array_of_lines(series);

  std::vector<std::string> curve;
  for (const CurvePoint& point : recording.curve) {
    OrderedJson object;
    visit_curve_point(point, writer_of(object));
    curve.push_back(text_of(object));
  }
  if (!curve.empty()) text += ",\n\"curve\":" + array_of_lines(curve);
  return text + "}\n";
}

bool looks_like_recording(std::string_view text) {
  return text.find(recording_schema.substr(0, recording_schema.find('/'))) !=
         std::string_view::npos;
}

}  // namespace texprobe::formats
