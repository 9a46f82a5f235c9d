#include "host/teaching/classes/learning_systems.hpp"

#include <algorithm>
#include <regex>

#include "host/teaching/labs/amounts.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// No system allows a longer heading, and a regular expression needs stack for each letter.
constexpr std::size_t most_heading_bytes = 600;

/// An export is of the first of these that it fits.
std::vector<LearningSystem> learning_systems() {
  return {// Brightspace. Its manual says to import no names or emails.
          {.signs = {"endoflineindicator"},
           .mark_heading = R"((.+) Points Grade(?: <Numeric MaxPoints:([\d.,]+).*>)?)",
           .identifying = "orgdefinedid username",
           .new_suffix = " Points Grade",
           .on_new_column = "let Brightspace create the new grade item"},
          // Canvas. It finds the identifying columns by position, and the section must be the last.
          {.signs = {"sisloginid", "student id section"},
           .mark_heading = R"((.+) \(\d+\))",
           .identifying = "student lastname firstname id sisuserid sisloginid integrationid "
                          "rootaccount section",
           .points_row = "pointspossible",
           .on_new_column = "Canvas will offer to create the assignment"},
          // Blackboard.
          {.signs = {"availability"},
           .telling_text = " [Total Pts: ",
           .mark_heading = R"((.+) \[Total Pts: ([\d.,]+)(?: Score)?\] ?\|\w+)",
           .placeholders = {"Needs Grading", "Needs Marking", "In Progress"},
           .on_new_column = "Blackboard makes it a column of text; set its type and points there"},
          // Moodle's grading worksheet, and its gradebook.
          {.signs = {"grade maximumgrade"}, .marks_and_full_marks = "grade maximumgrade"},
          {.signs = {"emailaddress idnumber", "emailaddress lastdownloadedfromthiscourse"},
           .mark_heading = R"((?!.* total \(Real\)$)(?:Assignment: )?(.+) \(Real\))",
           .placeholders = {"-"},
           .on_upload = "in Moodle's import, match students by email"},
          // GitHub Classroom's grades, and its roster.
          {.signs = {"pointsawarded pointsavailable", "githubusername"},
           .marks_and_full_marks = "pointsawarded pointsavailable",
           .on_upload = "GitHub Classroom imports no grades, so this file is for your own records"},
          // Sakai, and any other table.
          {.mark_heading = R"(([^*#].*) \[([\d.,]+)\])"}};
}

bool is_export_of(const LearningSystem& system, const Roster& roster) {
  const auto has_all = [&](const std::string& headings) {
    return roster.headings.all(headings).size() == split(headings, " ").size();
  };
  return system.signs.empty() || std::ranges::any_of(system.signs, has_all) ||
         (system.telling_text &&
          joined(roster.header.cells).find(*system.telling_text) != std::string::npos);
}

/// Reads "10.00", "10,00" and "1,500" alike.
double points_in(const std::string& text) { return amount_in(text, "points").value_or(0); }

}  // namespace

ExportLayout layout_of(const Roster& roster) {
  const Headings& headings = roster.headings;
  demand(!headings.first("gradecanbechanged") || headings.first("maximumgrade"),
         "this assignment is not graded in points; change that in Moodle, and export again");
  const std::vector<LearningSystem> systems = learning_systems();
  ExportLayout layout{*std::ranges::find_if(
      systems, [&](const LearningSystem& system) { return is_export_of(system, roster); })};
  const formats::Row& first_student = roster.row_of(roster.students[0]);
  const auto points =
      std::ranges::find(roster.table.rows, layout.system.points_row,
                        [](const auto& row) { return std::optional{letters_of(row.cells[0])}; });
  if (points != roster.table.rows.end()) layout.points_line = points->line;

  const std::regex form{layout.system.mark_heading};
  for (std::size_t i = 0; i < roster.header.cells.size(); ++i) {
    const std::string& heading = roster.header.cells[i];
    std::smatch match;
    if (heading.empty() || heading.size() > most_heading_bytes ||
        !std::regex_match(heading, match, form))
      continue;
    const std::string full = layout.points_line == 0 ? match.str(2) : cell_of(*points, i);
    // A total such as "Current Score (2030)" is headed like an assignment, but is "(read only)".
    if (!full.starts_with('(')) layout.mark_columns.push_back({i, match.str(1), points_in(full)});
  }
  if (const auto both = headings.all(layout.system.marks_and_full_marks); both.size() == 2)
    layout.mark_columns = {{both[0], "", points_in(cell_of(first_student, both[1]))}};

  std::vector<std::size_t> kept = headings.all(layout.system.identifying);
  if (kept.empty()) kept = roster.identifying_columns;
  // Brightspace ends each row with a #, in any language. Moodle ends it with the export's date, by
  // which it spares newer marks.
  const auto closing = headings.first("endoflineindicator lastdownloadedfromthiscourse");
  if (closing) kept.push_back(*closing);
  if (first_student.cells.back() == "#") kept.push_back(first_student.cells.size() - 1);
  layout.kept_columns = {kept.begin(), kept.end()};
  layout.new_position = closing.value_or(roster.header.cells.size());
  return layout;
}

}  // namespace texprobe::lab
