#pragma once

#include <set>
#include <string>
#include <vector>

/// A rough outline of a C++ text, from its brackets alone.
namespace texprobe::advise {

struct Declaration {
  /// Its place in the text.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// What it declares, as far as that can be told.
  std::string name{};
  /// Every identifier in it. One that may be called is also there as "name(", and one of the
  /// standard library as "std::name".
  std::set<std::string> words{};
  bool defines_function = false;
  bool is_member = false;
};

struct Outline {
  /// Those outside any function, and the member functions, each after its class.
  std::vector<Declaration> declarations;
  /// Each `#define`.
  std::vector<Declaration> macros;
  /// Each directive of the preprocessor, which is called by its first word, such as "include".
  std::vector<Declaration> directives;
};

Outline outline_of(const std::string& text);

}  // namespace texprobe::advise
