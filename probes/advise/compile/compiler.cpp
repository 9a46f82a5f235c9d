#include "probes/advise/compile/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "probes/advise/compile/checkable.hpp"
#include "probes/advise/compile/image_code.hpp"
#include "probes/advise/compile/surroundings.hpp"
#include "probes/advise/compile/user_text.hpp"
#include "probes/advise/patterns.hpp"
#include "texprobe/detail/parallel.hpp"

namespace texprobe::advise {
namespace {

/// A function that returns nothing would be timed as an empty one.
constexpr std::string_view rules = R"(
#pragma nv_diag_error implicit_return_from_non_void_function
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used
)";

std::string kind_of(Format format) {
  return std::array{"f32", "f16", "unorm8", "unorm16"}.at(
      static_cast<std::size_t>(traits_of(format).channel));
}

}  // namespace

Compiler::Compiler(const std::string& file, const std::string& text, std::string compute_capability)
    : file_{file}, compute_capability_{std::move(compute_capability)} {
  // The user's macros have short names, such as `width`, which texprobe's own code may use.
  unit_ =
      "#include \"texprobe_variant\"\n#include \"true_samples.cuh\"\n#include "
      "\"texprobe_defines\"" +
      std::string{rules} + line_mark(1, file) + text + "\n" + line_mark(1, "texprobe") +
      "#include \"texprobe_undefines\"\n#include \"kernels.cuh\"\n";
}

Compiler::Recipe Compiler::recipe_for(const Variant& e, Part part, const std::string& defines,
                                      const Coord& grid) {
  Variant reader = part == Part::variant || part >= Part::rivals ? e : as_plain(e);
  if (part == Part::watching) reader.call = Call::plain;
  reader.grid = grid;
  if (part == Part::fill) reader.format = e.format;
  reader.texel_bytes = bytes_of(reader.format);
  const auto index = static_cast<std::size_t>(part);
  const Coord sides = with_layers(e);
  std::vector<std::string> macros{
      std::array<std::string, 6>{"VARIANT", "PLAIN", "SURVEY", "FILL",
                                 fmt::format("RIVALS={}", volume(e.block)), "WATCHING"}[index],
      "INTERPOLATES=" + std::to_string(reader.filter == Filter::point ? 0 : 1),
      "KIND=" + kind_of(reader.format),
      "BASELINE_KIND=" + kind_of(e.baseline_format),
      "CHANNELS=" + std::to_string(channels_of(e.format)),
      "ADDRESS=" + name_of(e.address),
      "AXES=" + std::to_string(axes_in(e.extent)),
      "LAYERS=" + std::to_string(e.layers),
      fmt::format("SIDES={},{},{}", sides[0], sides[1], sides[2]),
      "ONLY_COORDINATES=" + std::to_string(e.kind == Pattern::coordinates ? 1 : 0)};
  for (std::string& macro : macros) macro.insert(0, "-DTEXPROBE_");
  std::string code = "namespace advised {\n" + image_code(reader) + thread_code(reader) + "}\n";
  if (part == Part::rivals) code.insert(0, "#include \"rivals.cuh\"\n");
  if (part == Part::watching)
    code = fmt::format(
        "#include \"watching.cuh\"\n#define {0} texprobe::AtLine<0>::{0}\n{1}#undef {0}\n",
        name_of(fetch_of(e)), code);
  return {part, macros, defines, code};
}

void Compiler::add_instruments(std::span<limits::Inquiry<Variant>> inquiries) const {
  in_parallel(2 * inquiries.size(), [&](std::size_t i) {
    limits::Inquiry<Variant>& e = inquiries[i / 2];
    const auto build = [&](std::string code, std::vector<std::string> symbols) {
      return Build{std::make_shared<Compiled>(Compiled{std::move(code), {}, std::move(symbols)}),
                   {},
                   blocks_covering(e.grid, e.block),
                   e.block};
    };
    const auto code_of = [&](Part part) {
      return compile_with(recipe_for(e, part, e.defines, e.grid));
    };
    if (i % 2 == 0) {
      e.instruments.own = build(*e.program.code, {"texprobe_pattern"});
      e.instruments.with_rivals = build(code_of(Part::rivals), {"texprobe_rivals"});
    } else if (!e.instruments.images.empty()) {
      e.instruments.watched = build(code_of(Part::watching), {"texprobe_pattern", "texprobe_log"});
    }
  });
}

void Compiler::start(std::span<const Variant> variants) {
  for (Variant e : variants) fill_program(e, [](const Job&) { return Code{}; });
  if (new_jobs_.empty()) return;
  workers_.push_back(std::async(std::launch::async, [this, jobs = std::exchange(new_jobs_, {})] {
    in_parallel(jobs.size(), [&](std::size_t i) {
      if (!abandoned_) jobs[i].wait();
    });
  }));
}

void Compiler::add_code(std::span<Variant> variants) {
  start(variants);
  for (Variant& e : variants) fill_program(e, [](const Job& job) { return job.get(); });
}

void Compiler::fill_program(Variant& e, const std::function<Code(const Job&)>& take) {
  const auto code_for = [&](const Variant& w, Part part, const std::string& defines,
                            const Coord& grid) {
    const auto [entry, is_new] = jobs_.try_emplace(recipe_for(w, part, defines, grid));
    if (is_new) {
      entry->second = new_jobs_.emplace_back(std::async(std::launch::deferred, &Compiler::code_from,
                                                        this, std::cref(entry->first), e.format));
    }
    return take(entry->second);
  };
  if (e.kind == Pattern::user_kernel) code_for(e, Part::survey, e.defines, e.grid);
  e.program.code = code_for(e, Part::variant, e.defines, e.grid);
  if (e.kind == Pattern::coordinates) return;
  e.program.plain.code = code_for(e, Part::plain, e.defines, e.grid);
  e.program.baseline.code = code_for(e, Part::plain, e.baseline_defines, e.program.baseline.grid);
  e.program.fill = code_for(e, Part::fill, e.baseline_defines, {1, 1, 1});
  e.program.plain_fill = code_for(as_plain(e), Part::fill, e.baseline_defines, {1, 1, 1});
}

Compiler::Code Compiler::code_from(const Recipe& recipe, Format format) const try {
  auto code = std::make_shared<const std::string>(compile_with(recipe));
  if (recipe.part == Part::survey) require_checkable(file_, *code);
  return code;
} catch (CompileError& error) {
  error.variant = joined(std::array{name_of(format), recipe.defines}, {}, " and ");
  throw;
}

std::string Compiler::compile_with(const Recipe& recipe) const {
  std::vector<std::string> options =
      usual_options(compute_capability_, recipe.part == Part::survey);
  append(options, recipe.options);
  std::string defines;
  std::string undefines;
  for (const std::string& macro : split(recipe.defines, " ")) {
    if (macro.empty()) continue;
    const std::vector<std::string> parts = split(macro, "=");
    defines += "#define " + parts.front() + " " + parts.back() + "\n";
    undefines += "#undef " + parts.front() + "\n";
  }
  std::vector<EmbeddedFile> headers{{"texprobe_defines", defines},
                                    {"texprobe_undefines", undefines},
                                    {"texprobe_variant", recipe.code}};
  append(headers, known_headers());
  return compile(unit_, headers, options);
}

}  // namespace texprobe::advise
