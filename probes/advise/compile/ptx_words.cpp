#include "probes/advise/compile/ptx_words.hpp"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/core/demangle.hpp>

#include "texprobe/detail/lists.hpp"

namespace texprobe::advise {
namespace {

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

PtxWords::PtxWords(const std::string& ptx, const std::string& kernel) {
  bool in_other_kernel = false;
  for (const std::string& line : split(ptx, "\n")) {
    const std::vector<std::string> words = words_in(line);
    if (std::ranges::count(words, ".entry") > 0)
      in_other_kernel = std::ranges::count(words, kernel) == 0;
    if (line == "}") in_other_kernel = false;
    if (in_other_kernel) continue;
    for (const std::string& word : words) ++uses_[word];
    if (const std::string name = unset_variable(words); !name.empty()) unset_.push_back(name);
  }
}

bool PtxWords::has_any(const std::vector<std::string_view>& starts) const {
  return std::ranges::any_of(starts, [&](std::string_view start) {
    const auto word = uses_.lower_bound(std::string{start});
    return word != uses_.end() && word->first.starts_with(start);
  });
}

std::vector<std::string> PtxWords::unset_variables() const {
  std::vector<std::string> used = unset_;
  std::erase_if(used, [&](const std::string& name) { return uses_.at(name) == 1; });
  return used;
}

std::string name_of_symbol(const std::string& symbol) {
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

}  // namespace texprobe::advise
