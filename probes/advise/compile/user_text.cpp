#include "probes/advise/compile/user_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::advise {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_source_bytes = mib;

/// The end of the string or character that starts at `quote`.
std::size_t end_of_literal(const std::string& text, std::size_t quote) {
  if (text[quote] == '"' && quote > 0 && text[quote - 1] == 'R') {
    const std::string closing =
        ")" + text.substr(quote + 1, text.find('(', quote) - quote - 1) + '"';
    if (const std::size_t end = text.find(closing, quote); end != std::string::npos)
      return end + closing.size();
  }
  std::size_t i = quote + 1;
  while (i < text.size() && text[i] != text[quote] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return std::min(i + 1, text.size());
}

/// `text` with blanks in place of its comments, and perhaps of its literals.
std::string blanked(std::string text, bool literals_too) {
  for (std::size_t i = 0; i < text.size();) {
    // An apostrophe may also separate the digits of a number.
    const bool literal =
        text[i] == '"' || (text[i] == '\'' && (i == 0 || std::isxdigit(text[i - 1] & 127) == 0));
    std::size_t end = i;
    if (literal) end = end_of_literal(text, i);
    if (text.compare(i, 2, "//") == 0) end = std::min(text.size(), text.find('\n', i));
    if (text.compare(i, 2, "/*") == 0) end = std::min(text.size() - 2, text.find("*/", i + 2)) + 2;
    for (std::size_t j = i; j < end && (literals_too || !literal); ++j)
      if (text[j] != '\n') text[j] = ' ';
    i = std::max(end, i + 1);
  }
  return text;
}

std::string without_comments(const std::string& text) { return blanked(text, false); }

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
  return text;
}

class Includer {
 public:
  Includer(const std::function<std::string(const std::string&)>& read,
           std::vector<std::string> folders)
      : read_{&read}, folders_{std::move(folders)} {}

  // NOLINTNEXTLINE(misc-no-recursion): no file is entered twice at once.
  void add(const fs::path& file) {
    const std::string text = (*read_)(file.string());
    // A program that uses earlier advice still has its kernel as it was.
    if (!open_.empty() && mentions(text, "TEXPROBE_EMITTED")) return;
    const std::vector<std::string> lines = split(text, "\n");
    const std::vector<std::string> bare = split(without_comments(text), "\n");
    const fs::path identity = fs::weakly_canonical(file);
    open_.push_back(identity);
    std::string end;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string code = without_blanks(bare[i]);
      if (code == "#pragmaonce" && end.empty()) {
        const std::string guard = "TEXPROBE_ONCE_" + std::to_string(find_or_add(seen_, identity));
        whole +=
            fmt::format("#ifndef {0}\n#define {0}\n{1}", guard, line_mark(i + 2, file.string()));
        end = "\n#endif\n";
      } else if (const fs::path header =
                     code.starts_with("#include") ? header_in(bare[i], file) : "";
                 !header.empty()) {
        whole += line_mark(1, header.string());
        if (std::ranges::count(open_, fs::weakly_canonical(header)) == 0) add(header);
        whole += "\n" + line_mark(i + 2, file.string());
      } else {
        whole += lines[i] + (i + 1 < lines.size() ? "\n" : "");
      }
      demand(whole.size() <= most_source_bytes,
             file.string() + " brings the source to over 1 MiB, which is too long for one kernel");
    }
    whole += end;
    open_.pop_back();
  }

  std::string whole;

 private:
  /// The file that the `#include` in `line` of `file` names, if it is one of the user's.
  [[nodiscard]] fs::path header_in(const std::string& line, const fs::path& file) const {
    const std::size_t from = line.find_first_of("\"<");
    if (from == std::string::npos) return {};
    const std::string name = line.substr(from + 1, line.find_first_of("\">", from + 1) - from - 1);
    std::vector<fs::path> folders{folders_.begin(), folders_.end()};
    if (line[from] == '"') folders.insert(folders.begin(), file.parent_path());
    for (const fs::path& folder : folders) {
      if (std::error_code absent;
          !name.starts_with("texprobe/") && fs::is_regular_file(folder / name, absent))
        return folder / name;
    }
    return {};
  }

  const std::function<std::string(const std::string&)>* read_;
  std::vector<std::string> folders_;
  std::vector<fs::path> open_;
  std::vector<fs::path> seen_;
};

}  // namespace

std::string with_own_headers(const fs::path& file,
                             const std::function<std::string(const std::string&)>& read,
                             const std::vector<std::string>& folders) {
  Includer includer{read, folders};
  includer.add(file);
  return includer.whole;
}

std::string bare_code(const std::string& text) { return blanked(text, true); }

std::string line_mark(std::size_t line, const std::string& file) {
  std::string name;
  for (const char letter : file)
    name += letter == '"' || letter == '\\' || letter == '\n' ? '?' : letter;
  return "#line " + std::to_string(line) + " \"" + name + "\"\n";
}

bool interpolates(const std::string& text) {
  const std::string code = without_blanks(without_comments(text));
  return code.find(".linear(") != std::string::npos || code.find("->linear(") != std::string::npos;
}

bool mentions(const std::string& text, const std::string& name) {
  std::string words = " " + without_comments(text) + " ";
  std::ranges::replace_if(
      words, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  return words.find(" " + name + " ") != std::string::npos;
}

}  // namespace texprobe::advise
