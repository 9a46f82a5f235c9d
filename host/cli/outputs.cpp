#include "host/cli/outputs.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <utility>

#include "host/formats/files.hpp"
#include "host/report/document/document.hpp"
#include "host/report/terminal/results_text.hpp"
#include "texprobe/detail/parallel.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {
namespace {

namespace fs = std::filesystem;

bool same_place(const std::string& a, const std::string& b) {
  return a == "-" || b == "-" ? a == b : formats::same_file(a, b);
}

}  // namespace

void Outputs::add_options(CommandLine& line) {
  line.add(
      grouped(output_group, {{"all", "", "show all the tables, and every estimate"},
                             {"json", "FILE", "write the findings; - is standard output"},
                             {"csv", "FILE", "write the table of points; - is standard output"}}));
  add_force_option(line);
}

void Outputs::add_force_option(CommandLine& line) {
  line.add(grouped(
      output_group,
      {{"force", "",
        "also replace a file that is no unchanged output, such as a recording; never an input"}}));
}

void Outputs::add_report_option(CommandLine& line, const std::string& more) {
  line.add("output,o", "FILE", "write a report: Markdown if FILE ends in .md, or else HTML" + more);
}

void Outputs::add_recording_options(CommandLine& line) {
  line.add(grouped(output_group, {{"record", "FILE", "save the recording; - is standard output"},
                                  {"raw", "", "show the measurements, and no estimates"}}));
}

Outputs::Outputs(const CommandLine& line, Content json)
    : force_{line.has("force")}, all_{line.has("all")}, raw_{line.has("raw")} {
  if (raw_ && (all_ || line.has("json")))
    throw InputError(
        "--raw has no estimates for --json or --all; --csv and --record save its measurements");
  for (const auto& [option, content] :
       {std::pair{"record", Content::recording}, {"json", json}, {"csv", Content::points}}) {
    if (const auto name = line.text(option)) add(content, *name);
  }
  if (const auto name = line.text("emit")) {
    add(Content::code, *name);
    code_ = std::make_shared<std::string>();
  }
  if (const auto name = line.text("output")) {
    const std::string ending =
        boost::algorithm::to_lower_copy(fs::path{*name}.extension().string());
    if (ending == ".json" || ending == ".csv" || ending == ".pdf")
      throw InputError("--output " + *name +
                       ": a report is HTML or Markdown; end its name in .html or .md");
    add(ending == ".md" || ending == ".markdown" ? Content::markdown : Content::page, *name);
  }
}

void Outputs::add(Content content, const std::string& name, Due due) {
  for (const Destination& other : destinations_)
    if (same_place(other.name, name))
      throw InputError("two results would go to " + (name == "-" ? "standard output" : name) +
                       "; give each its own file");
  if (name != "-") {
    formats::check_writable(name);
    if (content == Content::recording) {
      using enum RecordingFile::Earlier;
      const RecordingFile::Earlier other = force_ ? replace : keep;
      recording_file_ = std::make_shared<RecordingFile>(name, continues_ ? complete : other);
    } else if (due == Due::always && recording_file_) {
      recording_file_->add_derived({name, content, force_});
    }
  }
  destinations_.insert(content == Content::recording ? destinations_.begin() : destinations_.end(),
                       {content, name, content == Content::recording ? Due::always : due});
}

void Outputs::add_own_recording(const std::string& name) {
  if (!force_) check_extensible(name);
  continues_ = true;
  add(Content::recording, name);
}

bool Outputs::keeps_recording() const {
  return std::ranges::count(destinations_, Content::recording, &Destination::content) > 0;
}

std::function<void(std::string)> Outputs::code_taker() const {
  if (!code_) return {};
  return [code = code_](std::string text) { *code = std::move(text); };
}

void Outputs::check() const {
  if (measured_) return;
  for (const auto& [content, name, due] : destinations_)
    if (name != "-" && (!continues_ || content != Content::recording))
      OutputFile{name, content, force_}.check();
}

