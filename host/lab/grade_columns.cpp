#include "grade_columns.hpp"

#include <algorithm>
#include <regex>

#include "answer_sheet.hpp"
#include "checks.hpp"
#include "lists.hpp"

namespace texprobe::lab {
namespace {

using formats::Row;

/// No system allows a longer heading, and a regular expression needs stack for each letter.
constexpr std::size_t most_heading_bytes = 600;

/// The columns of `header` whose letters are among the blank-separated `wanted`.
std::vector<std::size_t> positions_of(const Row& header, std::string_view wanted) {
  std::vector<std::size_t> positions;
  for (const std::string& letters : split(wanted, " "))
    if (const auto position = position_of(header, letters)) positions.push_back(*position);
  return positions;
}

/// Reads "10.00", "10,00" and "1,500" alike.
double points_in(const std::string& text) { return amount_in(text, "points").value_or(0); }

/// The columns whose heading is `form`. Its first group is the title, and any second the points.
std::vector<GradeColumn> columns_like(const Row& header, const char* form) {
  const std::regex heading{form};
  std::vector<GradeColumn> columns;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    std::smatch match;
    if (header.cells[i].size() <= most_heading_bytes &&
        std::regex_match(header.cells[i], match, heading))
      columns.push_back({i, match.str(1), points_in(match.str(2))});
  }
  return columns;
}

GradeColumns of_canvas(const Roster& roster, const Row& header) {
  GradeColumns layout{columns_like(header, R"((.+) \(\d+\))"), header.cells.size()};
  layout.on_new_column = "Canvas will offer to create the assignment";
  // It knows these by their places, and refuses a file in which they do not end with the section.
  layout.identifying = positions_of(
      header,
      "student lastname firstname id sisuserid sisloginid integrationid rootaccount section");
  const auto points = std::ranges::find(roster.table.rows, "pointspossible",
                                        [](const Row& row) { return letters_of(row.cells[0]); });
  if (points == roster.table.rows.end()) return layout;
  layout.points_line = points->line;
  // The totals of a grading period that is called 2030 end as an assignment's heading does.
  std::erase_if(layout.writable, [&](const GradeColumn& column) {
    return cell_of(*points, column.position).starts_with('(');
  });
  for (GradeColumn& column : layout.writable)
    column.out_of = points_in(cell_of(*points, column.position));
  return layout;
}

GradeColumns of_brightspace(const Row& header, std::size_t end_of_line) {
  GradeColumns layout{
      columns_like(header, R"((.+) Points Grade(?: <Numeric MaxPoints:([\d.,]+).*>)?)"),
      end_of_line, " Points Grade", "let Brightspace create the new grade item"};
  // Its manual says to import no names or emails.
  layout.identifying = positions_of(header, "orgdefinedid username");
  if (!layout.identifying.empty()) layout.identifying.push_back(end_of_line);
  return layout;
}

GradeColumns of_blackboard(const Row& header) {
  GradeColumns layout{columns_like(header, R"((.+) \[Total Pts: ([\d.,]+)(?: Score)?\] ?\|\w+)"),
                      header.cells.size()};
  layout.on_new_column = "Blackboard makes it a column of text; set its type and points there";
  layout.placeholders = {"Needs Grading", "Needs Marking", "In Progress"};
  return layout;
}

GradeColumns of_moodle(const Row& header) {
  GradeColumns layout{
      columns_like(header, R"((?:Assignment: )?(.+) \(Real\))"),
      position_of(header, "lastdownloadedfromthiscourse").value_or(header.cells.size())};
  std::erase_if(layout.writable, [](const GradeColumn& c) { return c.title.ends_with(" total"); });
  layout.on_upload = "in Moodle's import, match students by email";
  layout.placeholders = {"-"};
  return layout;
}

/// Moodle's grading worksheet and GitHub Classroom's grades have one assignment, and its points in
/// every row.
std::optional<GradeColumns> of_one_assignment(const Roster& roster, const Row& header) {
  for (const auto& [grade, most] :
       {std::pair{"grade", "maximumgrade"}, {"pointsawarded", "pointsavailable"}}) {
    const auto column = position_of(header, grade);
    if (!column || !position_of(header, most)) continue;
    const Row& row = roster.row_of(roster.students[0]);
    return GradeColumns{
        .writable = {{*column, "", points_in(cell_of(row, position_of(header, most)))}},
        .new_position = header.cells.size(),
        .changeable = position_of(header, "gradecanbechanged")};
  }
  return std::nullopt;
}

}  // namespace

GradeColumns grade_columns_of(const Roster& roster) {
  const Row& header = roster.table.rows[*roster.header];
  const auto has = [&](const char* letters) { return position_of(header, letters).has_value(); };
  if (const auto end = position_of(header, "endoflineindicator"))
    return of_brightspace(header, *end);
  if (has("sisloginid") || (has("student") && has("id") && has("section")))
    return of_canvas(roster, header);
  if (has("availability") || !columns_like(header, R"((.+) \[Total Pts: .*)").empty())
    return of_blackboard(header);
  demand(!has("gradecanbechanged") || has("maximumgrade"),
         "this assignment is not graded in points; change that in Moodle, and export again");
  if (const auto layout = of_one_assignment(roster, header)) return *layout;
  if (has("emailaddress") && (has("idnumber") || has("lastdownloadedfromthiscourse")))
    return of_moodle(header);
  // Sakai heads a column with its title and its points.
  GradeColumns layout{columns_like(header, R"(([^*#].*) \[([\d.,]+)\])"), header.cells.size()};
  if (has("githubusername"))
    layout.on_upload = "GitHub Classroom imports no grades, so this file is for your own records";
  return layout;
}

std::set<std::size_t> columns_beside(const std::string& heading, const Roster& roster,
                                     const GradeColumns& layout) {
  const Row& header = roster.table.rows[*roster.header];
  const auto& ids = layout.identifying.empty() ? roster.identifying_columns : layout.identifying;
  std::set<std::size_t> columns{ids.begin(), ids.end()};
  // By these dates Moodle spares a mark that is newer than the export. It refuses a worksheet that
  // lacks "Last modified (grade)", which has that form in other languages too.
  const std::string of_marks = "(" + key_of(heading) + ")";
  for (std::size_t i = 0; i < header.cells.size(); ++i)
    if (key_of(header.cells[i]).ends_with(of_marks) ||
        letters_of(header.cells[i]) == "lastdownloadedfromthiscourse")
      columns.insert(i);
  // Brightspace ends each row so, in any language.
  if (const Row& row = roster.row_of(roster.students[0]); row.cells.back() == "#")
    columns.insert(row.cells.size() - 1);
  return columns;
}

}  // namespace texprobe::lab
