#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "host/cli/program.hpp"

namespace texprobe::cli {

struct Outcome {
  int status = 0;
  std::string out;
  std::string log;
};

/// Runs the program with the words of `line`.
inline Outcome texprobe(const std::string& line, std::size_t columns = 80) {
  std::vector<std::string> words;
  std::istringstream stream{line};
  for (std::string word; stream >> word;) words.push_back(word);
  std::ostringstream out;
  std::ostringstream log;
  const int status = run(words, out, log, columns);
  return {status, out.str(), log.str()};
}

/// `text` with each line break, backslash and run of blanks as one blank.
inline std::string unwrapped(const std::string& text) {
  std::string flat;
  for (const char letter : text) {
    const bool blank = letter == ' ' || letter == '\n' || letter == '\\';
    if (!blank || !flat.ends_with(' ')) flat += blank ? ' ' : letter;
  }
  return flat;
}

/// A trace down the first 8 columns of 200 rows, as columns.csv.
inline void write_columns() {
  std::ofstream file{"columns.csv"};
  file << "x,y\n";
  for (int i = 0; i < 8 * 200; ++i) file << i / 200 << "," << i % 200 << "\n";
}

/// The shortest command line that runs the probe called `name`.
inline std::string probe_of(std::string_view name) {
  return "probe " + std::string{name} + (name == "trace" ? " --trace columns.csv" : "");
}

/// Each test works in an empty folder of its own.
class program : public ::testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_);
    std::filesystem::current_path(folder_);
  }
  void TearDown() override {
    std::filesystem::current_path(start_);
    std::filesystem::remove_all(folder_);
  }

 private:
  std::filesystem::path start_ = std::filesystem::current_path();
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("texprobe-test-" + std::to_string(getpid()));
};

}  // namespace texprobe::cli
