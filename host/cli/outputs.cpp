#include "outputs.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "files.hpp"
#include "formats.hpp"
#include "sheets.hpp"
#include "studies.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;

bool same_file(const std::string& a, const std::string& b) {
  if (a == "-" || b == "-") return a == b;
  std::error_code error;
  if (fs::is_other(fs::status(a, error))) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a, error), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b, error), error);
}

bool holds_recording(const std::string& name) {
  std::error_code ignored;
  if (!fs::is_regular_file(name, ignored)) return false;
  std::string start(256, '\0');
  std::ifstream{name}.read(start.data(), static_cast<std::streamsize>(start.size()));
  return formats::looks_like_recording(start);
}

/// A probe shows its figure and its answers, and a characterization its summary.
std::string terminal_text(const Recording& recording, const Findings& findings, bool all) {
  std::string text = report::source_text(findings.source) + report::curve_text(recording);
  std::vector<Estimate> shown = findings.estimates;
  const studies::Study* const study =
      recording.runs.empty() ? nullptr : studies::find_study(recording.study);
  if (study != nullptr) {
    const std::string custom = report::figure_text(recording, Sweep::custom);
    text += custom.empty() ? report::figure_text(recording, study->shown) : custom;
    text += report::classic_text(recording, findings);
    std::erase_if(shown, [&](const Estimate& e) {
      return !all && std::ranges::count(study->answers, e.name) == 0;
    });
  }
  text += report::advice_text(findings);
  if (!all && (recording.study == "characterize" || recording.study == "advise")) shown.clear();
  if (!all && recording.study == "characterize") text += report::summary_text(findings);
  if (!all) {
    for (const report::Sheet& sheet : report::take_sheets(shown)) text += report::sheet_text(sheet);
  }
  if (!shown.empty()) text += "\n" + report::estimates_text(shown);
  return text + report::warnings_text(findings);
}

}  // namespace

void Outputs::add_options(CommandLine& line) {
  line.add("json", "FILE", "write the findings; - is standard output");
  line.add("csv", "FILE", "write the table of points; - is standard output");
  line.add_flag("all", "list every estimate in the terminal");
  line.add_flag("force", "allow an earlier recording to be replaced");
}

void Outputs::add_record_option(CommandLine& line) {
  line.add("record", "FILE", "save the recording; - is standard output");
}

Outputs::Outputs(const CommandLine& line, std::string input)
    : input_{std::move(input)}, force_{line.has("force")}, all_{line.has("all")} {
  for (const auto& [option, content] : {std::pair{"record", Content::recording},
                                        {"json", Content::findings},
                                        {"csv", Content::points}}) {
    if (const auto name = line.text(option)) add(content, *name);
  }
}

void Outputs::add(Content content, const std::string& name) {
  for (const Destination& other : destinations_) {
    if (same_file(other.name, name)) {
      throw InputError("two results would go to " + (name == "-" ? "standard output" : name) +
                       "; give each its own file");
    }
  }
  if (name != "-") {
    formats::check_writable(name);
    if (!input_.empty() && same_file(input_, name))
      throw InputError(name + " is the input; write the result to another file");
    if (!force_ && holds_recording(name))
      throw InputError(name +
                       " holds a recording; choose another name, or replace it with --force");
  }
  destinations_.insert(content == Content::recording ? destinations_.begin() : destinations_.end(),
                       {content, name});
}

void Outputs::deliver(const Recording& recording, const Findings& findings,
                      std::ostream& out) const {
  std::string failures;
  bool out_taken = false;
  for (const auto& [content, name] : destinations_) {
    std::string text;
    switch (content) {
      case Content::recording: text = formats::recording_to_json(recording); break;
      case Content::findings: text = formats::findings_to_json(findings); break;
      case Content::points: text = formats::points_to_csv(recording); break;
    }
    if (name == "-") {
      out << text;
      out_taken = true;
      continue;
    }
    try {
      formats::write_file(name, text);
      spdlog::info("wrote {}", report::printable(name));
    } catch (const RunError& error) {
      failures += (failures.empty() ? "" : "; ") + std::string{error.what()};
    }
  }
  if (out_taken) {
    for (const std::string& warning : findings.warnings) spdlog::warn("warning: {}", warning);
  } else {
    out << terminal_text(recording, findings, all_);
  }
  if (!failures.empty()) throw RunError(failures);
}

}  // namespace texprobe::cli
