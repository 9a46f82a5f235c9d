#include "host/teaching/classes/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/formats/encoding.hpp"
#include "host/formats/text_table.hpp"
#include "host/teaching/classes/senders.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// What a sheet is about, if that is not `exercise`.
std::optional<std::string> other_subject(const Answers& answers, const Exercise& exercise) {
  if (exercise.lab && answers.contains("stamp")) return "a mystery cache";
  if (!exercise.lab && is_of_sealed_cache(answers) == !exercise.sealed)
    return exercise.sealed ? "an unsealed cache" : "a sealed cache";
  if (answers.contains("lab") && key_of(answers.at("lab")) != exercise.lab)
    return "lab " + answers.at("lab");
  return std::nullopt;
}

/// What the instructor must settle before the `marks` of `sheet` count; empty if nothing.
std::string doubt_about(const HandedIn& sheet, std::span<const Mark> marks,
                        std::span<const Question> questions) {
  std::vector<std::string> unread;
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i].device_in_doubt) return sheet.file + ": " + marks[i].reason;
    if (!marks[i].unreadable) continue;
    const std::string& key = questions[i].key;
    if (const std::string answer = answer_to(sheet.answers, key); answer.empty())
      lacking.push_back(key);
    else
      unread.push_back(key + " " + formats::quote(answer));
  }
  if (!lacking.empty())
    unread.push_back(fmt::format("{}, which may answer {},",
                                 formats::quote(answer_to(sheet.answers, stray_key)),
                                 joined(lacking, {}, " or ")));
  if (unread.empty()) return "";
  return fmt::format("cannot read {} in {}; write it plainly there, or clear it, and grade again",
                     joined(unread, {}, " and "), sheet.file);
}

struct Grader {
  Directory directory;
  const Exercise& exercise;

  [[nodiscard]] std::vector<std::string> answers_in(const HandedIn& file) const {
    std::vector<std::string> texts;
    std::ranges::transform(exercise.questions, std::back_inserter(texts),
                           [&](const Question& q) { return answer_to(file.answers, q.key); });
    return texts;
  }

  /// The grade that `file` alone would give to `student`, who may be nobody in the roster.
  [[nodiscard]] Grade grade_of(const HandedIn& file, std::optional<std::size_t> student) const {
    const auto unmarked = [&](const std::string& status, const std::string& why) {
      return Grade{{}, status, file.file + why};
    };
    if (const auto subject = other_subject(file.answers, exercise))
      return unmarked("missing",
                      " is the sheet of " + *subject + ", which came in place of this one");
    if (!file.status.empty()) return unmarked(file.status, ": " + file.fault);
    const std::string name = answer_to(file.answers, "student");
    if (!student)
      return unmarked("unknown", name.empty()
                                     ? ": it names no student; put the ID in its student row"
                                     : ": the roster has no student '" + name +
                                           "', or several; put the ID in its student row");
    if (joined(answers_in(file)).empty() && !file.answers.contains(stray_key))
      return unmarked("blank", " has no answers");
    const std::optional<std::size_t> named = directory.find_typed(name);
    const bool has_own_stamp = exercise.issued_to(file.answers) == student;
    if (named && named != student && !has_own_stamp)
      return unmarked("foreign", " is the sheet of " + directory.students[*named].id);
    const std::vector<Mark> marks = exercise.marks(*student, file.answers);
    if (marks.empty())
      return unmarked("foreign", " was given out to another student, or with another secret");

    const std::string doubt = doubt_about(file, marks, exercise.questions);
    std::vector remarks{doubt};
    if (!name.empty() && !directory.find(name) && !has_own_stamp)
      remarks.push_back("check that " + file.file + " is this student's; it says '" + name + "'");
    for (const Question& question : exercise.questions)
      if (!file.answers.contains(question.key))
        remarks.push_back("it has no row for " + question.key);
    return {{}, doubt.empty() ? "graded" : "unreadable", joined(remarks, {}, "; "), &file, marks};
  }

