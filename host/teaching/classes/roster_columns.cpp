#include "host/teaching/classes/roster_columns.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>

#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {

std::string letters_of(std::string_view heading) {
  std::string letters;
  for (const char letter : composed(heading)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80 || std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  return letters;
}

Headings::Headings(const formats::Row& header) {
  for (std::size_t i = 0; i < header.cells.size(); ++i)
    columns_.try_emplace(letters_of(header.cells[i]), i);
}

std::vector<std::size_t> Headings::all(std::string_view wanted) const {
  std::vector<std::size_t> found;
  for (const std::string& letters : split(wanted, " "))
    if (columns_.contains(letters)) found.push_back(columns_.at(letters));
  return found;
}

std::optional<std::size_t> Headings::first(std::string_view wanted) const {
  const std::vector<std::size_t> found = all(wanted);
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

RosterColumns::RosterColumns(const Headings& headings) {
  // A class's caches depend on this order, so new headings go to its end.
  ids = headings.all(
      "studentid studentnumber studentno idnumber id sid matriculationnumber matrikelnummer netid "
      "username userid user login email emailaddress orgdefinedid sisuserid sisloginid "
      "integrationid idnummer anmeldename emailadresse identifier rosteridentifier githubusername "
      "githubid");
  name = headings.first("fullname studentname name student");
  first_name = headings.first("firstname givenname forename first vorname");
  last_name = headings.first("lastname familyname surname last nachname");
  role = headings.first("role roles courserole userrole rolename enrollmenttype rolle rollen");
}

std::ptrdiff_t RosterColumns::count() const {
  return std::ranges::count(
      std::array{!ids.empty(), name.has_value(), first_name.has_value(), last_name.has_value()},
      true);
}

Student RosterColumns::student_in(const formats::Row& row) const {
  const std::string saved_name =
      first_name ? boost::algorithm::trim_copy(cell_of(row, first_name) + " " +
                                               cell_of(row, last_name ? last_name : name))
                 : cell_of(row, name ? name : last_name);
  Student student{"", composed(saved_name), {}, row.line};
  for (const std::size_t column : ids)
    append(student.identifiers, {id_in(row, column), cell_of(row, column)});
  student.identifiers.push_back(saved_name);
  return student;
}

std::string id_in(const formats::Row& row, std::size_t column) {
  const std::string cell = cell_of(row, column);
  return cell.starts_with('#') || cell == "-" ? cell.substr(1) : cell;
}

}  // namespace texprobe::lab
