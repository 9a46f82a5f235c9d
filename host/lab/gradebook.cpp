#include "gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "encoding.hpp"
#include "lists.hpp"
#include "stamps.hpp"
#include "uploaders.hpp"

namespace texprobe::lab {
namespace {

using Files = std::vector<const HandedIn*>;

/// Who handed `file` in. A learning system knows that, whatever the sheet says.
std::optional<std::size_t> sender_of(const HandedIn& file, const Uploader& uploader,
                                     const Exercise& exercise, const Directory& directory) {
  if (uploader.stranger) return std::nullopt;
  const std::string named = answer_to(file.answers, "student");
  for (const auto& student :
       {uploader.student, directory.find(named), exercise.issued_to(file.answers)})
    if (student) return student;
  return named.empty() || !exercise.stamped ? namesake_of(file.file, directory) : std::nullopt;
}

/// The student whose stamp `file` has, unless it was rewritten to name another.
std::optional<std::size_t> stamped_for(const HandedIn& file, const Exercise& exercise,
                                       const Directory& directory) {
  const std::optional<std::size_t> named = directory.find(answer_to(file.answers, "student"));
  const std::optional<std::size_t> issued = exercise.issued_to(file.answers);
  return !named || named == issued ? issued : std::nullopt;
}

std::vector<std::string> answers_in(const HandedIn& file, const Exercise& exercise) {
  std::vector<std::string> texts;
  texts.reserve(exercise.questions.size());
  for (const Question& question : exercise.questions)
    texts.push_back(answer_to(file.answers, question.key));
  return texts;
}

std::string garbled_remark(const HandedIn& file) {
  return file.file +
         " looks like a sheet, but its rows cannot be read; write each as question,answer in a "
         ".csv file, with no other separator and no quotes around the row, and grade again";
}

/// One student's files, by what they are good for.
struct Pile {
  Files filled;
  Files blank;
  std::vector<std::string> garbled;
  std::vector<std::string> faults;
  /// What came in place of the sheet.
  std::vector<std::string> others;

