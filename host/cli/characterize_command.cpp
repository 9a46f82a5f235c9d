#include <spdlog/spdlog.h>

#include <filesystem>

#include "commands.hpp"
#include "measuring.hpp"
#include "options.hpp"
#include "outputs.hpp"
#include "studies.hpp"
#include "text.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;

/// The folder asked for, or else a new one. Making it is what claims it, so runs that start at
/// the same moment get different folders.
fs::path make_folder(const std::optional<std::string>& asked) {
  std::error_code error;
  fs::path folder = asked.value_or("texprobe-out");
  if (asked) {
    fs::create_directories(folder, error);
  } else {
    for (int n = 2;
         !fs::create_directory(folder, error) && (!error || error == std::errc::file_exists); ++n) {
      folder = "texprobe-out-" + std::to_string(n);
    }
  }
  if (error)
    throw InputError("cannot make the folder '" + folder.string() + "': " + error.message());
  return folder;
}

}  // namespace

void run_characterize(const Invocation& invocation) {
  CommandLine line{
      "characterize [OPTIONS]",
      "Runs every probe, and saves DIR/recording.json, DIR/findings.json and DIR/report.html.",
      "characterize --out my-gpu"};
  line.add("out", "DIR", "where to save (default: a new folder, texprobe-out or texprobe-out-N)");
  add_axis(line, "path");
  add_tolerance(line);
  add_device(line);
  add_provenance(line);
  Outputs::add_options(line);
  if (!line.parse(invocation)) return;

  const studies::Axes axes = read_axes(line);
  Recording recording = start_recording(line, invocation, "characterize");
  const std::unique_ptr<Device> device = open_device(line);
  // --json and --csv may name files in the folder, but a fault in them must not leave one behind.
  const std::optional<std::string> asked = line.text("out");
  if (asked) make_folder(asked);
  Outputs outputs{line};
  const fs::path folder = make_folder(asked);
  outputs.add(Outputs::Content::recording, folder / "recording.json");
  outputs.add(Outputs::Content::findings, folder / "findings.json");
  outputs.add(Outputs::Content::page, folder / "report.html");

  spdlog::info("characterizing {}", device->source().kind == SourceKind::simulated
                                        ? "a simulated cache"
                                        : report::printable(device->source().device));
  measure(line, *device, recording,
          [&](studies::Campaign& campaign) { studies::characterize(campaign, axes); });
  outputs.deliver(recording, analyze(recording, read_analysis_options(line)), invocation);
}

}  // namespace texprobe::cli
