// What instructors use: giving out mystery caches, and marking the sheets.

#include <spdlog/spdlog.h>

#include "host/cli/lab_command.hpp"
#include "host/cli/measuring.hpp"
#include "host/formats/files.hpp"
#include "host/teaching/classes/assignment.hpp"
#include "host/teaching/classes/grade_export.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::cli {
namespace {

void add_class_options(CommandLine& line) {
  line.add("roster", "FILE", "the class, as CSV with a column of IDs or of names");
  line.add("id-column", "NAME", "the roster's column of IDs (default: one that everybody has)");
  line.add("secret", "TEXT",
           "decides the caches; other users of this machine can see it, unlike a --secret-file");
  line.add(
      "secret-file", "FILE",
      "holds the secret; `lab assign` makes it if it is not there (default there: secret.txt)");
}

lab::SecretSource secret_of(const CommandLine& line) {
  demand(!line.has("secret") || !line.has("secret-file"), "give either --secret or --secret-file");
  return {line.text("secret"), line.text("secret-file").value_or("secret.txt")};
}

struct RosterFile {
  std::string file;
  formats::FileView view;
  lab::Roster roster;

  RosterFile(const std::optional<std::string>& name, const std::string& id_heading)
      : file{name.value_or("")} {
    demand(name.has_value(), "--roster is missing");
    view = formats::view_file(file);
    roster = detail::within(file, [&] { return lab::roster_from(view.bytes, id_heading); });
    for (const std::string& remark : roster.remarks) spdlog::warn("warning: {}: {}", file, remark);
  }

  [[nodiscard]] std::string ids_text() const {
    return roster.id_heading.empty()
               ? "Their names serve as IDs."
               : "Their IDs come from the column " + formats::quote(roster.id_heading) + ".";
  }

