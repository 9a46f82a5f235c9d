#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>

#include "host/formats/fields.hpp"
#include "host/formats/files.hpp"
#include "host/formats/json_reading.hpp"
#include "host/formats/limits.hpp"
#include "host/formats/recording_1.hpp"
#include "probes/core/experiment/listing.hpp"
#include "probes/core/experiment/stored.hpp"
#include "texprobe/detail/parsing.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

/// A larger text is built into a document only if it names a schema of ours, to spare the memory.
constexpr std::size_t most_foreign_bytes = mib;

/// What the runs take over from `common` is copied for each, so a small file could fill memory. A
/// file may have this many values copied, or as many as it has bytes.
constexpr std::size_t least_copy_allowance = std::size_t{1} << 22U;

using detail::within;

Stored stored_number(const Json& json) {
  if (const auto whole = json.as<std::uint64_t>()) return *whole;
  const std::optional<double> number = json.as<double>();
  expect(number.has_value(), json, "a number that fits a double");
  const bool whole = *number >= 0 && *number < 0x1p53 && *number == std::floor(*number);
  return whole ? Stored{static_cast<std::uint64_t>(*number)} : *number;
}

Stored stored_in(const Json& json) {
  switch (json.kind()) {
    case JsonKind::number: return stored_number(json);
    case JsonKind::string: return std::string{json.text()};
    case JsonKind::boolean: return json.text() == "true";
    case JsonKind::null: return {};
    default: break;
  }
  Coord shape{};
  expect(json.items().size() == shape.size(), json, "one value, or [x, y, z]");
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    expect(json.items()[axis].kind() == JsonKind::number, json, "one value, or [x, y, z]");
    from_stored(stored_number(json.items()[axis]), shape[axis]);
  }
  return shape;
}

template <class T>
void read(const Json& json, T& value) {
  from_stored(stored_in(json), value);
}

/// Most of a recording is counts and cycles.
void read(const Json& json, std::uint32_t& value) {
  if (const auto number = json.as<std::uint32_t>())
    value = *number;
  else
    from_stored(stored_in(json), value);
}

/// A parameter of an experiment that is being read.
struct FieldIn {
  const Field* field;
  Parameters* parameters;
};

void read(const Json& json, FieldIn& in) { in.field->set(*in.parameters, stored_in(json)); }

void read(const Json& json, Sweep& sweep) {
  const auto name = held_in<std::string>(stored_in(json), "text");
  sweep = from_later_release([&] { return sweep_called(name); });
}

void read(const Json& json, Histogram& histogram) {
  const std::span<const Json> items = json.items();
  expect(json.kind() == JsonKind::array && items.size() % 2 == 0, json,
         "a list of cycles and counts by turns");
  histogram.reserve(items.size() / 2);
  for (std::size_t i = 0; i < items.size(); i += 2) {
    std::uint32_t cycles = 0;
    std::uint32_t count = 0;
    read(items[i], cycles);
    read(items[i + 1], count);
    if (count != 0) histogram.emplace_back(cycles, count);
  }
  if (std::ranges::adjacent_find(histogram, std::greater_equal{}, &Histogram::value_type::first) ==
      histogram.end())
    return;
  std::ranges::sort(histogram);
  for (const auto& [cycles, count] : std::exchange(histogram, {})) histogram[cycles] += count;
}

template <class T>
void read(const Json& json, std::vector<T>& values) {
  expect(json.kind() == JsonKind::array, json, "a list");
  values.assign(json.items().size(), T{});
  for (std::size_t i = 0; i < values.size(); ++i) read(json.items()[i], values[i]);
}

template <class T>
void read(const Json& json, std::map<std::string, T>& values) {
  expect(json.kind() == JsonKind::object, json, "an object");
  for (const auto& [name, value] : json.fields()) read(value, values[std::string{name}]);
}

/// A visitor that fills each field that `object` has, and leaves the others as they are.
auto reader_of(const Json& object) {
  expect(object.kind() == JsonKind::object, object, "an object");
  // A run has few of the many fields, and a name's length and initial rule out most of the others.
  const auto digest_of = [](std::string_view name) {
    return static_cast<std::uint8_t>(name.empty() ? 0 : (26 * std::ssize(name)) + name.front());
  };
  std::bitset<256> digests;
  for (const JsonField& field : object.fields()) digests.set(digest_of(field.name));
  return [&object, digests, digest_of](std::string_view name, auto& field) {
    if (!digests[digest_of(name)]) return;
    if (const Json* const found = object.find(name)) within(name, [&] { read(*found, field); });
  };
}

