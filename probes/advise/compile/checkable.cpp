#include "probes/advise/compile/checkable.hpp"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/core/demangle.hpp>
#include <map>

#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::advise {
namespace {

struct Obstacle {
  /// How its words start in PTX.
  std::vector<std::string_view> starts;
  const char* fault;
};

const std::vector<Obstacle>& obstacles() {
  static const std::vector<Obstacle> all{
      {{"shfl.", "vote.", "match.", "redux.", "activemask.", "elect.", "mma.", "wmma.", "bar.red.",
        "barrier.red."},
       "passes values between threads, as a shuffle or a vote does, so its results would change "
       "with the block; let each thread return its own part"},
      {{".shared"},
       "uses shared memory, so its results would change with the block; let each thread read its "
       "own samples"},
      {{"atom.", "red."},
       "uses atomics, so its results would depend on the order of the threads; let each thread "
       "return its own part"},
      {{"st.global.", "st.volatile.global."},
       "writes to a variable that all threads share, so its results would depend on their order; "
       "make the variable local, and return the result"},
      {{"%clock", "%globaltimer"}, "reads a clock, so its results would differ in every run"},
      {{"%tid", "%ctaid", "%ntid", "%nctaid", "%laneid", "%lanemask", "%warpid", "%smid"},
       "reads threadIdx, blockIdx, their sizes or a lane's number, which change with the block; "
       "use "
       "`thread`, the position in the whole grid"}};
  return all;
}

std::vector<std::string> words_in(const std::string& line) {
  std::vector<std::string> words;
  boost::algorithm::split(words, line.substr(0, line.find("//")),
                          boost::algorithm::is_any_of(" \t,;{}[]()+"));
  std::erase(words, "");
  return words;
}

/// The variable in global or constant memory that `words` declare without a value, or nothing.
std::string unset_variable(const std::vector<std::string>& words) {
  const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
  if (!(has(".const") || has(".global")) || has(".param") || has("=")) return "";
  const auto name = std::ranges::find_if(words, [](const std::string& word) {
    return word.front() != '.' && word.find_first_not_of("0123456789") != std::string::npos;
  });
  return name == words.end() ? "" : *name;
}

}  // namespace

void require_checkable(const std::string& file, const std::string& ptx) {
  std::map<std::string, std::size_t> uses;
  std::vector<std::string> unset;
  bool in_other_kernel = false;
  for (const std::string& line : split(ptx, "\n")) {
    const std::vector<std::string> words = words_in(line);
    // The file may still have a kernel of the user's own, which is not run.
    const auto entry = std::ranges::find(words, ".entry");
    if (entry != words.end()) in_other_kernel = std::ranges::count(words, "texprobe_survey") == 0;
    if (line == "}") in_other_kernel = false;
    if (in_other_kernel) continue;
    for (const std::string& word : words) ++uses[word];
    if (const std::string name = unset_variable(words); !name.empty()) unset.push_back(name);
  }
  for (const auto& [starts, fault] : obstacles()) {
    for (const std::string_view start : starts) {
      const auto word = uses.lower_bound(std::string{start});
      demand(word == uses.end() || !word->first.starts_with(start), file + " " + fault);
    }
  }
  for (const std::string& name : unset) {
    demand(uses[name] == 1,
           file + " uses `" +
               (name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name) +
               "`, which holds only zeros, since nothing here fills it; give it your program's "
               "values in its definition, or make it constexpr if zeros are right");
  }
}

}  // namespace texprobe::advise
