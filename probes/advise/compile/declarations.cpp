#include "probes/advise/compile/declarations.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string_view>
#include <utility>

#include "probes/advise/compile/user_text.hpp"

namespace texprobe::advise {
namespace {

/// No real source nests namespaces and classes so deep.
constexpr int most_scopes = 32;

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// A word, or one letter of punctuation.
struct Token {
  std::string_view text;
  std::size_t at;

  [[nodiscard]] bool is_word() const { return is_word_letter(text.front()); }
  [[nodiscard]] bool is_among(std::initializer_list<std::string_view> texts) const {
    return std::ranges::count(texts, text) > 0;
  }
};

std::set<std::string> words_among(std::span<const Token> tokens) {
  std::set<std::string> words;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word()) continue;
    const std::string word{tokens[i].text};
    words.insert(word);
    if (i + 1 == tokens.size() || tokens[i + 1].is_among({"(", "<"})) words.insert(word + "(");
    if (i >= 3 && tokens[i - 3].text == "std") words.insert("std::" + word);
  }
  return words;
}

class Outliner {
 public:
  explicit Outliner(const std::string& text) : bare_{bare_code(text)} {
    std::vector<Token> directive;
    for (std::size_t i = 0; i <= bare_.size();) {
      const bool ends_line = i == bare_.size() || bare_[i] == '\n';
      if (ends_line && !directive.empty() && (directive.back().text != "\\" || i == bare_.size()))
        add_directive(std::exchange(directive, {}), i);
      else if (ends_line && !directive.empty())
        directive.pop_back();
      if (ends_line || std::isspace(static_cast<unsigned char>(bare_[i])) != 0) {
        ++i;
        continue;
      }
      std::size_t end = i + 1;
      while (is_word_letter(bare_[i]) && is_word_letter(bare_[end])) ++end;
      (bare_[i] == '#' || !directive.empty() ? directive : tokens_)
          .push_back({std::string_view{bare_}.substr(i, end - i), i});
      i = end;
    }
    add_scope(0, tokens_.size(), false, 0);
  }

  Outline outline;

 private:
  void add_directive(const std::vector<Token>& tokens, std::size_t end) {
    Declaration directive{tokens.front().at, end};
    if (tokens.size() > 1) directive.name = tokens[1].text;
    outline.directives.push_back(directive);
    if (directive.name != "define" || tokens.size() < 3) return;
    directive.name = tokens[2].text;
    directive.words = words_among(tokens);
    outline.macros.push_back(directive);
  }

  /// The token after the bracket that closes the one at `i`.
  [[nodiscard]] std::size_t after_brackets(std::size_t i, std::size_t end) const {
    const std::string_view opening = tokens_[i].text;
    const char closing = ")]}>"[std::string_view{"([{<"}.find(opening)];
    for (int depth = 0; i < end; ++i) {
      depth += static_cast<int>(tokens_[i].text == opening);
      if (tokens_[i].text.front() == closing && --depth == 0) return i + 1;
    }
    return end;
  }

  [[nodiscard]] bool is_at(std::size_t i, std::string_view text) const {
    return i < tokens_.size() && tokens_[i].text == text;
  }

  /// Whether the token at `i` starts a call of a macro that stands for whole declarations.
  [[nodiscard]] bool is_lone_macro(std::size_t i, std::size_t end) const {
    if (!is_at(i + 1, "(") ||
        std::ranges::count(outline.macros, tokens_[i].text, &Declaration::name) == 0)
      return false;
    const std::size_t next = after_brackets(i + 1, end);
    return next == end ||
           (tokens_[next].is_word() && bare_.find('\n', tokens_[next - 1].at) < tokens_[next].at);
  }

  /// What comes before a declaration's first brace or its semicolon.
  struct Head {
    std::size_t end = 0;
    std::string name{};
    bool has_parameters = false;
    bool is_class = false;
  };

  [[nodiscard]] Head head_at(std::size_t i, std::size_t end) const {
    Head head;
    for (bool named = false; i < end && !tokens_[i].is_among({";", "{"});) {
      const Token& token = tokens_[i];
      const bool is_attribute = token.is_among(
          {"__align__", "alignas", "__attribute__", "__launch_bounds__", "decltype"});
      if ((is_attribute && is_at(i + 1, "(")) ||
          (token.is_word() && !named && is_at(i + 1, "<") && token.text != "operator")) {
        if (!is_attribute && token.text != "template") head.name = token.text;
        i = after_brackets(i + 1, end);
        continue;
      }
      if (!named && token.is_word()) head.name = token.text;
      head.is_class |= !named && token.is_among({"struct", "class", "union"});
      head.has_parameters |= !named && token.is_among({"(", "operator"});
      named |= token.is_among({"(", "[", "=", "operator"}) || (head.is_class && token.text == ":");
      i = token.is_among({"(", "["}) ? after_brackets(i, end) : i + 1;
    }
    head.end = i;
    return head;
  }

  /// The token after the declaration that has `head`.
  [[nodiscard]] std::size_t end_of(const Head& head, std::size_t end) const {
    std::size_t i = head.end;
    while (i < end && !is_at(i, ";")) {
      if (!is_at(i, "{")) {
        ++i;
        continue;
      }
      i = after_brackets(i, end);
      // A constructor's initializers may have braces too.
      if (head.has_parameters && !is_at(i, ",") && !is_at(i, "{") && !is_at(i, ";")) return i;
    }
    return std::min(i + 1, end);
  }

  // NOLINTNEXTLINE(misc-no-recursion): it stops at `most_scopes`.
  void add_scope(std::size_t i, std::size_t end, bool of_class, int depth) {
    while (i < end && depth < most_scopes) {
      if (of_class && tokens_[i].is_among({"public", "private", "protected"})) {
        i += 2;
        continue;
      }
      const bool lone = is_lone_macro(i, end);
      const Head head = lone ? Head{i} : head_at(i, end);
      const bool has_body = !lone && head.end < end && is_at(head.end, "{");
      const std::size_t body_end = has_body ? after_brackets(head.end, end) : head.end;
      if (has_body && (is_at(i, "namespace") || is_at(i + 1, "namespace") ||
                       (is_at(i, "extern") && head.end == i + 1))) {
        add_scope(head.end + 1, body_end - 1, false, depth + 1);
        i = body_end;
        continue;
      }
      const std::size_t next = lone ? after_brackets(i + 1, end) : end_of(head, end);
      Declaration found{tokens_[i].at, tokens_[next - 1].at + tokens_[next - 1].text.size(),
                        head.name};
      if (is_at(i, "typedef") && next > i + 2) found.name = tokens_[next - 2].text;
      found.words = words_among(std::span{tokens_}.subspan(i, next - i));
      i = next;
      found.defines_function = has_body && head.has_parameters;
      found.is_member = of_class;
      if (!of_class || head.has_parameters) outline.declarations.push_back(found);
      if (has_body && head.is_class && !head.has_parameters)
        add_scope(head.end + 1, body_end - 1, true, depth + 1);
    }
  }

  std::string bare_;
  std::vector<Token> tokens_;
};

}  // namespace

Outline outline_of(const std::string& text) { return Outliner{text}.outline; }

}  // namespace texprobe::advise
