#pragma once

#include <string>

/// The labs as one web page. Its script only draws; all that it shows is worked out here.
namespace texprobe::page {

/// Answers a request of the page's script. Both are JSON objects. By the request's `ask`:
///
///   ask     other fields       the reply
///   setup                      the paths, and each lab's questions
///   run     command, columns   the `text` that the terminal would print
///   bench   the PlotControls   the data of the interactive plots
///   lanes   options, moved     one warp with its banks and its cost; see `lanes_view`
///   open                       the `student`, `stamp` and `questions` of the mystery cache
///   check   lab, answers       `feedback` on each answer
///   sheet   lab, answers,      the `name` and `text` of the file to hand in, whether it is
///           notes              `too_long` to be graded, and `feedback` on whether each answer can
///                              be marked
///   resume  lab, text          the `answers` and `notes` in such a file
///
/// Any request may have `mystery`, the text of a .cache file. A request without a `lab` is about
/// that cache's sheet. The reply to a request that fails has only an `error`.
std::string reply_to(const std::string& request);

}  // namespace texprobe::page