const Json& member(const Json& object, const char* name) {
  const Json* const found = object.find(name);
  if (found == nullptr) throw InputError(std::string{"\""} + name + "\" is missing");
  return *found;
}

template <class Action>
void for_each_in(const Json& object, const char* name, Action action) {
  const Json& list = member(object, name);
  within(name, [&] { expect(list.kind() == JsonKind::array, list, "a list"); });
  for (std::size_t i = 0; i < list.items().size(); ++i)
    within(std::string{name} + "[" + std::to_string(i) + "]", [&] { action(list.items()[i]); });
}

void check_timed_run(const Run& run) {
  const Measurement& m = run.measurement;
  const bool timed = !m.launch_ns.empty() && std::ranges::min(m.launch_ns) > 0 && m.passes > 0 &&
                     m.operations > 0 && m.clock_mhz > 0;
  demand(m.samples.empty() && m.histograms.empty(), "only a chase has samples or histograms");
  demand(std::ranges::count(m.costs, 0U) == 0, "costs must all be above 0");
  if (!timed && m.costs.empty() && m.unanswered.empty())
    throw InputError("launch_ns, passes, operations and clock_mhz must all be above 0");
}

void check_run(const Run& run) {
  run.experiment.check(nullptr);
  if (!is_chase(run.experiment)) {
    check_timed_run(run);
    return;
  }

  const Measurement& m = run.measurement;
  const std::uint64_t due = std::uint64_t{run.chase().timed_fetches} * run.chase().warps;
  std::uint64_t kept = m.samples.size();
  for (const Histogram& histogram : m.histograms) kept += total(histogram);
  // A warp that never ran left no times.
  if (kept > due || (kept < due && m.resident_warps == run.chase().warps))
    throw InputError("it holds " + std::to_string(kept) + " times for " + std::to_string(due) +
                     " timed fetches");
  if (is_listed(run.chase()) && m.resident_warps > 0 && m.unanswered.empty()) {
    demand(run.chase().slow_cycles > 0 || m.samples.size() == due,
           "a list without slow_cycles must keep samples");
    slow_fetches(run.chase(), m);
  }
  if (m.window_fetches < 0) throw InputError("window_fetches is negative");
}

std::size_t values_in(const Run& run) {
  const Measurement& m = run.measurement;
  std::size_t values = m.samples.size() + m.launch_ns.size() + m.costs.size() +
                       ((m.unanswered.size() + m.slow.size() + m.assumed.size()) / 8);
  for (const Histogram& histogram : m.histograms) values += 1 + histogram.size();
  return values + (is_chase(run.experiment) ? run.chase().listed.size() / 8 : 0);
}

/// The kernel that `fields` name, or else the `usual` one.
const Kernel* kernel_in(const Json& fields, const Kernel* usual) {
  std::optional<std::string> name;
  reader_of(fields)("kernel", name);
  if (!name) return usual;
  return within("kernel",
                [&] { return from_later_release([&] { return &kernel_called(*name); }); });
}

/// Fills in those fields of `run` that its kernel has, and that `fields` give.
void read_run(const Json& fields, Run& run, bool names_its_kernel = true) {
  const auto reader = reader_of(fields);
  reader("sweep", run.sweep);
  const Kernel& kernel = run.experiment.kernel();
  Parameters& parameters = run.experiment.edit();
  for (const Field& field : kernel.fields) {
    FieldIn in{&field, &parameters};
    if (names_its_kernel || field.name != "kernel") reader(recorded_name(field), in);
  }
  visit_measurement(run.measurement, reader);
  auto& readings = run.measurement.readings;
  for (const char* const name : kernel.readings) {
    std::optional<double> reading;
    if (fields.find(name) == nullptr) continue;
    reader(name, reading);
    readings.erase(name);
    if (reading) readings.emplace(name, *reading);
  }
}

void read_series(const Json& series, bool of_version_1, std::vector<Run>& runs,
                 std::size_t& copy_allowance) {
  const Json& common = member(series, "common");
  const Kernel& usual = *within("common", [&] { return kernel_in(common, &Chase::kernel()); });
  // A series may hold runs of several kernels, each of which takes its own fields from `common`.
  std::map<const Kernel*, Run> starts;
  const auto start_for = [&](const Kernel& kernel) -> const Run& {
    const auto [start, is_new] =
        starts.try_emplace(&kernel, Run{custom_sweep, Experiment{kernel}, {}});
    if (is_new)
      within("common", [&, &run = start->second] { read_run(common, run, &kernel == &usual); });
    return start->second;
  };
  const std::size_t copied = values_in(start_for(usual)) * member(series, "runs").items().size();
  demand(copied <= copy_allowance, "common: it holds too many times to copy into every run");
  copy_allowance -= copied;
  for_each_in(series, "runs", [&](const Json& fields) {
    read_run(fields, runs.emplace_back(start_for(*kernel_in(fields, &usual))));
    if (of_version_1) recording_1::add_launch(runs.back().experiment);
    check_run(runs.back());
  });
}

