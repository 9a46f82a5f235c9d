#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace texprobe::advise {

/// The instructions, registers and variables that one kernel of a PTX file can reach.
class PtxWords {
 public:
  PtxWords(const std::string& ptx, const std::string& kernel);

  /// Whether a word begins with one of `starts`.
  [[nodiscard]] bool has_any(const std::vector<std::string_view>& starts) const;

  /// The variables in global or constant memory that are used, and have no value of their own.
  [[nodiscard]] std::vector<std::string> unset_variables() const;

 private:
  std::map<std::string, std::size_t> uses_;
  std::vector<std::string> unset_;
};

/// As C++ spells it.
std::string name_of_symbol(const std::string& symbol);

}  // namespace texprobe::advise