  /// The sheets that are somebody else's.
  std::vector<std::string> foreign;
};

/// Why the filled sheet `file` is not that of `student`; nothing if it is.
std::optional<std::string> foreignness(const HandedIn& file, std::size_t student,
                                       const Roster& roster, const Exercise& exercise,
                                       const Directory& directory) {
  const auto named = directory.find(answer_to(file.answers, "student"));
  if (named && named != student && exercise.issued_to(file.answers) != student)
    return file.file + " is the sheet of " + roster.students[*named].id;
  if (exercise.marks(student, file.answers)) return std::nullopt;
  return file.file + " was given out to another student, or with another secret";
}

Pile pile_of(const Files& files, std::size_t student, const Roster& roster,
             const Exercise& exercise, const Directory& directory) {
  Pile pile;
  for (const HandedIn* const file : files) {
    if (file->kind == HandedIn::Kind::broken)
      pile.faults.push_back(file->file + ": " + file->fault);
    else if (file->kind == HandedIn::Kind::attachment)
      pile.others.push_back(file->file + " is no answer sheet");
    else if (const auto kind = exercise.other_kind(file->answers))
      pile.others.push_back(file->file + " is " + *kind + ", which came in place of this one");
    else if (file->kind == HandedIn::Kind::garbled)
      pile.garbled.push_back(garbled_remark(*file));
    else if (joined(answers_in(*file, exercise)).empty() && !file->answers.contains(stray_key))
      pile.blank.push_back(file);
    else if (const auto why = foreignness(*file, student, roster, exercise, directory))
      pile.foreign.push_back(*why);
    else
      pile.filled.push_back(file);
  }
  return pile;
}

/// What a person must settle before `grade` counts, as a remark; nothing if all is clear.
std::string unread_answers(const Grade& grade, const HandedIn& sheet, const Exercise& exercise) {
  if (const auto doubt = std::ranges::find_if(grade.marks, &Mark::device_in_doubt);
      doubt != grade.marks.end())
    return sheet.file + ": " + doubt->reason;
  std::vector<std::string> unread;
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < grade.marks.size(); ++i) {
    if (!grade.marks[i].unreadable) continue;
    const std::string& key = exercise.questions[i].key;
    if (grade.answers[i].empty())
      lacking.push_back(key);
    else
      unread.push_back(fmt::format("{} {}", key, formats::quote(grade.answers[i])));
  }
  if (!lacking.empty())
    unread.push_back(fmt::format("{}, which may answer {},",
                                 formats::quote(answer_to(sheet.answers, stray_key)),
                                 joined(lacking, {}, " or ")));
  if (unread.empty()) return "";
  return fmt::format("cannot read {} in {}; write it plainly there, or clear it, and grade again",
                     joined(unread, {}, " and "), sheet.file);
}

Grade grade_of(const Roster& roster, std::size_t position, const Pile& pile,
               const Exercise& exercise, const Directory& directory) {
  const Student& student = roster.students[position];
  if (pile.filled.empty()) {
    if (!pile.garbled.empty()) return {student, "unreadable", joined(pile.garbled, {}, "; ")};
    if (!pile.foreign.empty()) return {student, "foreign", joined(pile.foreign, {}, "; ")};
    if (!pile.faults.empty()) return {student, "broken", joined(pile.faults, {}, "; ")};
    if (!pile.blank.empty()) return {student, "blank", pile.blank[0]->file + " has no answers"};
    return {student, "missing",
            pile.others.empty() ? "no sheet was found" : joined(pile.others, {}, "; ")};
  }
  const HandedIn& first = *pile.filled.front();
  for (const HandedIn* const other : pile.filled)
    if (answers_in(*other, exercise) != answers_in(first, exercise))
      return {student, "duplicate", first.file + " and " + other->file + " differ; remove one"};
  std::vector<std::string> remarks = pile.faults;
  append(remarks, pile.garbled);
  append(remarks, pile.foreign);
  if (const std::string named = answer_to(first.answers, "student");
      !named.empty() && !directory.find(named) && exercise.issued_to(first.answers) != position)
    remarks.push_back("check that " + first.file + " is this student's; it says '" + named + "'");
  if (pile.filled.size() > 1)
    remarks.push_back(first.file + " and " + pile.filled[1]->file + " are the same");
  for (const Question& question : exercise.questions)
    if (!first.answers.contains(question.key))
      remarks.push_back("it has no row for " + question.key);
  Grade grade{student, "graded", "", answers_in(first, exercise),
              *exercise.marks(position, first.answers)};
  if (const std::string unread = unread_answers(grade, first, exercise); !unread.empty()) {
    grade.status = "unreadable";
    remarks.insert(remarks.begin(), unread);
  }
  grade.remark = joined(remarks, {}, "; ");
  return grade;
}

std::optional<Grade> grade_of_stray(const HandedIn& file, const Uploader& uploader,
                                    const Exercise& exercise) {
  if (file.kind == HandedIn::Kind::broken)
    return Grade{{}, "broken", file.file + ": " + file.fault};
  if (file.kind == HandedIn::Kind::attachment || exercise.other_kind(file.answers))
    return std::nullopt;
  if (file.kind == HandedIn::Kind::garbled) return Grade{{}, "unreadable", garbled_remark(file)};
  if (uploader.stranger)
    return Grade{{}, "unknown", file.file + ": its uploader is not in the roster"};
  const std::string named = answer_to(file.answers, "student");
  return Grade{{},
               "unknown",
               file.file + (named.empty() ? ": it names no student; put the ID in its student row"
                                          : ": the roster has no student '" + named + "'")};
}

/// Any secret gives every student some cache, so under a wrong one the marks would be random.
void check_secret(std::span<const Grade> grades, std::span<const MarkedSheet> marked,
                  const Exercise& exercise, std::span<const HandedIn> files) {
  const auto confirming = std::ranges::count_if(
      files, [&](const HandedIn& file) { return exercise.issued_to(file.answers).has_value(); });
  const auto foreign = std::ranges::count(grades, "foreign", &Grade::status);
  if (foreign > 1 && foreign > confirming)
    throw InputError(
        "these sheets were given out with another --secret, or by IDs that this roster lacks; if "
        "so, give the --roster that `lab assign` had");
  if (confirming == 0 && !marked.empty() && !fit_beyond_chance(marked))
    throw InputError(
        "no sheet has a stamp of this secret, and the answers fit its caches too poorly to confirm "
        "it; check the secret and the roster, and if they are right, copy any one blank sheet that "
        "`lab assign` wrote into the folder");
}

}  // namespace

