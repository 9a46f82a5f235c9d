#include "host/teaching/classes/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <regex>

#include "host/teaching/labs/mystery.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

using formats::Row;
using Rows = std::vector<const Row*>;

constexpr std::size_t most_students = 10'000;

/// Leaves room in a file's name for its ending.
constexpr std::size_t most_id_bytes = 120;

/// Titles and comments above the header are a few rows.
constexpr std::size_t most_title_rows = 100;

/// No summary or role is longer, and a regular expression needs stack for each letter.
constexpr std::size_t most_label_bytes = 200;

std::string label_of(const std::string& cell) {
  return boost::algorithm::to_lower_copy(cell.substr(0, most_label_bytes));
}

bool is_comment(const Row& row) {
  const std::string& start = row.cells.front();
  return start == "#" || (start.starts_with('#') && start.find(' ') != std::string::npos);
}

/// Every export from Canvas has such rows, so they are not worth a remark.
bool is_canvas_subheading(const Row& row) {
  return row.cells.front() == "Points Possible" ||
         (row.cells.front().empty() && row.cells.back().starts_with("Manual Posting"));
}

/// An unknown role counts as a student's, and so does a list of roles that includes a student's.
bool is_staff(const std::string& role) {
  static const std::regex staff{
      R"(\b(tas?\b|taenrol|staff)|instructor|teach|lecturer|professor|tutor|grader|marker|reader|)"
      R"(assistant|designer|builder|observer|manager|admin|owner|maintain|dozent|trainer|lehre)"};
  static const std::regex learner{R"(student(?! (assistant|ta\b))|learner|teilnehmer)"};
  return !role.empty() && std::regex_search(role, staff) && !std::regex_search(role, learner);
}

/// What `row` is, such as "a comment"; nothing if it is a student.
std::optional<std::string> other_than_student(const Row& row, const RosterColumns& columns) {
  if (is_comment(row)) return "a comment";
  if (is_staff(label_of(cell_of(row, columns.role)))) return "staff";
  const Student student = columns.student_in(row);
  std::vector<std::string> words;
  for (const std::string& text : student.identifiers)
    if (!text.empty()) find_or_add(words, label_of(text));
  if (words.empty()) return "a row without a name or an ID";
  static const std::regex summary{
      R"(points possible|\(?\d+ (student|participant|user|row|record|result|item|line|entr)(s|\(s\)|y|ies)?\b.*|)"
      R"(((grand |overall |class )?(totals?|sum|count|average|mean|median)|summe|gesamt|rows|records))"
      R"((:.*| \d.*| (students|rows|records).*)?|(generated|exported|printed|created)(:| on | by | at | \d).*|)"
      R"(end of (report|list|file)|page \d+ of \d+|[-=_+*]{3,})"};
  if (words.size() == 1 && std::regex_match(words.front(), summary)) return "a summary";
  static const std::regex test_student{
      R"(student, test|test student|.*_previewuser|zzdemo zzstudent)"};
  const auto is_test_student = [](const std::string& text) {
    return (text.ends_with("test") || text.ends_with("student") || text.ends_with("user")) &&
           std::regex_match(text, test_student);
  };
  // A lecturer's own list may have a test student on purpose; it has just the one column of IDs.
  if (columns.ids.size() > 1 && std::ranges::any_of(words, is_test_student))
    return "a test student";
  return std::nullopt;
}

/// A footer is a single cell below rows of several, with a phrase that the first cells `above` it
/// lack: several words where they have IDs, or words and a number where they have names.
bool is_footer(const Row& row, std::span<const Row* const> above, const RosterColumns& columns) {
  if (row.cells.size() != 1 || above.empty() || above.back()->cells.size() == 1) return false;
  const bool among_ids = std::ranges::count(columns.ids, 0) > 0;
  const auto is_phrase = [&](const Row* other) {
    const std::string& cell = other->cells.front();
    return cell.find(' ') != std::string::npos &&
           (among_ids || cell.find_first_of("0123456789") != std::string::npos);
  };
  return is_phrase(&row) && !is_phrase(above.front()) && !is_phrase(above.back());
}

/// The first row with the most known headings, since a title may have one too. Empty if none has
/// any.
Row header_of(std::span<const Row> rows, const std::string& id_heading) {
  // If --id-column is a number, it cannot mark the header, since any student's row may have it.
  const bool telling = id_heading.find_first_not_of("0123456789") != std::string::npos;
  Row header;
  std::ptrdiff_t most = 0;
  for (const Row& row : rows.first(std::min(rows.size(), most_title_rows))) {
    const Headings headings{row};
    const bool named = telling && headings.first(letters_of(id_heading));
    const std::ptrdiff_t count = RosterColumns{headings}.count() + (named ? 2 : 0);
    if (count <= most || (is_comment(row) && count < 2)) continue;
    header = row;
    most = count;
  }
  return header;
}

std::string headings_in(const Row& row) {
  constexpr std::size_t most_shown = 20;
  return joined(std::span{row.cells}.first(std::min(row.cells.size(), most_shown)),
                [](const std::string& cell) { return cell.substr(0, most_label_bytes); });
}

