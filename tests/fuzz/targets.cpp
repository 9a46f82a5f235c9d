#include "targets.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

#include "host/cli/options.hpp"
#include "host/devices/model/model_device.hpp"
#include "host/formats/encoding.hpp"
#include "host/formats/files.hpp"
#include "host/formats/launch_reader.hpp"
#include "host/formats/npy.hpp"
#include "host/formats/trace_reader.hpp"
#include "host/report/document/document.hpp"
#include "host/report/terminal/results_text.hpp"
#include "host/teaching/classes/grade_export.hpp"
#include "host/teaching/labs/amounts.hpp"
#include "probes/advise/advise.hpp"
#include "probes/advise/compile/declarations.hpp"
#include "probes/line/line.hpp"
#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"
#include "texprobe/analysis.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::fuzz {
namespace {

using namespace std::string_literals;

void use(const Recording& recording) {
  const Results results = results_of(recording);
  formats::findings_to_json(results.findings);
  formats::points_to_csv(recording);
  report::Terminal terminal;
  report::show_results(terminal, results);
  report::markdown_of(report::describe(results));
}

void read_recording(const std::string& bytes) { use(formats::recording_from_json(bytes)); }

void read_curve(const std::string& bytes) {
  use(formats::recording_from_curve(formats::as_utf8(bytes)));
}

void read_trace(const std::string& bytes) {
  const Trace trace = formats::trace_from(bytes, {});
  for (const auto& row : trace.rows) {
    for (std::size_t axis = 0; axis < row.size(); ++axis)
      if (!(row[axis] >= 0) || row[axis] >= trace.extent[axis])
        throw std::logic_error("a read lies outside the image");
  }
}

/// Every file that it names is one of the fixture's.
void read_launch(const std::string& bytes) {
  const KernelLaunch launch = formats::launch_from(bytes, [](const std::string& name) {
    for (const std::string known : {"image.npy", "colours.npy", "palette.bin", "gains.npy"})
      if (name == known) return formats::view_data(TEXPROBE_FIXTURES "/launch-1/" + known);
    throw InputError("no such file");
  });
  for (const auto* values : {&launch.arguments, &launch.constants})
    for (const LaunchValue& value : *values)
      for (const LaunchLink& link : value.links)
        if (link.at_byte + 8 > value.bytes.size() ||
            link.offset_bytes > launch.memories.at(link.memory).numbers.size_bytes())
          throw std::logic_error("a link lies outside its value or its memory");
}

void read_array(const std::string& bytes) {
  const NumberArray array = formats::array_from_npy(bytes);
  if (array.bytes.size() != array.size_bytes()) throw std::logic_error("an array lacks numbers");
}

void read_program(const std::string& bytes) {
  for (const advise::Declaration& found : advise::outline_of(bytes).declarations)
    if (found.begin >= found.end || found.end > bytes.size())
      throw std::logic_error("a declaration lies outside the source");
}

void read_roster(const std::string& bytes) {
  const lab::Roster roster = lab::roster_from(bytes);
  for (const lab::Student& student : roster.students) {
    const std::string stem = lab::file_stem(student.id);
    if (stem.empty() || stem.starts_with('.') || stem.find('/') != std::string::npos)
      throw std::logic_error("a student's files would not be in their folder");
  }
  const std::array grades{lab::Grade{roster.students.front(), "graded", "", nullptr, {{1, 2, ""}}}};
  if (!lab::fill_export(bytes, roster, grades, {"", "Mystery", 10}).absent.empty())
    throw std::logic_error("a student of the export is not found in it");
}

void read_sheet(const std::string& bytes) {
  for (const auto& [key, answer] : lab::answers_from(bytes, lab::mystery_questions()))
    lab::amount_in(answer, key == "hit" ? "cycles" : "bytes");
}

void read_sweep(const std::string& bytes) { parse_sweep(bytes, parse_bytes); }

void read_model(const std::string& bytes) { open_model(parse_model(bytes)); }

std::string stepped_curve() {
  std::string text = "My GPU\nSize (KB);Cycles\n";
  for (int kb = 1; kb <= 65536; kb *= 2)
    text += std::to_string(kb) + ";" +
            std::to_string(30 + (kb > 16 ? 170 : 0) + (kb > 1024 ? 300 : 0)) + ",5\n";
  return text;
}

/// The start of `sweep` in `whole`, with what tex1d's estimates build on.
std::string excerpt(const Recording& whole, Sweep sweep) {
  constexpr std::size_t most_runs = 24;
  constexpr std::array basics{latency_sweep, sector::sector_sweep, line::line_sweep,
                              size::size_sweep};
  Recording part;
  part.source = whole.source;
  part.study = whole.study;
  const auto first = std::ranges::find(whole.runs, sweep, &Run::sweep);
  const bool chased = first == whole.runs.end() || is_chase(first->experiment);
  std::size_t count = 0;
  for (const Run& run : whole.runs) {
    const Experiment& e = run.experiment;
    const bool plain = is_chase(e) && e->path == Path::tex1d && e->texel_bytes == 4 &&
                       run.chase().carveout_bytes == whole.source.carveouts.front();
    if (std::ranges::count(basics, run.sweep) > 0
            ? plain && chased
            : run.sweep == sweep && (plain || !is_chase(e)) && ++count <= most_runs)
      part.runs.push_back(run);
  }
  return formats::recording_to_json(part);
}

/// Every format's fixture, and real runs for every estimator.
std::vector<std::string> recording_seeds() {
  std::vector<std::string> seeds{
      formats::recording_to_json(formats::recording_from_curve(stepped_curve()))};
  for (const std::string ending : {".json", "-kernels.json", "-unfinished.json"})
    seeds.push_back(formats::read_file(TEXPROBE_FIXTURES "/recording-1" + ending));
  const Recording h100 = formats::load_recording("builtin:h100");
  std::set<std::string_view> seen;
  for (const Run& run : h100.runs)
    if (seen.insert(run.sweep.name).second) seeds.push_back(excerpt(h100, run.sweep));
  seeds.push_back(excerpt(formats::load_recording("builtin:labs"), advise::advise_sweep));
  return seeds;
}

}  // namespace

