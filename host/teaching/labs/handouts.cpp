#include "host/teaching/labs/handouts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "texprobe/detail/embedded.hpp"

namespace texprobe::lab {
namespace {

Labels labels_from(const nlohmann::json& json) {
  Labels labels;
  for (const auto& given : json.items()) {
    const nlohmann::json& value = given.value();
    labels.emplace_back(given.key(), value.is_string() ? Value{value.get<std::string>()}
                                                       : Value{value.get<double>()});
  }
  return labels;
}

LabQuestion question_from(const nlohmann::json& json) {
  return {.question = {json.at("key"), json.at("ask"), json.value("unit", "")},
          .command = json.at("command"),
          .estimate = json.at("estimate"),
          .given = labels_from(json.at("given")),
          .axis = json.value("axis", 0U),
          .scale = json.value("scale", 1.0),
          .slack = json.value("slack", 1.0),
          .tail = json.value("tail", 1.0),
          .rival = labels_from(json.value("rival", nlohmann::json::object())),
          .step = json.value("step", 0.0),
          .doubling = json.value("doubling", false),
          .hint = json.at("hint")};
}

}  // namespace

std::vector<Lab> all_labs() {
  const auto questions = nlohmann::json::parse(*find_file(embedded::lab_files(), "questions.json"));
  std::vector<Lab> labs;
  for (const EmbeddedFile& file : embedded::lab_files()) {
    if (file.name.find_first_of("0123456789") != 0) continue;
    // Its first line is "# Lab N: TITLE".
    const std::string_view heading = file.bytes.substr(0, file.bytes.find('\n'));
    Lab& lab = labs.emplace_back(Lab{std::string{file.name.substr(0, file.name.find('-'))},
                                     std::string{heading.substr(heading.find(": ") + 2)},
                                     file.bytes,
                                     {}});
    std::ranges::transform(questions.at(lab.number), std::back_inserter(lab.questions),
                           question_from);
  }
  return labs;
}

Lab lab_numbered(std::string_view number) {
  const std::vector<Lab> labs = all_labs();
  const auto lab = std::ranges::find(labs, number, &Lab::number);
  if (lab == labs.end())
    throw InputError("there is no lab '" + std::string{number} + "'; choose from 1 to " +
                     labs.back().number);
  return *lab;
}

std::string_view handout_called(std::string_view name) {
  return name == "mystery" ? *find_file(embedded::lab_files(), "mystery.md")
                           : lab_numbered(name).handout;
}

std::string commands_of(std::string_view handout) {
  constexpr std::string_view opening = "```sh\n";
  std::string commands;
  std::string_view rest = handout;
  for (std::size_t start = rest.find(opening); start != std::string_view::npos;
       start = rest.find(opening)) {
    rest.remove_prefix(start + opening.size());
    commands += rest.substr(0, rest.find("```"));
  }
  return commands;
}

Sheet Lab::sheet(const std::string& device) const {
  Sheet blank{number, "", "", {}, device};
  std::ranges::transform(questions, std::back_inserter(blank.questions), &LabQuestion::question);
  return blank;
}

}  // namespace texprobe::lab