  /// Ends the command with a failure if it has passed over a student.
  void require_everybody() const {
    if (roster.left_out.empty()) return;
    throw RunError(fmt::format(
        "{}: left out for want of an ID: line {}; fill it in, or choose another --id-column", file,
        joined(roster.left_out, [](std::size_t line) { return std::to_string(line); })));
  }
};

/// Where the result of `lab grade` goes.
OutputFile output_of(const CommandLine& line) {
  const std::filesystem::path into = line.text("into").value_or("");
  // Each lab has files of its own, so that its marks replace no others.
  const std::string of_lab =
      line.has("lab") ? fmt::format("-lab{}", lab::lab_numbered(*line.text("lab")).number) : "";
  const std::string file = line.text("output").value_or(
      into.empty() ? "gradebook" + of_lab + ".csv"
                   : into.stem().string() + "-graded" + of_lab + into.extension().string());
  if (file != "-") formats::check_writable(file);
  return {file, into.empty() ? Content::gradebook : Content::upload, line.has("force")};
}

/// An earlier result that lies among the sheets is not read as one. Any other file there is read,
/// which makes it an input that cannot be replaced.
bool is_earlier_result(const OutputFile& output, const CommandLine& line) {
  if (output.was_written()) return true;
  if (output.content == Content::upload) return !line.has("output");
  const std::optional<formats::FileView> view = formats::peek_file(output.name);
  return view && lab::is_gradebook(view->bytes);
}

std::vector<lab::HandedIn> files_to_grade(const CommandLine& line, const OutputFile& output) {
  const std::array<std::string, 4> own{
      is_earlier_result(output, line) ? output.name : "", line.text("roster").value_or(""),
      line.text("into").value_or(""), line.text("secret-file").value_or("")};
  return lab::read_handed_in(line.operands().front(),
                             line.has("lab")
                                 ? lab::lab_numbered(*line.text("lab")).sheet().questions
                                 : lab::mystery_questions(true),
                             own);
}

lab::Exercise exercise_of(const CommandLine& line, const lab::Roster& roster,
                          std::span<const lab::HandedIn> files) {
  if (const auto number = line.text("lab")) {
    for (const std::string name : {"sealed", "secret", "secret-file"})
      demand(!line.has(name), "--" + name + " is for mystery caches, and not for a --lab");
    return lab::lab_exercise(lab::lab_numbered(*number), lab_device(line, lab::labs_device()),
                             line.has("device"), findings_of_command);
  }
  demand(!line.has("device"), "--device is for grading a --lab");
  return lab::mystery_exercise(roster.students, secret_of(line).read(), files, line.has("sealed"));
}

/// "55 of 60 students are graded in FILE. The others: 4 missing, 1 blank."
std::string account_of(std::span<const lab::Grade> grades, std::size_t students,
                       const std::string& file) {
  std::map<std::string, std::size_t> counts;
  for (const lab::Grade& grade : grades.first(students)) ++counts[grade.status];
  const std::size_t graded = counts["graded"];
  counts.erase("graded");
  const auto count_text = [](const auto& c) { return fmt::format("{} {}", c.second, c.first); };
  return fmt::format("{} of {} students are graded in {}. ", graded, students, file) +
         (counts.empty() ? "" : "The others: " + joined(counts, count_text) + ". ") +
         (grades.size() == students
              ? ""
              : fmt::format("Files that fit no student: {}. ", grades.size() - students));
}

/// Ends the command with a failure if a graded student has no row in the upload.
void require_rows(const lab::FilledExport& filled) {
  if (!filled.absent.empty())
    throw RunError("the export has no row for these graded students: " + joined(filled.absent) +
                   "; it shares no ID of theirs with the roster, and names are not matched, since "
                   "two people may have one. If they are in it, give a --roster that also has one "
                   "of its columns of IDs, such as the email");
}

/// The upload file for `--into`, which must have a mark in it.
lab::FilledExport upload_of(const CommandLine& line, const RosterFile& list,
                            std::span<const lab::Grade> grades) {
  const RosterFile into = list.file == line.text("into") ? list : RosterFile{line.text("into"), ""};
  lab::ExportRequest request{line.text("column").value_or(""),
                             line.has("lab") ? "Lab " + *line.text("lab") : "Mystery",
                             {},
                             line.has("force")};
  line.read_into(request.out_of, "out-of", [](const std::string& text) {
    const double points = formats::number_in(text).value_or(0);
    demand(points > 0 && points <= 10'000, "'" + text + "' is not a number of points");
    return points;
  });
  lab::FilledExport filled = detail::within(
      into.file, [&] { return lab::fill_export(into.view.bytes, into.roster, grades, request); });
  for (const std::string& note : filled.notes) spdlog::warn("note: {}", note);
  if (filled.marks > 0) return filled;
  require_rows(filled);
  throw RunError("every graded student already has something in " + formats::quote(filled.heading) +
                 ", so nothing was written");
}

/// The likeliest cause that nobody is graded, after a semicolon; empty if the remarks tell it.
std::string why_nobody(const CommandLine& line, std::span<const lab::HandedIn> files,
                       std::span<const lab::Grade> grades) {
  if (std::ranges::count(grades, "graded", &lab::Grade::status) > 0)
    return "; the device decides none of this lab's questions, as a sealed cache never does; give "
           "the --device that the class measured";
  const auto is_a_labs = [](const lab::HandedIn& f) { return f.answers.contains("lab"); };
  if (!line.has("lab") && std::ranges::any_of(files, is_a_labs))
    return "; for the sheets of a lab, give --lab N";
  return line.has("roster")
             ? ""
             : "; if the export lacks the IDs that the sheets have, give a --roster with both";
}

/// Ends the command with a failure if a student's answer could not be read.
void require_readable(std::span<const lab::Grade> grades) {
  const std::string ids = joined(grades, [](const lab::Grade& g) -> std::string {
    if (g.status != "unreadable") return "";
    return g.student.id.empty() ? "a file that fits no student" : g.student.id;
  });
  if (!ids.empty())
    throw RunError("not graded, because an answer could not be read or judged: " + ids);
}

}  // namespace

void run_lab_assign(const Invocation& invocation) {
  CommandLine line{
      "lab assign [OPTIONS]",
      "Gives each student a folder with a simulated cache of their own, and an answer sheet.",
      "lab assign --sealed --roster class.csv --secret-file secret.txt --out assignments"};
  add_class_options(line);
  line.add_flag("sealed", "for marks: the caches show measurements, and withhold estimates");
  line.add("out", "DIR", "where the students' folders go (default assignments)");
  if (!line.parse(invocation)) return;
  const RosterFile list{line.text("roster"), line.text("id-column").value_or("")};
  const std::string folder = line.text("out").value_or("assignments");
  const lab::Assigned assigned =
      lab::assign(list.roster, secret_of(line), line.has("sealed"), folder);
  if (!assigned.strangers.empty())
    spdlog::warn("warning: these folders stay, but are nobody's in this roster: {}",
                 joined(assigned.strangers));
  invocation.say(
      fmt::format("{} a folder in {}; {} {} new. {} {}Each opens ID.cache in the labs' page, or "
                  "probes with --device mystery:ID.cache, and hands in ID.csv.",
                  count_of(list.roster.students.size(), "student has", "students have"), folder,
                  assigned.added, assigned.added == 1 ? "is" : "are", list.ids_text(),
                  assigned.kept_otherwise == 0
                      ? ""
                      : fmt::format("{} keep the folder and cache that they had under another ID. ",
                                    assigned.kept_otherwise)));
  list.require_everybody();
}

void run_lab_grade(const Invocation& invocation) {
  CommandLine line{
      "lab grade FOLDER [OPTIONS]",
      "Marks the answer sheets in FOLDER and below it: those of the mystery caches, or of one lab.",
      "lab grade handed-in --into export.csv --secret-file secret.txt"};
  add_class_options(line);
  line.add_flag("sealed",
                "take only the sheets of sealed caches (default: the kind that most are)");
  line.add("lab", "N", "mark the sheets of this lab, which needs no secret");
  line.add("device", "DEVICE",
           "with --lab: what the class measured (default TEXPROBE_DEVICE, or " +
               lab::labs_device() + ")");
  line.add("into", "EXPORT",
           "in place of a gradebook, write a file to upload, with one column of your learning "
           "system's export filled; it also serves as the roster");
  line.add("column", "NAME", "with --into: the column to fill, or to add");
  line.add("out-of", "POINTS",
           "with --into: the column's full marks, which are needed unless the export states them");
  line.add("output,o", "FILE",
           "the result (default gradebook.csv or EXPORT-graded, with -labN for a lab); - is "
           "standard output");
  line.add_flag("force",
                "allow an earlier result, and with --into the marks in the export, to be replaced");
  if (!line.parse(invocation, 1)) return;
  demand(line.has("into") || !(line.has("column") || line.has("out-of")),
         "--column and --out-of need --into");
  demand(line.has("lab") || line.has("secret") || line.has("secret-file"),
         "give either --secret or --secret-file for mystery caches, or --lab N for a lab's sheets");
  const RosterFile list{line.has("roster") ? line.text("roster") : line.text("into"),
                        line.text("id-column").value_or("")};
  const OutputFile output = output_of(line);
  const std::string file = output.name;
  const std::vector<lab::HandedIn> files = files_to_grade(line, output);
  const lab::Exercise exercise = exercise_of(line, list.roster, files);
  if (file != "-") output.check();
  const std::vector<lab::Grade> grades = lab::grade(list.roster.students, exercise, files);
  for (const lab::Grade& g : grades)
    if (!g.remark.empty())
      spdlog::warn("{}", joined(std::array{g.student.id, g.status, g.remark}, {}, ": "));
  const bool any = std::ranges::any_of(grades, [&](const lab::Grade& g) {
    return g.total().out_of > 0 || (g.status == "unreadable" && !line.has("into"));
  });
  if (!any)
    throw RunError("nobody is graded, so nothing was written" + why_nobody(line, files, grades));

  std::optional<lab::FilledExport> filled;
  if (line.has("into")) filled = upload_of(line, list, grades);
  const std::string text = filled ? filled->bytes : lab::gradebook_csv(grades, exercise.questions);
  if (file == "-") {
    *invocation.out << text;
  } else {
    output.write(text, formats::Readers::owner);
    invocation.say(account_of(grades, list.roster.students.size(), file) + list.ids_text() +
                   (filled ? fmt::format(" The file has a row only for the {} with a mark in {}.",
                                         filled->marks, formats::quote(filled->heading))
                           : ""));
  }
  list.require_everybody();
  if (filled) require_rows(*filled);
  require_readable(grades);
}

}  // namespace texprobe::cli
