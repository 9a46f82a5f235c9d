#include "host/teaching/classes/grade_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "host/teaching/classes/learning_systems.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// Titles are the same whatever their case and spacing. Other signs count: in Sakai, "* Mystery"
/// has the comments on "Mystery".
std::string title_key(std::string_view title) {
  std::string key = key_of(fully_decomposed(title));
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_'; });
  return key;
}

/// The headings that have `title` in them. "Lab 1" is not in "Lab 10".
std::vector<std::string> headings_with(const std::string& title, const formats::Row& header) {
  const std::string wanted = letters_of(title);
  std::vector<std::string> headings;
  std::ranges::copy_if(header.cells, std::back_inserter(headings), [&](const std::string& heading) {
    const std::string letters = letters_of(heading);
    const std::size_t start = letters.find(wanted);
    return start != std::string::npos &&
           letters.find_first_of("0123456789", start + wanted.size()) != start + wanted.size();
  });
  return headings;
}

/// The column that takes the marks; nothing if one is to be added.
std::optional<MarkColumn> column_for(const Roster& roster, const ExportLayout& layout,
                                     const ExportRequest& request) {
  const formats::Row& header = roster.header;
  const bool named = !request.column.empty();
  const std::string wanted = title_key(named ? request.column : request.title);
  const auto heading_of = [&](const MarkColumn& c) { return header.cells[c.position]; };
  std::vector<MarkColumn> fitting;
  std::ranges::copy_if(layout.mark_columns, std::back_inserter(fitting), [&](const MarkColumn& c) {
    return title_key(heading_of(c)) == wanted || title_key(c.title) == wanted ||
           (c.title.empty() && !named);
  });
  // Failing that, it may be a column that the instructor made in a spreadsheet.
  for (std::size_t i = 0, end = fitting.empty() ? header.cells.size() : 0; i < end; ++i)
    if (title_key(header.cells[i]) == wanted) fitting.push_back({i, header.cells[i]});
  const auto quoted = [&](const MarkColumn& c) { return formats::quote(heading_of(c)); };
  if (fitting.size() == 1) {
    demand(!layout.kept_columns.contains(fitting[0].position) &&
               std::ranges::count(roster.identifying_columns, fitting[0].position) == 0,
           "--column " + quoted(fitting[0]) + " holds names or IDs");
    return fitting[0];
  }
  if (fitting.empty() && named) return std::nullopt;
  std::string choices = joined(fitting.empty() ? layout.mark_columns : fitting, quoted);
  if (choices.empty()) choices = joined(headings_with(request.title, header), formats::quote);
  if (choices.empty()) return std::nullopt;
  throw InputError("say with --column which column takes the marks: " + choices + ", or a new one");
}

/// Whether the table's own numbers are written as 7,50.
bool has_decimal_commas(const formats::WordTable& table) {
  static const std::regex decimal{R"(\d{1,4},\d\d?)"};
  return std::ranges::any_of(table.rows, [](const formats::Row& row) {
    return std::ranges::any_of(row.cells, [](const std::string& c) {
      return c.find(',') != std::string::npos && std::regex_match(c, decimal);
    });
  });
}

std::string points_text(double points, bool comma) {
  std::string text = fmt::format("{}", std::round(100 * points) / 100);
  if (comma) std::ranges::replace(text, '.', ',');
  return text;
}

/// Finds a student of the roster in the export, which may have other columns of IDs.
std::optional<std::size_t> row_for(const Student& student, const Directory& directory) {
  if (const auto own = directory.find(student.id)) return own;
  for (const std::string& identifier : student.identifiers) {
    // Two people may share a name.
    if (match_key(identifier) == match_key(student.name)) continue;
    if (const auto other = directory.find(identifier)) return other;
  }
  return std::nullopt;
}

/// Canvas's mark for a student who need not do the work.
constexpr std::string_view excused = "EX";

/// A learning system's own ID tells an instructor little.
std::string known_as(const Student& student) {
  return student.name.empty() || student.name == student.id
             ? student.id
             : fmt::format("{} ({})", student.name, student.id);
}

