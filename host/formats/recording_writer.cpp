#include <algorithm>
#include <span>

#include "host/formats/files.hpp"
#include "host/formats/json_writing.hpp"
#include "texprobe/detail/parallel.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

/// A visitor that adds each field to `object`.
auto writer_of(OrderedJson& object) {
  return [&object](const char* name, const auto& field) { object[name] = json_of(field); };
}

/// Calls `visit` with the name and the value of each field of `run`, in the same order for all the
/// runs of one kernel.
void visit_run(const Run& run, auto visit) {
  const Kernel& kernel = run.experiment.kernel();
  for (const Field& field : kernel.fields)
    visit(std::string{recorded_name(field)}, field.get(*run.experiment));
  visit_measurement(run.measurement, visit);
  for (const char* const name : kernel.readings) {
    const auto reading = run.measurement.readings.find(name);
    visit(name, reading == run.measurement.readings.end() ? Stored{} : Stored{reading->second});
  }
}

std::vector<OrderedJson> fields_of(const Run& run) {
  std::vector<OrderedJson> fields;
  visit_run(run,
            [&](const auto& /*name*/, const auto& field) { fields.push_back(json_of(field)); });
  return fields;
}

/// The fields of `run` that are not as in `base`.
OrderedJson differences(const Run& run, const std::vector<OrderedJson>& base) {
  OrderedJson object = OrderedJson::object();
  auto usual = base.begin();
  visit_run(run, [&](const auto& name, const auto& field) {
    if (OrderedJson value = json_of(field); value != *usual++) object[name] = std::move(value);
  });
  return object;
}

bool same_series(const Run& a, const Run& b) {
  return a.sweep == b.sweep && &a.experiment.kernel() == &b.experiment.kernel() &&
         subject_of(a) == subject_of(b) && a.experiment->level == b.experiment->level &&
         (!is_chase(a.experiment) || a.chase().carveout_bytes == b.chase().carveout_bytes);
}

/// The first run's settings become the series' common fields, and each run lists how it differs.
std::string series_text(std::span<const Run> runs) {
  Run common = runs.front();
  common.measurement.histograms.clear();
  common.measurement.samples.clear();
  common.measurement.slow.clear();
  common.measurement.costs.clear();
  common.measurement.lane_texels.clear();
  if (is_chase(common.experiment)) common.experiment.edit<Chase>().listed.clear();
  OrderedJson stated{{"sweep", common.sweep.name},
                     {"path", name_of(common.experiment->path)},
                     {"texel_bytes", common.experiment->texel_bytes}};
  if (!is_chase(common.experiment))
    stated["kernel"] = value_text(common.experiment.value_of("kernel"));
  stated.update(
      differences(common, fields_of({common.sweep, Experiment{common.experiment.kernel()}, {}})));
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
    if (name == "twin" && !recording.source.twin) return;
    if (name == "curve_format" && recording.curve.empty()) return;
    if (name == "limitations" && recording.limitations.empty()) return;
    text += ",\n\"" + name + "\":" + text_of(json_of(field));
  });
  std::vector<std::string> requests;
  for (const Request& request : recording.requests) {
    OrderedJson object;
    visit_request(request, writer_of(object));
    requests.push_back(text_of(object));
  }
  text += ",\n\"requests\":" + array_of_lines(requests);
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

  std::vector<std::span<const Run>> stretches;
  for (auto first = recording.runs.begin(); first != recording.runs.end();) {
    const auto end = std::find_if(first, recording.runs.end(),
                                  [&](const Run& run) { return !same_series(*first, run); });
    stretches.emplace_back(first, end);
    first = end;
  }
  std::vector<std::string> series(stretches.size());
  in_parallel(series.size(), [&](std::size_t i) { series[i] = series_text(stretches[i]); });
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
