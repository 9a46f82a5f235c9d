// Turns a Document into the data that the templates in assets/ name, and fills them in.

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cmath>
#include <utility>

#include "host/formats/receipts.hpp"
#include "host/report/document/document.hpp"
#include "host/report/document/mustache.hpp"
#include "texprobe/detail/embedded.hpp"
#include "texprobe/detail/parallel.hpp"

namespace texprobe::report {
namespace {

using Json = nlohmann::json;

/// Nothing if the build lacks it, as it may the chart library.
std::string_view asset(std::string_view name) {
  return find_file(embedded::report_assets(), name).value_or("");
}

std::string html_text(std::string_view text) {
  std::string safe = printable(text);
  for (const auto& [letter, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    boost::algorithm::replace_all(safe, letter, entity);
  return safe;
}

std::string markdown_text(std::string_view text) {
  const std::string plain = printable(text);
  const auto in_word = [&](std::size_t i) {
    return i < plain.size() && std::isalnum(static_cast<unsigned char>(plain[i])) != 0;
  };
  std::string safe;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const std::string_view rest = std::string_view{plain}.substr(i);
    const bool markup =
        std::string_view{"\\`*[]<>#|~&$@"}.find(plain[i]) != std::string_view::npos ||
        (plain[i] == '_' && (i == 0 || !in_word(i - 1) || !in_word(i + 1)));
    const bool starts_link = rest.starts_with("://") || (plain[i] == '.' && safe.ends_with("www"));
    safe += (markup || starts_link ? "\\" : "") + std::string{plain[i]};
  }
  return safe;
}

/// Null if it has no rows.
Json json_of(const Table& whole) {
  if (whole.size() < 2) return nullptr;
  const Table table = without_empty_columns(whole);
  Json rows = Json::array();
  for (std::size_t i = 1; i < table.size(); ++i) rows.push_back({{"cells", table[i]}});
  const bool headed =
      std::ranges::any_of(table.front(), [](const std::string& cell) { return !cell.empty(); });
  return {{"headed", headed}, {"header", table.front()}, {"rows", std::move(rows)}};
}

Json json_of(const std::vector<Sheet>& sheets) {
  Json list = Json::array();
  for (const Sheet& sheet : sheets) {
    Json notes = Json::array();
    for (const std::string& reason : sheet.reasons)
      notes.push_back("[" + std::to_string(notes.size() + 1) + "] " + reason);
    const std::string gap = sheet.name.empty() || sheet.title.empty() ? "" : ": ";
    std::string heading = sheet.name + gap + sheet.title;
    // A title with nothing below it is a sentence.
    if (sheet.table.empty() && sheet.verbatim.empty() && notes.empty())
      notes.push_back(std::exchange(heading, ""));
    list.push_back({{"heading", heading},
                    {"table", json_of(sheet.table)},
                    {"verbatim", sheet.verbatim},
                    {"notes", std::move(notes)}});
  }
  return list;
}

Json json_of(const Rows& rows) {
  Json list = Json::array();
  for (const std::vector<Value>& row : rows) {
    Json& cells = list.emplace_back(Json::array());
    for (const Value& value : row) {
      const double* const number = std::get_if<double>(&value);
      if (number == nullptr)
        cells.push_back(printable(value_text(value)));
      else if (*number == std::floor(*number) && std::abs(*number) < 0x1p53)
        cells.push_back(static_cast<std::int64_t>(*number));
      else
        cells.push_back(*number);
    }
  }
  return list;
}

/// As the text of a script element, which nothing in it can end.
std::string script_text(const Json& json) {
  return boost::algorithm::replace_all_copy(
      json.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
}

Json choices_of(const Panel& panel, const std::vector<std::string>& controls) {
  Json choices = Json::array();
  for (const std::string& name : controls) {
    const Value value = label(panel.drawn, name);
    const char* const without = name == key::spread.name ? "one lane" : "-";
    choices.push_back(value == Value{} ? without : printable(label_text(name, value)));
  }
  return choices;
}

Json json_of(const Chart& chart, bool drawn) {
  Json spec = Json::parse(asset(chart.name + ".vl.json"));
  spec["usermeta"].update({{"columns", chart.columns}, {"mark_columns", chart.mark_columns}});
  Json panels = Json::array();
  for (const Panel& panel : std::span{chart.panels}.first(drawn ? chart.panels.size() : 0)) {
    panels.push_back({{"label", printable(panel.label)},
                      {"command", printable(panel.command)},
                      {"choices", choices_of(panel, chart.controls)},
                      {"data", json_of(panel.data)},
                      {"marks", json_of(panel.marks)}});
  }
  return {
      {"chart", chart.name},
      {"title", spec["usermeta"]["title"]},
      {"caption", spec["description"]},
      {"note", chart.note},
      {"command", chart.panels.front().command},
      {"script",
       script_text({{"spec", spec}, {"controls", chart.controls}, {"views", std::move(panels)}})}};
}

Json json_of(const Document& document, bool drawn) {
  Json answers = Json::array();
  for (const Answer& answer : document.answers) {
    answers.push_back({{"question", answer.question},
                       {"headline", answer.headline},
                       {"sentences", answer.sentences},
                       {"table", json_of(answer.table)}});
  }
  Json sections = Json::array();
  std::vector<const Chart*> all_charts;
  for (const Section& section : document.sections)
    for (const Chart& chart : section.charts) all_charts.push_back(&chart);
  std::vector<Json> figures(all_charts.size());
  in_parallel(figures.size(), [&](std::size_t i) { figures[i] = json_of(*all_charts[i], drawn); });
  auto figure = figures.begin();
  for (const Section& section : document.sections) {
    Json charts = Json::array();
    while (charts.size() < section.charts.size()) charts.push_back(std::move(*figure++));
    const bool has_text =
        section.paragraphs.size() + section.sheets.size() + section.listings.size() > 0;
    sections.push_back({{"id", section.id},
                        {"title", section.title},
                        {"has_text", has_text},
                        {"has_listings", !section.listings.empty()},
                        {"paragraphs", section.paragraphs},

                        {"figures", std::move(charts)},
                        {"sheets", json_of(section.sheets)},
                        {"listings", json_of(section.listings)}});
  }
  return {{"title", document.title},
          {"subtitle", document.subtitle},
          {"kind", document.kind},
          {"banner", document.banner},
          {"warnings", document.warnings},
          {"answers", std::move(answers)},
          {"sections", std::move(sections)},
          {"has_figures", !figures.empty()},
          {"drawn", drawn}};
}

std::string mark_of(std::string_view report) {
  return fmt::format("\n<!-- texprobe report, checksum {:08x} -->\n", formats::checksum_of(report));
}

std::string with_mark(const std::string& report) { return report + mark_of(report); }

}  // namespace

Section method_section(std::initializer_list<std::string_view> topics) {
  Section section{"method", "Method"};
  const Json paragraphs = Json::parse(asset("method.json"));
  for (const std::string_view topic : topics)
    if (!topic.empty()) section.paragraphs.push_back(paragraphs.at(std::string{topic}));
  return section;
}

std::string html_of(const Document& document) {
  Json libraries = Json::array();
  bool drawn = true;
  for (const std::string name : {"vega", "vega-lite"}) {
    const std::string_view code = asset(name + ".min.js");
    drawn = drawn && !code.empty();
    // A browser's tools would ask for the map that the last line names.
    libraries.push_back({{"license", asset(name + ".license")},
                         {"code", code.substr(0, code.rfind("//# sourceMappingURL"))}});
  }
  Json data = json_of(document, drawn);
  data["libraries"] = std::move(libraries);
  data["style"] = asset("page.css");
  data["code"] = asset("page.js");
  return with_mark(Mustache{html_text, asset}.render(asset("page.html"), data));
}

std::string markdown_of(const Document& document) {
  return with_mark(
      Mustache{markdown_text, asset}.render(asset("page.md"), json_of(document, false)));
}

bool is_unchanged_report(std::string_view text) {
  const std::size_t mark_bytes = mark_of("").size();
  return text.size() > mark_bytes &&
         text.ends_with(mark_of(text.substr(0, text.size() - mark_bytes)));
}

}  // namespace texprobe::report