/// Whether `mark` may replace `old` in the cell of `student`. Any conflict gets a note.
bool may_replace(const std::string& old, const std::string& mark, const Student& student,
                 bool force, std::vector<std::string>& notes) {
  const std::string id = known_as(student);
  if (old.empty() || formats::number_in(old) == formats::number_in(mark)) return true;
  if (old == excused)
    notes.push_back(fmt::format("{} stays excused, and would have had {}", id, mark));
  else if (force)
    notes.push_back(fmt::format("{} had {}, and now has {}", id, formats::quote(old), mark));
  else
    notes.push_back(fmt::format("{} keeps {}, which --force would replace with {}", id,
                                formats::quote(old), mark));
  return force && old != excused;
}

/// What the instructor should know of the column as a whole.
std::vector<std::string> notes_on(const std::optional<MarkColumn>& column,
                                  const ExportLayout& layout, double out_of, double possible) {
  std::vector<std::string> notes;
  if (!column)
    notes.push_back(joined(std::array{fmt::format("the column is new, and out of {}", out_of),
                                      layout.system.on_new_column},
                           {}, "; "));
  else if (column->out_of > 0 && column->out_of != out_of)
    notes.push_back(fmt::format("the export says that the column is out of {}", column->out_of));
  if (out_of != possible)
    notes.push_back(fmt::format("the marks are scaled from {} to {}", possible, out_of));
  if (!layout.system.on_upload.empty()) notes.push_back(layout.system.on_upload);
  return notes;
}

}  // namespace

FilledExport fill_export(std::string_view bytes, const Roster& roster,
                         std::span<const Grade> grades, const ExportRequest& request) {
  demand(!roster.header.cells.empty(), "it has no header row");
  const formats::Row& header = roster.header;
  const ExportLayout layout = layout_of(roster);
  const std::optional<MarkColumn> column = column_for(roster, layout, request);
  const double possible =
      std::ranges::max(grades, {}, [](const Grade& g) { return g.total().out_of; }).total().out_of;
  const bool stated = column && column->out_of > 0;
  const double out_of = request.out_of.value_or(stated ? column->out_of : possible);
  // Moodle reads a new column's numbers with a point, whatever the language.
  const bool comma = column && has_decimal_commas(roster.table);

  FilledExport filled;
  filled.heading =
      column ? header.cells[column->position]
             : (request.column.empty() ? request.title : request.column) + layout.system.new_suffix;
  filled.notes = notes_on(column, layout, out_of, possible);
  formats::Excerpt upload{layout.kept_columns,
                          column ? column->position : layout.new_position,
                          !column,
                          {{header.line, std::nullopt}, {layout.points_line, std::nullopt}}};
  if (!column)
    upload.rows = {{header.line, filled.heading}, {layout.points_line, points_text(out_of, false)}};
  // Moodle refuses a worksheet without "Last modified (grade)", which ends so in any language.
  for (std::size_t i = 0; i < header.cells.size(); ++i)
    if (key_of(header.cells[i]).ends_with("(" + key_of(filled.heading) + ")"))
      upload.columns.insert(i);

  // A row without a mark stays out, since Canvas and Moodle take an empty cell as a mark to delete.
  const Directory directory{roster.students};
  std::set<std::size_t> taken;
  for (const Grade& grade : grades) {
    const Mark total = grade.total();
    if (total.out_of == 0) continue;
    const std::optional<std::size_t> found = row_for(grade.student, directory);
    if (!found || !taken.insert(*found).second) {
      filled.absent.push_back(grade.student.id);
      continue;
    }
    const formats::Row& row = roster.row_of(roster.students[*found]);
    const std::string mark = points_text(total.points * out_of / total.out_of, comma);
    std::string old = column ? cell_of(row, column->position) : "";
    if (std::ranges::count(layout.system.placeholders, old) > 0) old.clear();
    if (!may_replace(old, mark, grade.student, request.force, filled.notes)) continue;
    if (cell_of(row, roster.headings.first("gradecanbechanged")) == "No")
      filled.notes.push_back(fmt::format(
          "Moodle will skip the {} of {}, whose grade is locked or overridden; release it first",
          mark, known_as(grade.student)));
    upload.rows[row.line] = mark;
    ++filled.marks;
  }
  // Only Canvas takes a new column's full marks from the file.
  demand(filled.marks == 0 || request.out_of || stated || (!column && layout.points_line != 0),
         fmt::format("it does not say what the full marks of {} are; give them with --out-of, such "
                     "as --out-of 100, or --out-of {} to leave the marks unscaled",
                     formats::quote(filled.heading), possible));
  filled.bytes = formats::excerpt_of(bytes, roster.table.separator, upload);
  return filled;
}

}  // namespace texprobe::lab
