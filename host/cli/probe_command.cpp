#include "command_line.hpp"
#include "limits.hpp"
#include "measuring.hpp"
#include "options.hpp"
#include "study.hpp"

namespace texprobe::cli {
namespace {

/// Enough for 128 parts, which a large GPU runs side by side, and about 30 MB of a recording.
constexpr std::size_t rows_in_a_sample = std::size_t{1} << 19U;

void list_probes(const Invocation& invocation) {
  report::Table table{{"probe", "question"}};
  for (const studies::Study& study : studies::all_studies())
    table.push_back({std::string{study.name}, std::string{study.question}});
  invocation.list("probe NAME [OPTIONS]", table, "probe size --path tex1d");
}

const studies::Study& study_called(const std::string& name) {
  if (const studies::Study* const study = studies::find_study(name)) return *study;

  throw InputError(
      (name.starts_with('-') ? "a probe's name must come before '" : "unknown probe '") + name +
      "'; choose from " + joined(studies::all_studies(), &studies::Study::name));
}

void read_trace(const CommandLine& line, studies::Axes& axes) {
  std::optional<Coord> size;
  line.read_into(size, "size", parse_size);
  take_trace(axes, formats::load_trace(*line.text("trace"), {size}));
  axes.sampled_rows = rows_in_a_sample;
}

/// A recording that is too large to be read again would be lost.
void check_room_for_trace(const studies::Axes& axes) {
  // A fetch's place and time, as it is and with a padding. A sample's leads triple its fetches.
  constexpr std::size_t bytes_of_a_row = 40;
  const std::size_t bytes = bytes_of_a_row * std::min(axes.trace.size(), 3 * rows_in_a_sample);
  const std::size_t settings =
      studies::subjects_of(axes, {Path::tex1d}).size() * axes.of(setting::carveout, {0}).size();
  demand(settings * bytes <= formats::most_input_bytes,
         fmt::format("a recording holds this trace for at most {} paths, texel sizes and "
                     "carve-outs in all, and not {}; record them in several files",
                     formats::most_input_bytes / bytes, settings));
}

}  // namespace

void run_probe(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  if (words.empty() || words.front() == "--help" || words.front() == "-h") {
    list_probes(invocation);
    return;
  }
  const studies::Study& study = study_called(words.front());
  const std::string command = "probe " + words.front();
  CommandLine line{command + " [OPTIONS]", std::string{study.question},
                   command + " " + std::string{study.example}};
  for (const Setting& s : study.settings) add_axis(line, s);
  if (study.name == Parts<Probe::spread>::name) add_tolerance(line);
  if (study.name == Parts<Probe::latency>::name)
    line.add_flag("broken-timer", "time as a careless program would, for the first lab");
  if (study.name == Parts<Probe::trace>::name) {
    line.add("trace", "FILE",
             "your own x[,y[,z]] coordinates, as CSV or .npy, which one lane fetches in order");
    line.add("size", "W[xH[xD]]", "the image, in texels (default: the least that holds the trace)");
  }
  add_device(line);
  add_provenance(line);
  Outputs::add_recording_options(line);
  Outputs::add_options(line);
  if (!line.parse(invocation, 1)) return;

  studies::Axes axes = read_axes(line, study.settings);
  if (line.has("trace")) read_trace(line, axes);
  Recording recording = start_recording(line, invocation, study.name);
  const Outputs outputs{line};
  if (line.has("trace") && outputs.keeps_recording()) check_room_for_trace(axes);
  measure(open_device(line), std::bind_front(studies::probe, std::cref(study)), axes,
          std::move(recording), outputs, invocation);
}

}  // namespace texprobe::cli
