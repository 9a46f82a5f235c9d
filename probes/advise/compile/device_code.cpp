#include "probes/advise/compile/device_code.hpp"

#include <algorithm>
#include <optional>
#include <regex>

#include "probes/advise/compile/declarations.hpp"
#include "probes/advise/compile/nvrtc.hpp"
#include "probes/advise/compile/user_text.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/parallel.hpp"

namespace texprobe::advise {
namespace {

using Words = std::set<std::string>;

/// Each costs a run of the compiler's front end.
constexpr std::size_t most_broken_declarations = 200;

bool has_any_of(const Declaration& declaration, const Words& words) {
  return std::ranges::any_of(words, [&](const auto& w) { return declaration.words.contains(w); });
}

/// `words`, and the macros that stand for any of them.
Words with_macros(Words words, const Outline& outline) {
  for (std::size_t known = 0; std::exchange(known, words.size()) < words.size();)
    for (const Declaration& macro : outline.macros)
      if (has_any_of(macro, words)) words.insert(macro.name);
  return words;
}

class Pruner {
 public:
  Pruner(std::string text, const std::string& kernel)
      : text_{std::move(text)}, kernel_{plain_name(kernel)}, outline_{outline_of(text_)} {
    for_device_ = with_macros(
        {"__device__", "__global__", "__constant__", "__shared__", "constexpr"}, outline_);
    // A macro may make up the kernel's name, so that no declaration has it.
    const Words kernel_marks = with_macros({"__global__"}, outline_);
    const bool declared =
        std::ranges::count(outline_.declarations, kernel_, &Declaration::name) > 0;
    reached_ = {kernel_ + "(", "operator("};
    for (std::size_t known = 0; std::exchange(known, reached_.size()) < reached_.size();) {
      for (const auto* list : {&outline_.declarations, &outline_.macros})
        for (const Declaration& d : *list)
          if ((is_reached(d) && !is_host_function(d)) ||
              (!declared && d.name.empty() && has_any_of(d, kernel_marks)))
            reached_.insert(d.words.begin(), d.words.end());
    }
    if (!declared) reached_.insert("");
  }

  void drop_other_kernels() {
    for (const Declaration& d : outline_.declarations)
      if (d.words.contains("__global__") && !d.words.contains(kernel_)) dropped_.push_back(&d);
  }

  void drop_host_functions() {
    for (const Declaration& d : outline_.declarations)
      if (is_host_function(d) && !d.is_member) dropped_.push_back(&d);
  }

  /// Returns their names.
  std::vector<std::string> drop_headers(const std::function<bool(const std::string&)>& compiles) {
    std::vector<const Declaration*> includes;
    std::vector<std::string> lines;
    for (const Declaration& d : outline_.directives) {
      if (d.name != "include") continue;
      includes.push_back(&d);
      find_or_add(lines, text_.substr(d.begin, d.end - d.begin));
    }
    std::vector<char> broken(lines.size());
    in_parallel(lines.size(),
                [&](std::size_t i) { broken[i] = compiles(lines[i] + "\n") ? 0 : 1; });
    std::vector<std::string> names;
    for (const Declaration* const d : includes) {
      const std::string line = text_.substr(d->begin, d->end - d->begin);
      const std::size_t from = line.find_first_of("\"<");
      if (broken[find_or_add(lines, line)] == 0 || from == std::string::npos) continue;
      dropped_.push_back(d);
      find_or_add(names, line.substr(from, line.find_first_of("\">", from + 1) + 1 - from));
    }
    return names;
  }

  /// Drops the declaration that has `line` of `text(false)`. Returns false if the kernel needs it.
  bool drop_line(std::size_t line) {
    std::size_t begin = 0;
    for (; line > 1 && begin < text_.size(); --line)
      begin = std::min(text_.find('\n', begin), text_.size()) + 1;
    const std::size_t end = text_.find('\n', begin);
    std::vector<const Declaration*> there;
    for (const Declaration& d : outline_.declarations) {
      if (d.begin >= end || d.end <= begin || std::ranges::count(dropped_, &d) > 0) continue;
      if (d.is_member && !there.empty() && there.back()->end > d.end) there.pop_back();
      there.push_back(&d);
    }
    // Of several on one line, a name that the kernel never uses is the safest to lose.
    std::ranges::stable_sort(there, {}, [&](auto* d) { return is_reached(*d); });
    if (there.empty() || (is_reached(*there.front()) && has_any_of(*there.front(), for_device_)))
      return false;
    dropped_.push_back(there.front());
    return true;
  }

  /// So that the compiler names the first cause, and not what followed from dropping it.
  void restore_those_in(const std::string& log) {
    std::erase_if(dropped_, [&](const Declaration* d) {
      return !d->defines_function && log.find('"' + d->name + '"') != std::string::npos;
    });
  }