void Outputs::write(const std::function<std::string(Content)>& text_of, std::ostream& out,
                    const std::string& otherwise) const {
  check();
  std::string failures = failure_;
  std::vector<std::string> texts(destinations_.size());
  in_parallel(texts.size(), [&](std::size_t i) {
    if (destinations_[i].content != Content::recording)
      texts[i] = text_of(destinations_[i].content);
  });
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto& [content, name, due] = destinations_[i];
    if (content == Content::recording) continue;
    const std::string& text = texts[i];
    if (content == Content::code && text.empty()) {
      failures +=
          (failures.empty() ? "" : "; ") + name + " was not written, since there is no winner";
      continue;
    }
    if (name == "-") {
      out << text;
      continue;
    }
    try {
      OutputFile{name, content, force_}.write(text);
      spdlog::info("wrote {}", printable(name));
    } catch (const std::runtime_error& error) {
      failures += (failures.empty() ? "" : "; ") + std::string{error.what()};
    }
  }
  if (std::ranges::count(destinations_, "-", &Destination::name) == 0) out << otherwise;
  if (!failures.empty()) throw RunError(failures);
}

void Outputs::write(const Results& results, std::ostream& out, const std::string& otherwise) const {
  // Without its seal, the table would be a curve like any other.
  demand(
      !results.recording.source.sealed ||
          std::ranges::count(destinations_, Content::points, &Destination::content) == 0,
      "this recording is of a sealed cache, and `analyze` would give its answers from a table of "
      "points; drop --csv, and read the measurements in the terminal");
  // A refusal comes before the warnings.
  check();
  if (otherwise.empty() || std::ranges::count(destinations_, "-", &Destination::name) > 0)
    for (const std::string& warning : results.findings.warnings)
      spdlog::warn("warning: {}", warning);
  const auto text_of = [&](Content content) {
    switch (content) {
      case Content::findings: return formats::findings_to_json(results.findings);
      case Content::points: return formats::points_to_csv(results.recording);
      case Content::code: return *code_;
      case Content::page: return report::html_of(report::describe(results));
      default: return report::markdown_of(report::describe(results));
    }
  };
  write(text_of, out, otherwise);
}

void Outputs::deliver(const Results& results, const Invocation& invocation) const {
  if (invocation.findings != nullptr) *invocation.findings = results.findings;
  Results shown = results;
  shown.in_full = all_;
  shown.emits = code_ != nullptr;
  write(results, *invocation.out, lab::shown_text(std::move(shown), raw_, invocation.columns));
}

void Outputs::save_progress(Recording so_far) const {
  if (recording_file_) recording_file_->save_in_background(std::move(so_far));
}

Outputs Outputs::save(const Recording& recording, std::ostream& out) const {
  Outputs rest = *this;
  rest.measured_ = true;
  if (recording.unfinished)
    std::erase_if(rest.destinations_, [](const Destination& d) { return d.due != Due::always; });
  if (!recording_file_) {
    if (keeps_recording()) out << formats::recording_to_json(recording) << std::flush;
    return rest;
  }
  const fs::path file = destinations_.front().name;
  const auto folder_of = [](const fs::path& name) { return fs::absolute(name).parent_path(); };
  const auto is_beside = [&](const Destination& d) {
    return d.name != "-" && same_place(folder_of(d.name), folder_of(file));
  };
  try {
    const fs::path written = recording_file_->save(recording);
    spdlog::info("wrote {}", printable(written.string()));
    if (written == file) return rest;
    if (!recording.unfinished)
      rest.failure_ = "something else has written " + file.string() +
                      " meanwhile, so this one is in " + written.string();
    for (Destination& d : rest.destinations_) {
      if (is_beside(d)) d.name = written.parent_path() / fs::path{d.name}.filename();
    }
  } catch (const std::runtime_error& error) {
    rest.failure_ = error.what();
    if (formats::holds_anything(file)) {
      std::erase_if(rest.destinations_, is_beside);
      rest.failure_ += recording_file_->holds_part()
                           ? "; it holds the first part of this run, which --resume can complete"
                           : "; the recording that is there stays, with its own findings";
    }
  }
  return rest;
}

}  // namespace texprobe::cli