/// The rows that are students. The others become remarks.
Rows students_among(Roster& roster, const RosterColumns& columns) {
  Rows rows;
  const bool has_header = !roster.header.cells.empty();
  for (const Row& row : roster.table.rows) {
    if (row.line <= roster.header.line || is_canvas_subheading(row)) continue;
    std::optional<std::string> other = other_than_student(row, columns);
    if (!other && is_footer(row, rows, columns)) other = "a footer";
    if (other) {
      roster.remarks.push_back(fmt::format("line {} is taken for {}: {}", row.line, *other,
                                           formats::quote(joined(row.cells))));
      continue;
    }
    if (!has_header && row.cells.size() > 1)
      throw InputError(fmt::format(
          "no column is headed id, username, email or name; give the heading of the IDs with "
          "--id-column, or add a header row, which for names such as 'Lee, Ann' is "
          "'last name,first name'. Line {} has {}",
          row.line, headings_in(row)));
    if (has_header && row.cells.size() > roster.header.cells.size())
      throw InputError(fmt::format(
          "line {} has more cells than the header; head every column, and put a name with a comma "
          "in quotes",
          row.line));
    if (row.cells.front().starts_with('#') && row.cells.back() != "#")
      roster.remarks.push_back(
          fmt::format("line {} starts with #, and is taken for a student", row.line));
    rows.push_back(&row);
    demand(rows.size() <= most_students, [&] {
      return fmt::format("line {}: a roster may have {} students", row.line, most_students);
    });
  }
  return rows;
}

/// The first column of IDs that the most students have filled; nothing if all are empty.
std::optional<std::size_t> fullest_column(const Rows& rows, const RosterColumns& columns) {
  const auto filled = [&](std::size_t column) {
    return std::ranges::count_if(
        rows, [&](const Row* row) { return !key_of(id_in(*row, column)).empty(); });
  };
  const auto best = std::ranges::max_element(columns.ids, {}, filled);
  return best == columns.ids.end() || filled(*best) == 0 ? std::nullopt : std::optional{*best};
}

void check_ids(const std::vector<Student>& students) {
  std::map<std::string, std::size_t> lines;
  for (const Student& student : students) {
    if (student.id.find("E+") != std::string::npos && formats::number_in(student.id))
      formats::refuse_line(
          student.line,
          fmt::format("a spreadsheet has rounded the ID to {}; format the column as text",
                      student.id));
    if (student.id.size() > most_id_bytes)
      formats::refuse_line(student.line,
                           fmt::format("the ID is over {} bytes long", most_id_bytes));
    for (const std::string& key : {key_of(file_stem(student.id)), match_key(student.id)}) {
      const auto other = lines.try_emplace(key, student.line).first;
      if (other->second == student.line) continue;
      throw InputError(
          fmt::format("lines {} and {} both have '{}', or as good as; give each student an ID of "
                      "their own, or choose another --id-column",
                      other->second, student.line, student.id));
    }
  }
  demand(!students.empty(), "it has 0 students");
}

}  // namespace

const Row& Roster::row_of(const Student& student) const {
  return *std::ranges::lower_bound(table.rows, student.line, {}, &Row::line);
}

Roster roster_from(std::string_view bytes, const std::string& id_heading) {
  Roster roster;
  roster.table = formats::read_word_table(bytes);
  if (roster.table.rows.empty()) throw InputError("it is empty");
  roster.header = header_of(roster.table.rows, id_heading);
  roster.headings = Headings{roster.header};
  const bool has_header = !roster.header.cells.empty();
  RosterColumns columns{roster.headings};
  if (!has_header) columns.name = 0;
  std::optional<std::size_t> id_column;
  if (!id_heading.empty()) {
    id_column = roster.headings.first(letters_of(id_heading));
    if (!id_column)
      throw InputError("no column is headed " + formats::quote(id_heading) +
                       ", as --id-column says; " +
                       (has_header ? "choose from " + headings_in(roster.header)
                                   : "give a heading, and if there are none, add a header row"));
    find_or_add(columns.ids, *id_column);
  }

  const Rows rows = students_among(roster, columns);
  if (!has_header && !rows.empty())
    roster.remarks.push_back(
        fmt::format("it has no header, so line {} is its first student", rows.front()->line));
  if (!id_column) id_column = fullest_column(rows, columns);
  roster.id_heading = cell_of(roster.header, id_column);
  roster.identifying_columns = columns.ids;
  for (const auto& column : {columns.name, columns.first_name, columns.last_name})
    if (column) roster.identifying_columns.push_back(*column);
  for (const Row* const row : rows) {
    Student student = columns.student_in(*row);
    student.id = plain_id(id_column ? id_in(*row, *id_column) : student.name);
    if (match_key(student.id).empty())
      roster.left_out.push_back(row->line);
    else
      roster.students.push_back(std::move(student));
  }
  check_ids(roster.students);
  return roster;
}

}  // namespace texprobe::lab