bool Target::accepts(const std::string& bytes) const {
  try {
    read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Target> all_targets() {
  const std::string npy_header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2), }\n";
  return {{"recording", read_recording, recording_seeds()},
          {"curve",
           read_curve,
           {stepped_curve(), "clock: 1 2\n 10 1980 1 16.2 30.5\n 10 1980 2 16.2 31\n",
            "1024,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
            "2048,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n",
            "\xFF\xFE\x31\0\t\0\x32\0\n\0"s}},
          {"trace",
           read_trace,
           {"# rays\nlane,\"x\",y\n0,1.5,2\n1,3,4\n", "\x93NUMPY\1\0"s +
                                                          static_cast<char>(npy_header.size()) +
                                                          '\0' + npy_header + "\1\0\2\0\3\0\4\0"s}},
          {"launch", read_launch, {formats::read_file(TEXPROBE_FIXTURES "/launch-1/launch.json")}},
          {"array", read_array, {formats::read_file(TEXPROBE_FIXTURES "/launch-1/colours.npy")}},
          {"program", read_program, {formats::read_file(TEXPROBE_FIXTURES "/launch-1/tint.cu")}},
          {"roster",
           read_roster,
           {"Class\nStudent ID;Last name;First name\n007;A;B\n8;\"C, D\";E\n", "name\nA B\n"}},
          {"sheet", read_sheet, {"question,answer\ncapacity,\"47,5 KiB\"\nhit: about 90 cycles\n"}},
          {"sweep", read_sweep, {"1,8,16KiB:512KiB:4KiB,1:1024:x2"}},
          {"model",
           read_model,
           {"capacity=48KiB,line=128,sector=32,ways=4,policy=lru,hit=90,miss=300,noise=3,seed=1,"
            "tile=8x4x1,l2=8MiB,"
            "dram=600,warps=64,outliers=0,interrupts=0"}}};
}

}  // namespace texprobe::fuzz
