#include "host/options/command_options.hpp"

#include <algorithm>
#include <cxxopts.hpp>

namespace texprobe {
namespace {

/// Every value stays text, and an unknown option is returned among the operands.
cxxopts::ParseResult parse(std::span<const Option> declared, std::span<const std::string> words) {
  cxxopts::Options parser{"texprobe"};
  parser.allow_unrecognised_options();
  for (const Option& option : declared) {
    const auto value = cxxopts::value<std::string>();
    parser.add_options()(option.name, "",
                         option.value_name.empty() ? value->implicit_value("") : value);
  }
  std::vector<const char*> argv{"texprobe"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  try {
    return parser.parse(static_cast<int>(argv.size()), argv.data());
  } catch (const cxxopts::exceptions::missing_argument&) {
    throw InputError(words.back() + " needs a value");
  }
}

}  // namespace

void CommandOptions::read(std::span<const std::string> words) {
  // Whatever follows "--" is an operand, even if it starts with a dash.
  const auto end_of_options = std::ranges::find(words, "--");
  const cxxopts::ParseResult parsed = parse(declared_, {words.begin(), end_of_options});
  operands_ = parsed.unmatched();
  for (const std::string& word : operands_)
    if (word.starts_with('-') && word != "-")
      throw InputError("unrecognised option '" + word + "'");
  if (end_of_options != words.end())
    operands_.insert(operands_.end(), end_of_options + 1, words.end());

  const auto find = [&](const std::string& spelling) {
    return std::ranges::find(declared_, spelling, [](const Option& option) {
      return "--" + option.name.substr(0, option.name.find(','));
    });
  };
  options.clear();
  for (const cxxopts::KeyValue& given : parsed.arguments()) {
    const std::string spelling = "--" + given.key();
    const Option& option = *find(spelling);
    if (option.value_name.empty() && !given.value().empty())
      throw InputError(spelling + " takes no value");
    // `--json --force` must not write a file called "--force".
    if (find(given.value()) != declared_.end()) throw InputError(spelling + " needs a value");
    if (has(given.key()) && !option.repeats) throw InputError(spelling + " is given twice");
    options[given.key()].push_back(given.value());
  }
}

Request CommandOptions::request_to(std::string_view probe,
                                   const std::vector<Option>& deciding) const {
  Request request{{}, std::string{probe}};
  for (const Option& option : deciding)
    if (has(option.name)) request.options[option.name] = texts(option.name);
  return request;
}

Request CommandOptions::request_to(const Probe& probe) const {
  Request request = request_to(probe.name, probe.options());
  if (!operands_.empty()) request.options[probe.study.operand.name] = operands_;
  return request;
}

}  // namespace texprobe
