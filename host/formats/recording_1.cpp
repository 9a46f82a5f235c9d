#include "host/formats/recording_1.hpp"

#include <algorithm>
#include <map>

#include <boost/tokenizer.hpp>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/advise/variants_found.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::formats::recording_1 {
namespace {

using advise::Pattern;
using advise::Variant;

/// `variants` are those of one source.
void add_baseline(const std::vector<Run*>& variants) {
  std::vector<Format> formats;
  for (const Run* const run : variants) find_or_add(formats, run->experiment.as<Variant>().format);
  std::vector<Run> runs;
  for (Run* const run : variants) {
    run->experiment.edit<Variant>().baseline_format = advise::widest_of(formats);
    runs.push_back(*run);
  }
  const std::string defines = advise::fullest_defines(runs);
  for (Run* const run : variants) run->experiment.edit<Variant>().baseline_defines = defines;
}

/// Version 0.3.0 fetched only the start of a long trace, and did not record that.
void mark_cut_traces(std::vector<Run>& runs) {
  constexpr std::uint32_t cut_by_probe = 200'000;
  constexpr std::uint32_t cut_by_advise = 16'384;
  const bool advised_on_more = std::ranges::any_of(runs, [](const Run& run) {
    if (!run.experiment.is<Variant>()) return false;
    const auto& e = run.experiment.as<Variant>();
    return std::uint64_t{e.list_threads} * e.reads > cut_by_advise;
  });
  for (Run& run : runs) {
    const std::uint32_t rows = is_chase(run.experiment) ? run.chase().timed_fetches : 0;
    if (run.sweep == trace::trace_sweep &&
        (rows == cut_by_probe || (rows == cut_by_advise && advised_on_more)))
      run.sweep = trace::trace_part_sweep;
  }
}

/// The request behind the `words` of one command, which start with "texprobe".
Request request_in(const std::vector<std::string>& words) {
  constexpr std::array flags{"raw", "all", "force", "quiet", "resume", "broken-timer"};
  Request request;
  auto word = std::ranges::find_if(
      words, [](const std::string& w) { return w != "texprobe" && w != "probe"; });
  if (word != words.end()) request.probe = *word++;
  for (; word != words.end(); ++word) {
    if (!word->starts_with("--")) {
      if (request.probe == "advise" && *word != "-q") request.options["pattern"] = {*word};
      continue;
    }
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(2, equals - 2);
    std::string& text = request.options[name].emplace_back();
    if (equals != std::string::npos)
      text = word->substr(equals + 1);
    else if (std::ranges::count(flags, name) == 0 && word + 1 != words.end())
      text = *++word;
  }
  request.device = request.text("device").value_or("");
  for (const char* const name :
       {"device", "record", "json", "csv", "out", "note", "raw", "all", "force", "quiet", "resume"})
    request.options.erase(name);
  return request;
}

/// The first format has its commands only as a shell would take them, with "; " between.
std::vector<Request> requests_in(const std::string& command_line) {
  // Nothing is escaped within single quotes, so a quote in a word is all that a backslash stood
  // for.
  const std::string line = joined(split(command_line, "'\\''"), {}, "");
  const boost::tokenizer<boost::escaped_list_separator<char>> words{line, {"", " ", "'"}};
  std::vector<std::vector<std::string>> commands(1);
  for (const std::string& word : words) {
    if (word == "texprobe" && !commands.back().empty() && commands.back().back().ends_with(';')) {
      commands.back().back().pop_back();
      commands.emplace_back();
    }
    commands.back().push_back(word);
  }
  std::vector<Request> requests;
  for (const std::vector<std::string>& command : commands)
    if (!command.empty()) requests.push_back(request_in(command));
  return requests;
}

/// The first format has these facts only in the words that it gave its readers.
void read_sentences(Recording& recording) {
  Source& source = recording.source;
  source.twin = source.kind == SourceKind::simulated && source.device.starts_with("twin");
  if (source.device == "MT4G size sweep") source.curve_format = CurveFormat::mt4g;
  if (source.device == "gpu-benches latency table") source.curve_format = CurveFormat::gpu_benches;
  for (Run& run : recording.runs) {
    Measurement& m = run.measurement;
    m.failed_check = m.unanswered.starts_with("a self-check failed: ");
    m.assumed_sets = m.assumed.find("that successive lines go round the sets") != std::string::npos;
  }
  recording.requests = requests_in(recording.command_line);
  if (recording.requests.empty() || recording.study == "several") return;
  const std::string given = recording.requests.front().text("tolerance").value_or("");
  if (const double tolerance = detail::read_number<double>(given).value_or(0); tolerance > 1)
    recording.options.tolerance = tolerance;
}

}  // namespace

void add_launch(Experiment& experiment) {
  if (!experiment.is<Variant>() || experiment.as<Variant>().kind == Pattern::user_kernel) return;
  auto& e = experiment.edit<Variant>();
  check_pattern(e);
  e.grid = grid_of(e);
  e.block = advise::usual_block(e.grid);
}

void complete(Recording& recording) {
  read_sentences(recording);
  mark_cut_traces(recording.runs);
  std::map<std::uint32_t, std::vector<Run*>> by_kernel;
  for (Run& run : recording.runs) {
    Experiment& e = run.experiment;
    if (e.is<advise::Upload>()) {
      auto& upload = e.edit<advise::Upload>();
      upload.footprint_bytes = volume(upload.extent) * upload.texel_bytes;
    }
    if (e.is<Variant>() && e.as<Variant>().kind == Pattern::user_kernel)
      by_kernel[e.as<Variant>().source_digest].push_back(&run);
  }
  for (const auto& [digest, variants] : by_kernel) add_baseline(variants);
}

}  // namespace texprobe::formats::recording_1
