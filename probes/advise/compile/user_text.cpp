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

/// `text` with blanks in place of its comments, and its lines where they were.
std::string without_comments(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool line = text.compare(i, 2, "//") == 0;
    if (!line && text.compare(i, 2, "/*") != 0) continue;
    const std::size_t end =
        std::min(text.size() - (line ? 0 : 2), text.find(line ? "\n" : "*/", i + 2)) +
        (line ? 0 : 2);
    for (; i < end; ++i) text[i] = text[i] == '\n' ? '\n' : ' ';
    --i;
  }
  return text;
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
  return text;
}

class Includer {
 public:
  explicit Includer(const std::function<std::string(const std::string&)>& read) : read_{&read} {}

  // NOLINTNEXTLINE(misc-no-recursion): no file is entered twice at once.
  void add(const fs::path& file) {
    const std::string text = (*read_)(file.string());
    const std::vector<std::string> lines = split(text, "\n");
    const std::vector<std::string> bare = split(without_comments(text), "\n");
    const fs::path identity = fs::weakly_canonical(file);
    open_.push_back(identity);
    std::string end;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string code = without_blanks(bare[i]);
      const std::size_t from = bare[i].find('"') + 1;
      const fs::path header = file.parent_path() / bare[i].substr(from, bare[i].rfind('"') - from);
      std::error_code absent;
      if (code == "#pragmaonce" && end.empty()) {
        const std::string guard = "TEXPROBE_ONCE_" + std::to_string(find_or_add(seen_, identity));
        whole +=
            fmt::format("#ifndef {0}\n#define {0}\n{1}", guard, line_mark(i + 2, file.string()));
        end = "\n#endif\n";
      } else if (code.starts_with("#include\"") && fs::is_regular_file(header, absent)) {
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
  const std::function<std::string(const std::string&)>* read_;
  std::vector<fs::path> open_;
  std::vector<fs::path> seen_;
};

}  // namespace

std::string with_own_headers(const fs::path& file,
                             const std::function<std::string(const std::string&)>& read) {
  Includer includer{read};
  includer.add(file);
  return includer.whole;
}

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
