#pragma once

#include <map>
#include <string>
#include <string_view>

#include "host/formats/row_splitter.hpp"

/// The predictions and explanations that a student writes beside a sheet's answers. They are for a
/// person to read, and never change a mark.
namespace texprobe::lab {

/// By the number of the handout's question.
using Notes = std::map<int, std::string>;

/// The rows that follow a sheet's own, such as `note_3,> My guess is 20.`. Each line of a note has
/// a row, since a release that knows no notes might take the second line of a cell for an answer.
/// The `>` keeps a spreadsheet from making a formula, a number or a date of the line.
std::string notes_text(const Notes& notes);

bool is_note(const formats::Row& row);

/// The notes on the sheet `bytes`. Throws InputError if those are not text.
Notes notes_from(std::string_view bytes);

}  // namespace texprobe::lab
