#include "roster_columns.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>

#include "lists.hpp"
#include "unicode_forms.hpp"

namespace texprobe::lab {

std::string letters_of(std::string_view heading) {
  std::string letters;
  for (const char letter : in_form(UnicodeForm::composed, heading)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80 || std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  return letters;
}

std::optional<std::size_t> position_of(const formats::Row& header, std::string_view letters) {
  const auto found = std::ranges::find(header.cells, letters, letters_of);
  if (found == header.cells.end()) return std::nullopt;
  return static_cast<std::size_t>(found - header.cells.begin());
}

RosterColumns::RosterColumns(const formats::Row& header) {
  std::map<std::string, std::size_t> headings;
  for (std::size_t i = 0; i < header.cells.size(); ++i)
    headings.try_emplace(letters_of(header.cells[i]), i);
  const auto all_among = [&](std::string_view wanted) {
    std::vector<std::size_t> columns;
    for (const std::string& heading : split(wanted, " "))
      if (headings.contains(heading)) columns.push_back(headings.at(heading));
    return columns;
  };
  const auto first_among = [&](std::string_view wanted) {
    const std::vector<std::size_t> columns = all_among(wanted);
    return columns.empty() ? std::nullopt : std::optional{columns.front()};
  };
  // A class's caches depend on this order, so new headings go to its end.
  ids = all_among(
      "studentid studentnumber studentno idnumber id sid matriculationnumber matrikelnummer netid "
      "username userid user login email emailaddress orgdefinedid sisuserid sisloginid "
      "integrationid idnummer anmeldename emailadresse identifier rosteridentifier githubusername "
      "githubid");
  name = first_among("fullname studentname name student");
  first_name = first_among("firstname givenname forename first vorname");
  last_name = first_among("lastname familyname surname last nachname");
  role = first_among("role roles courserole userrole rolename enrollmenttype rolle rollen");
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
  Student student{"", in_form(UnicodeForm::composed, saved_name), {}, row.line};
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