void read_curve_point(const Json& fields, std::vector<CurvePoint>& curve) {
  const std::uint64_t previous_bytes = curve.empty() ? 0 : curve.back().footprint_bytes;
  CurvePoint& point = curve.emplace_back();
  visit_curve_point(point, reader_of(fields));
  if (point.footprint_bytes <= previous_bytes) throw InputError("footprints must increase");
  if (point.cycles.empty() || std::ranges::min(point.cycles) <= 0)
    throw InputError("cycles must be above 0");
}

void read_options(const Json& fields, AnalysisOptions& options) {
  visit_options(options, reader_of(fields));
  demand(options.tolerance > 1, "tolerance must be above 1");
  demand(options.max_error >= 0, "max_error must not be negative");
}

void read_unfinished(const Json& fields, Recording& recording) {
  Unfinished& unfinished = recording.unfinished.emplace();
  visit_unfinished(unfinished, reader_of(fields));
  if (unfinished.settled_runs > recording.runs.size())
    throw InputError("settled_runs exceeds the number of runs");
  // The first format kept the tolerance here.
  read_options(fields, recording.options);
}

void check_schema(const Json& root) {
  std::string schema;
  if (root.kind() == JsonKind::object) reader_of(root)("schema", schema);
  if (schema == recording_schema || schema == recording_1::schema) return;
  if (schema.starts_with("texprobe.findings/"))
    throw InputError("these are findings; give the recording that they came from");
  if (schema.starts_with("texprobe.comparison/"))
    throw InputError("this is a comparison; give one of its recordings");
  if (schema.starts_with("texprobe.mystery/"))
    throw InputError("this is a mystery cache; probe it with --device mystery:FILE");
  if (looks_like_recording(schema))
    throw InputError("its format is " + schema + " and this texprobe reads " +
                     std::string{recording_schema} + "; update texprobe");
  throw InputError("this JSON is not a texprobe recording");
}

}  // namespace

Recording recording_from_json(std::string_view text) {
  const bool foreign =
      text.size() > most_foreign_bytes && text.find("\"texprobe.") == std::string_view::npos;
  if (foreign) check_json(text);
  const JsonDocument document{foreign ? "{}" : text};
  const Json& root = document.root();
  check_schema(root);
  Recording recording;
  const Json& source = member(root, "source");
  within("source", [&] {
    member(source, "kind");
    visit_source(recording.source, reader_of(source));
  });
  visit_provenance(recording, reader_of(root));
  const bool of_version_1 = member(root, "schema").text() == recording_1::schema;
  std::size_t runs = 0;
  for_each_in(root, "series", [&](const Json& series) {
    if (const Json* const list = series.find("runs")) runs += list->items().size();
  });
  recording.runs.reserve(std::min(runs, most_json_items));
  std::size_t copy_allowance = std::max(least_copy_allowance, text.size());
  for_each_in(root, "series", [&](const Json& series) {
    read_series(series, of_version_1, recording.runs, copy_allowance);
  });
  if (root.find("requests") != nullptr) {
    for_each_in(root, "requests", [&](const Json& fields) {
      visit_request(recording.requests.emplace_back(), reader_of(fields));
    });
  }
  if (const Json* const options = root.find("options"))
    within("options", [&] { read_options(*options, recording.options); });
  if (const Json* const unfinished = root.find("unfinished"))
    within("unfinished", [&] { read_unfinished(*unfinished, recording); });
  if (root.find("limits") != nullptr) {
    for_each_in(root, "limits", [&](const Json& fields) {
      visit_limit(recording.limits.emplace_back(), reader_of(fields));
      demand(std::ranges::min(recording.limits.back().extent) > 0, "extent must be above 0");
    });
  }
  if (root.find("curve") != nullptr) {
    for_each_in(root, "curve",
                [&](const Json& fields) { read_curve_point(fields, recording.curve); });
  }
  if (recording.runs.empty() == recording.curve.empty())
    throw InputError("a recording holds either runs or a curve");
  if (of_version_1) recording_1::complete(recording);
  return recording;
}

}  // namespace texprobe::formats
