#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/report/answers.hpp"
#include "host/report/comparison_text.hpp"

/// What a report says, apart from how it looks. All its strings are plain text, which rendering
/// escapes.
namespace texprobe::report {

struct Answer {
  std::string question;
  /// The one number to remember, if there is one.
  std::string headline{};
  std::vector<std::string> sentences{};
  Table table{};
};

struct Section {
  std::string id;
  std::string title;
  std::vector<std::string> paragraphs{};
  std::vector<Chart> charts{};
  std::vector<Sheet> sheets{};
  /// Longer tables, which a page folds away.
  std::vector<Sheet> listings{};
};

struct Document {
  std::string title;
  std::string subtitle;
  /// "measured", "simulated" or "imported", or several of them.
  std::string kind;
  /// Said at the top if the data are not all measured.
  std::string banner;
  std::vector<std::string> warnings;
  std::vector<Answer> answers;
  std::vector<Section> sections;
};

/// The command that measures the rows of `panel` again. `probe` is that of its chart.
std::string repeat_command(const Results& results, const Probe& of_chart, const Panel& panel);

/// The paragraphs of assets/method.json that have these names. An empty name is passed over.
Section method_section(std::initializer_list<std::string_view> topics);

Document describe(const Results& results);
Document describe(const Comparison& comparison);

/// One file that needs no network.
std::string html_of(const Document& document);
std::string markdown_of(const Document& document);

/// Every report ends with a comment that holds the checksum of all before it.
bool is_unchanged_report(std::string_view text);

}  // namespace texprobe::report
