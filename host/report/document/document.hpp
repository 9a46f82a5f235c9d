#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/sheets.hpp"

/// What a report says, apart from how it looks. All its strings are plain text, which rendering
/// escapes.
namespace texprobe::report {

using Rows = std::vector<std::vector<Value>>;

/// One of the things that a chart can show.
struct Panel {
  std::string label;
  /// The conditions of all that it draws. The command that measures it again follows from them.
  Labels drawn{};
  /// If another probe than the chart's own measures it, or one with further flags.
  std::string probe{};
  std::string command{};
  Rows data{};
  /// The estimates that are drawn over the data.
  Rows marks{};
  /// It draws a single run, so `drawn` leaves no condition open.
  bool one_run = false;
};

struct Chart {
  /// Names its file in assets/charts/, which holds its title, its caption and its rows' columns.
  std::string name;
  /// The first is shown first.
  std::vector<Panel> panels{};
  /// If there are many panels: the conditions that each get a control, in place of one long list.
  std::vector<std::string> controls{};
  /// Added to the caption.
  std::string note{};

  /// The panel that has `label`, which is added if it is new. It now also draws `given`.
  Panel& panel(const std::string& label, const Labels& given);
  /// Moves the first panel whose label has `part` to the front.
  void show_first(std::string_view part);
};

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
  /// CUDA to paste. It is made of texprobe's own words and of numbers.
  std::string snippet{};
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

/// The parts of a recording's report that are about no one probe.
std::vector<Answer> answers_from(const Results& results);
Answer recommendations_from(const Findings& findings);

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