  /// A student's grade, from what each of their `files` alone would give.
  [[nodiscard]] Grade combined(std::span<const Grade> files) const {
    const auto remarks_on = [&](std::string_view status) {
      const auto remark = [&](const Grade& g) {
        return g.sheet == nullptr && g.status == status ? g.remark : "";
      };
      return joined(files, remark, "; ");
    };
    const auto first = std::ranges::find_if(files, &Grade::sheet);
    if (first == files.end()) {
      for (const char* status : {"unreadable", "foreign", "broken", "blank", "missing"})
        if (!remarks_on(status).empty()) return {{}, status, remarks_on(status)};
      return {{}, "missing", "no sheet was found"};
    }
    Grade grade = *first;
    std::vector remarks{grade.remark, remarks_on("broken"), remarks_on("unreadable"),
                        remarks_on("foreign")};
    for (const Grade& other : std::span{first + 1, files.end()}) {
      if (other.sheet == nullptr) continue;
      const std::string both = grade.sheet->file + " and " + other.sheet->file;
      if (answers_in(*other.sheet) != answers_in(*grade.sheet))
        return {{}, "duplicate", both + " differ; remove one"};
      remarks.push_back(both + " are the same");
    }
    grade.remark = joined(remarks, {}, "; ");
    return grade;
  }
};

/// Whether the answers fit the students' caches too well for chance. Under a wrong secret those
/// caches are as random as the decoys here, so it passes at most 3 times in 2,000.
bool fit_beyond_chance(std::span<const Grade> marked) {
  constexpr int decoy_classes = 1999;
  constexpr int most_decoys_as_good = 2;
  // Ten sheets settle the matter, and keep the trial of a large class to a few seconds.
  marked = marked.first(std::min<std::size_t>(marked.size(), 10));
  double earned = 0;
  for (const Grade& grade : marked)
    earned += sum_of(std::span{grade.marks}.first(mystery_questions().size())).points;
  for (int decoy = 0, as_good = 0; decoy < decoy_classes; ++decoy) {
    double points = 0;
    for (std::size_t i = 0; i < marked.size(); ++i)
      points += points_for(marked[i].sheet->answers, {"", fmt::format("decoy {} {}", decoy, i)});
    if (points >= earned && ++as_good > most_decoys_as_good) return false;
  }
  return true;
}

/// Any secret gives every student some cache, so under a wrong one the marks would be random.
void check_secret(std::span<const Grade> grades, const Exercise& exercise,
                  std::span<const HandedIn> files) {
  const auto confirming = std::ranges::count_if(
      files, [&](const HandedIn& file) { return exercise.issued_to(file.answers).has_value(); });
  const auto foreign = std::ranges::count(grades, "foreign", &Grade::status);
  demand(foreign <= 1 || foreign <= confirming,
         "these sheets were given out with another --secret, or by IDs that this roster lacks; if "
         "so, give the --roster that `lab assign` had");
  std::vector<Grade> marked;
  std::ranges::copy_if(grades, std::back_inserter(marked), &Grade::sheet);
  demand(confirming > 0 || marked.empty() || fit_beyond_chance(marked),
         "no sheet has a stamp of this secret, and the answers fit its caches too poorly to "
         "confirm it; check the secret and the roster, and if they are right, copy any one blank "
         "sheet that `lab assign` wrote into the folder");
}

}  // namespace

std::vector<Grade> grade(std::span<const Student> students, const Exercise& exercise,
                         std::span<const HandedIn> files) {
  const Grader grader{Directory{students}, exercise};
  const std::vector<Sender> senders = senders_of(files, grader.directory, exercise);
  std::vector<std::vector<Grade>> sent(students.size());
  // The sheets that have a student's stamp, but were handed in by somebody else.
  std::vector<std::vector<Grade>> sent_by_others(students.size());
  std::vector<Grade> unclaimed;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto& [sender, is_stranger, stamped_for] = senders[i];
    Grade own = grader.grade_of(files[i], sender);
    if (is_stranger && own.status == "unknown")
      own.remark = files[i].file + ": its uploader is not in the roster";
    if (sender)
      sent[*sender].push_back(own);
    else if (!stamped_for && own.status != "missing")
      unclaimed.push_back(own);
    if (!stamped_for || stamped_for == sender) continue;
    Grade copy = grader.grade_of(files[i], stamped_for);
    const std::string misnamed = files[i].file + " has this student's stamp, but another's name";
    copy.remark = joined(std::array{copy.remark, misnamed}, {}, "; ");
    if (copy.sheet != nullptr) sent_by_others[*stamped_for].push_back(copy);
  }
  std::vector<Grade> grades;
  for (std::size_t i = 0; i < students.size(); ++i) {
    // What another person uploads cannot spoil a student's own sheet.
    if (std::ranges::none_of(sent[i], &Grade::sheet)) append(sent[i], sent_by_others[i]);
    grades.emplace_back(grader.combined(sent[i])).student = students[i];
  }
  if (!exercise.lab) check_secret(grades, exercise, files);
  append(grades, unclaimed);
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
      append(cells, {answer_to(grade.sheet->answers, questions[i].key),
                     number(mark.points, !mark.unreadable), mark.reason});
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
