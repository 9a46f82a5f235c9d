#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sheets.hpp"
#include "texprobe/comparison.hpp"
#include "texprobe/findings.hpp"
#include "texprobe/recording.hpp"

/// What a report says, apart from how it looks. All its strings are plain text, which rendering
/// escapes.
namespace texprobe::report {

using Rows = std::vector<std::vector<Value>>;

/// One of the things that a figure can show.
struct View {
  std::string label;
  /// The command that measures it again.
  std::string command;
  Rows data;
  /// The estimates that are drawn over the data.
  Rows marks;
};

struct Figure {
  /// Names its file in assets/charts/, which holds its title, its caption and its rows' columns.
  std::string chart;
  /// The first is shown first.
  std::vector<View> views;
};

struct Answer {
  std::string question;
  /// The one figure to remember, if there is one.
  std::string headline;
  std::vector<std::string> sentences;
  Table table;
};

struct Section {
  std::string id;
  std::string title;
  std::vector<std::string> paragraphs;
  std::vector<Figure> figures;
  std::vector<Sheet> sheets;
  /// Longer tables, which a page folds away.
  std::vector<Sheet> listings;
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

Document describe(const Recording& recording, const Findings& findings);
Document describe(const Comparison& comparison);

/// Every report ends with this, so that one may replace another and nothing else.
inline constexpr std::string_view report_mark = "\n<!-- texprobe report -->\n";

/// One file that needs no network.
std::string html_of(const Document& document);
std::string markdown_of(const Document& document);

}  // namespace texprobe::report