  /// Without `line_marks`, the compiler counts the lines of this very text.
  [[nodiscard]] std::string text(bool line_marks) const {
    std::string rest = text_;
    const auto blank = [&](const Declaration& d) {
      for (std::size_t i = d.begin; i < d.end; ++i) rest[i] = rest[i] == '\n' ? '\n' : ' ';
    };
    for (const Declaration* const d : dropped_) blank(*d);
    for (const Declaration& d : outline_.directives) {
      if (std::ranges::count(dropped_, &d) > 0 || (d.name == "line" && !line_marks))
        blank(d);
      else if (d.name != "include" && d.name != "pragma")
        rest.replace(d.begin, d.end - d.begin, text_, d.begin, d.end - d.begin);
    }
    return rest;
  }

  /// The toolkit's standard library takes long to compile, so a kernel gets only what it names.
  [[nodiscard]] std::string libraries() const {
    static const std::vector<std::pair<const char*, std::regex>> parts{
        {"limits", std::regex{"numeric_limits"}},
        {"array", std::regex{"array"}},
        {"utility", std::regex{"move|forward|swap|pair|make_pair|declval"}},
        {"type_traits",
         std::regex{
             R"((is_|enable_if|conditional|remove_|decay|make_(un)?signed)\w*|\w+_(type|constant))"}}};
    static const std::regex library{R"(<(cuda/|cub/|cooperative_groups)[\w/.]*>)"};
    std::string lines;
    for (const Declaration& d : outline_.directives) {
      const std::string line = text_.substr(d.begin, std::min<std::size_t>(d.end - d.begin, 200));
      if (std::smatch name; d.name == "include" && std::ranges::count(dropped_, &d) == 0 &&
                            std::regex_search(line, name, library))
        lines += "#include " + name.str() + "\n";
    }
    if (!reached_.contains("std")) return lines;
    for (const auto& [header, names] : parts) {
      const auto is_named = [&, &of = names](const std::string& word) {
        return word.starts_with("std::") && word.size() < 100 &&
               std::regex_match(word.substr(5), of);
      };
      if (std::ranges::any_of(reached_, is_named))
        lines += "#include <cuda/std/" + std::string{header} + ">\n";
    }
    return lines + "#include <texprobe_std>\n";
  }

  [[nodiscard]] std::vector<std::string> readers() const {
    const Words calls = with_macros({"tex1Dfetch", "tex1D", "tex2D", "tex3D", "tex1DLayered",
                                     "tex2DLayered", "threadIdx", "blockIdx", "blockDim"},
                                    outline_);
    std::vector<std::string> names;
    for (const Declaration& d : outline_.declarations)
      if (!d.is_member && !is_host_function(d) && is_reached(d) && has_any_of(d, calls))
        find_or_add(names, d.name);
    find_or_add(names, kernel_);
    return names;
  }

 private:
  [[nodiscard]] bool is_reached(const Declaration& d) const {
    return reached_.contains(d.defines_function ? d.name + "(" : d.name);
  }

  [[nodiscard]] bool is_host_function(const Declaration& d) const {
    return d.defines_function && !has_any_of(d, for_device_);
  }

  std::string text_;
  std::string kernel_;
  Outline outline_;
  /// The words that mark device code, and all that the kernel can reach by name.
  Words for_device_;
  Words reached_;
  std::vector<const Declaration*> dropped_;
};

/// The first line of the source itself that the compiler's `log` finds fault with.
std::optional<std::size_t> faulty_line(const std::string& log) {
  static const std::regex fault{R"(^source\((\d+)\): (catastrophic )?error)"};
  for (const std::string& line : split(log, "\n")) {
    if (std::smatch match; std::regex_search(line, match, fault)) return std::stoul(match[1]);
  }
  return std::nullopt;
}

}  // namespace

std::string plain_name(const std::string& kernel) {
  std::string name = kernel.substr(0, kernel.find('<'));
  std::erase(name, ' ');
  return name.substr(name.rfind(':') + 1);
}

DeviceCode device_code_of(const std::string& file, const std::string& text,
                          const std::string& kernel,
                          const std::function<void(const DeviceCode&)>& compile) {
  Pruner pruner{text, kernel};
  const auto log_of = [&](const std::string& code,
                          const std::string& libraries = "") -> std::optional<std::string> {
    try {
      compile({libraries, line_mark(1, "source") + code});
      return std::nullopt;
    } catch (const CompileError& error) {
      return error.what();
    }
  };
  pruner.drop_other_kernels();
  const std::vector<std::string> left_out =
      pruner.drop_headers([&](const std::string& line) { return !log_of(line); });
  // A source for NVRTC itself need not mark its functions, so they go only if something must.
  std::optional<std::string> log = log_of(pruner.text(false), pruner.libraries());
  if (log) {
    pruner.drop_host_functions();
    log = log_of(pruner.text(false), pruner.libraries());
  }
  for (std::size_t i = 0; log && i < most_broken_declarations; ++i) {
    const std::optional<std::size_t> line = faulty_line(*log);
    if (!line || !pruner.drop_line(*line)) break;
    log = log_of(pruner.text(false), pruner.libraries());
  }
  if (log) pruner.restore_those_in(*log);
  return {pruner.libraries(), line_mark(1, file) + pruner.text(true), left_out, pruner.readers()};
}

}  // namespace texprobe::advise