Mark Grade::total() const {
  Mark sum;
  if (status != "graded") return sum;
  for (const Mark& mark : marks) {
    sum.points += mark.points;
    sum.out_of += mark.out_of;
  }
  return sum;
}

std::vector<Grade> grade(const Roster& roster, const Exercise& exercise,
                         std::span<const HandedIn> files) {
  const Directory directory{roster.students};
  const std::vector<Uploader> uploaders = uploaders_of(files, roster.students, directory);
  std::vector<Files> sent(roster.students.size());
  // The sheets with a student's stamp whose file names say that somebody else sent them.
  std::vector<Files> misnamed(sent.size());
  std::vector<Grade> strays;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto sender = sender_of(files[i], uploaders[i], exercise, directory);
    const auto holder = stamped_for(files[i], exercise, directory);
    if (sender) sent[*sender].push_back(&files[i]);
    if (holder && holder != sender) misnamed[*holder].push_back(&files[i]);
    if (sender || holder) continue;
    if (const auto stray = grade_of_stray(files[i], uploaders[i], exercise))
      strays.push_back(*stray);
  }
  std::vector<Grade> grades;
  grades.reserve(sent.size());
  std::vector<MarkedSheet> marked;
  for (std::size_t i = 0; i < sent.size(); ++i) {
    Pile pile = pile_of(sent[i], i, roster, exercise, directory);
    // What another person uploads cannot spoil a student's own sheet.
    if (pile.filled.empty()) {
      pile.filled = pile_of(misnamed[i], i, roster, exercise, directory).filled;
      for (const HandedIn* const file : pile.filled)
        pile.faults.push_back(file->file + " has this student's stamp, but another's name");
    }
    const Grade& own = grades.emplace_back(grade_of(roster, i, pile, exercise, directory));
    if (!own.marks.empty()) marked.push_back({&pile.filled.front()->answers, own.marks});
  }
  if (exercise.stamped) check_secret(grades, marked, exercise, files);
  append(grades, strays);
  return grades;
}

std::string gradebook_csv(std::span<const Grade> grades, std::span<const Question> questions) {
  std::vector<std::string> header{"id", "name", "status", "points", "out_of", "remark"};
  for (const Question& question : questions)
    append(header, {question.key + "_answer", question.key + "_points", question.key + "_reason"});
  std::string csv = std::string{formats::byte_order_mark} + formats::csv_row(header);
  for (const Grade& grade : grades) {
    const auto number = [](double n, bool known) { return known ? fmt::format("{}", n) : ""; };
    const bool graded = grade.status == "graded";
    std::vector cells{grade.student.id,
                      grade.student.name,
                      grade.status,
                      number(grade.total().points, graded),
                      number(grade.total().out_of, graded),
                      grade.remark};
    for (std::size_t i = 0; i < grade.marks.size(); ++i) {
      const Mark& mark = grade.marks[i];
      append(cells, {grade.answers[i], number(mark.points, !mark.unreadable), mark.reason});
    }
    cells.resize(header.size());
    csv += formats::csv_row(cells);
  }
  return csv;
}

bool is_gradebook(std::string_view bytes) {
  return bytes.find("id,name,status,") <= formats::byte_order_mark.size();
}

}  // namespace texprobe::lab
