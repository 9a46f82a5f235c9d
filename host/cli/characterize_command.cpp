#include <spdlog/spdlog.h>

#include <filesystem>

#include "host/cli/command_line.hpp"
#include "host/cli/measuring.hpp"
#include "host/cli/options.hpp"
#include "host/formats/files.hpp"
#include "host/formats/inputs.hpp"
#include "probes/characterize/characterize.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto usual_folder = "texprobe-out";

/// The folder asked for, or else a new one.
fs::path make_folder(const std::optional<std::string>& asked) {
  if (!asked) return formats::make_new_folder(usual_folder);
  formats::make_folder(*asked);
  return *asked;
}

/// Of the folders that `characterize` has named here, the one whose recording is the newest.
fs::path newest_folder() {
  fs::path newest;
  auto newest_time = fs::file_time_type::min();
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator{".", error}) {
    const fs::path folder = entry.path().filename();
    const auto time = fs::last_write_time(folder / "recording.json", error);
    if (error || !folder.string().starts_with(usual_folder) || time < newest_time) continue;
    newest = folder;
    newest_time = time;
  }
  if (newest.empty())
    throw InputError("no texprobe-out folder here holds a recording; name one with --resume DIR");
  return newest;
}

/// Adds the findings and the report, but none that was written at `since` or later.
void add_folder(Outputs& outputs, const fs::path& folder,
                fs::file_time_type since = fs::file_time_type::max()) {
  for (const auto& [content, name] : {std::pair{Outputs::Content::findings, "findings.json"},
                                      {Outputs::Content::page, "report.html"}}) {
    std::error_code absent;
    if (fs::last_write_time(folder / name, absent) < since)
      outputs.add(content, folder / name, Outputs::Due::always);
  }
}

std::vector<Option> deciding_options() {
  std::vector options{option_of(setting::path)};
  append(options, analysis_options(true));
  options.push_back(seed_option);
  return options;
}

std::vector<Path> paths_in(const OptionValues& given) {
  return axes_from({setting::path}, given).of(setting::path);
}

void measure_all(NamedDevice device, const std::vector<Path>& paths, Recording recording,
                 const Outputs& outputs, const Invocation& invocation) {
  const Source& source = device.device->source();
  spdlog::info("characterizing {}", source.kind == SourceKind::simulated
                                        ? "a simulated cache"
                                        : printable(source.device));
  const Plan plan = [&](Campaign& campaign) {
    characterize(campaign, Axes{}.with(setting::path, paths));
  };
  measure(std::move(device), plan, paths, std::move(recording), outputs, invocation);
}

void start(const CommandLine& line, const Invocation& invocation) {
  if (!line.operands().empty())
    throw InputError("unexpected argument '" + line.operands().front() +
                     "'; name a folder with --out");
  const std::vector<Path> paths = paths_in(line);
  const Request request = line.request_to("characterize", deciding_options());
  Recording recording = start_recording(line, invocation, request);
  NamedDevice device = open_device(line, request);
  demand(!device.device->source().sealed,
         "a sealed cache cannot be characterized, since `analyze` would give its answers from the "
         "folder; run single probes");
  // --json and --csv may name files in the folder, but a fault in them must not leave one behind.
  const std::optional<std::string> asked = line.text("out");
  if (asked) make_folder(asked);
  Outputs outputs{line};
  outputs.check();
  const fs::path folder = make_folder(asked);
  const std::string file = folder / "recording.json";
  // A run that is under way has saved part of its recording, which must not be taken for an old
  // one.
  formats::claim_file(file);
  formats::check_not_input(file);
  if (!line.has("force") && formats::holds_recording(file))
    throw InputError(file +
                     " holds a recording; choose another --out, replace it with --force, or "
                     "complete it with --resume");
  outputs.add(Outputs::Content::recording, file);
  add_folder(outputs, folder);
  measure_all(std::move(device), paths, std::move(recording), outputs, invocation);
}

fs::path folder_to_resume(const CommandLine& line) {
  if (line.operands().empty())
    return line.has("out") ? fs::path{*line.text("out")} : newest_folder();
  if (line.has("out"))
    throw InputError("--resume writes into the folder that it reads; drop --out");
  const fs::path named = line.operands().front();
  return named.filename() == "recording.json" ? named.parent_path() : named;
}

/// The options that shaped the plan come from the recording. They may be given again, unchanged.
void check_resumed_options(const OptionValues& given, const Recording& recording) {
  for (const Option& option : deciding_options()) {
    if (!given.has(option.name)) continue;
    const Request one{{{{option.name, given.texts(option.name)}}}, recording.study};
    const bool same =
        options_from(one, recording.options) == recording.options &&
        (!one.has(seed_option.name) || seed_of(one) == recording.seed) &&
        (!one.has(setting::path.option) || paths_in(one) == recording.unfinished->paths);
    demand(same, fmt::format("--{} is not as in the run that is resumed, `{}`; drop it",
                             option.name, recording.command_line));
  }
}

void resume(const CommandLine& line, const Invocation& invocation) {
  const fs::path folder = folder_to_resume(line);
  const std::string file = folder / "recording.json";
  Recording recording = formats::load_recording(file);
  if (recording.study != "characterize")
    throw InputError(file + " is not a characterization, so it cannot be resumed");
  if (!recording.unfinished) {
    spdlog::info("{} is complete already", printable(file));
    if (formats::holds_recording(folder / "unfinished" / "recording.json"))
      spdlog::info("a later run stopped early; complete it with --resume {}",
                   printable((folder / "unfinished").string()));
    Outputs outputs{line};
    add_folder(outputs, folder, fs::last_write_time(file));
    outputs.deliver(lab::shown_results(recording, read_analysis_options(line, recording.options)),
                    invocation);
    return;
  }
  check_resumed_options(line, recording);
  const std::vector<Path> paths = recording.unfinished->paths;
  Outputs outputs{line};
  outputs.add_own_recording(file);
  add_folder(outputs, folder);
  NamedDevice device = open_device(line, {}, recording.unfinished->device);
  const Source& source = device.device->source();
  demand(same_kind(source, recording.source),
         file + " is of " + recording.source.device + ", and --device " + device.name +
             " is not that with the same driver and toolkit; pick another, or start anew");
  // A recording of version 0.2.0 does not name its card.
  demand(recording.source.card.empty() || recording.source.card == source.card,
         file + " is of the card GPU-" + recording.source.card + ", and --device " + device.name +
             " is another of its kind, GPU-" + source.card +
             "; pick that card from `nvidia-smi -L`, or start anew");
  recording.command_line += "; " + invocation.line;
  recording.requests.push_back(line.request_to(recording.study, deciding_options()));
  recording.note = line.text("note").value_or(recording.note);
  spdlog::info("resuming {} after {} runs", printable(file), recording.runs.size());
  measure_all(std::move(device), paths, std::move(recording), outputs, invocation);
}

}  // namespace

void run_characterize(const Invocation& invocation) {
  CommandLine line{
      "characterize [OPTIONS] [--resume [DIR]]",
      "Runs every probe, and saves DIR/recording.json, DIR/findings.json and DIR/report.html.",
      "characterize --out my-gpu"};
  line.add("out", "DIR", "where to save (default: a new folder, texprobe-out or texprobe-out-N)");
  line.add_flag(
      "resume",
      "complete the run that was stopped in DIR (default: --out, or the newest texprobe-out)");
  line.add(deciding_options());
  add_device(line);
  add_note(line);
  Outputs::add_options(line);
  if (line.parse(invocation, 0, 1)) (line.has("resume") ? resume : start)(line, invocation);
}

}  // namespace texprobe::cli
