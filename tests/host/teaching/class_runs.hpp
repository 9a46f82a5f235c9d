#pragma once

#include <gmock/gmock.h>

#include "host/formats/files.hpp"
#include "host/teaching/classes/marks.hpp"
#include "program_runs.hpp"

namespace texprobe::cli {

/// `sheet` with `answers` typed into its empty cells, from the top.
inline std::string typed_into(std::string sheet, const std::vector<std::string>& answers) {
  for (const std::string& answer : answers) sheet.insert(sheet.find(",,") + 1, answer);
  return sheet;
}

inline std::vector<std::string> right_answers(const ModelParameters& c) {
  return {format_bytes(c.capacity_bytes), std::to_string(c.sector_bytes) + " B",
          std::to_string(c.line_bytes), std::to_string(c.hit_cycles + 1).substr(0, 5),
          std::to_string(c.miss_cycles).substr(0, 5) + " cycles"};
}

inline lab::Mystery mystery_given_to(const std::string& stem) {
  return lab::mystery_from(formats::read_file("assignments/" + stem + "/" + stem + ".cache"));
}

/// Writes the sheet in the folder `stem` to `file`, with its first `count` answers right.
inline void hand_in(const std::string& stem, const std::filesystem::path& file,
                    std::size_t count = 5) {
  std::vector<std::string> answers = right_answers(mystery_given_to(stem).cache());
  answers.resize(count);
  formats::make_folder(file.parent_path());
  formats::write_file(
      file, typed_into(formats::read_file("assignments/" + stem + "/" + stem + ".csv"), answers));
}

/// What a command said on both streams, in one line.
inline std::string said(const Outcome& outcome) { return unwrapped(outcome.log + outcome.out); }

}  // namespace texprobe::cli
