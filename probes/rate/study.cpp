#include "probes/rate/rate.hpp"

namespace texprobe::rate {
namespace {

void measure_formats(Campaign& campaign, const Axes& axes) {
  demand(!axes.has(setting::texel_bytes),
         "--format and gather set the size of a texel; drop --texel-bytes");
  std::vector<Fetches> batch;
  for (const Subject& subject : subjects_of(axes, {Path::array2d})) {
    for (const Format format : axes.of(setting::format, {Format::f32})) {
      for (const Filter filter :
           axes.of(setting::filter, {Filter::point, Filter::linear, Filter::gather})) {
        Fetches& e =
            batch.emplace_back(kernel_on<Fetches>(campaign, {subject.path, bytes_of(format)}));
        e.kind = Fetches::Kind::format_rate;
        e.format = format;
        e.filter = filter;
      }
    }
  }
  measure_possible(campaign, rate_sweep, batch, axes);
}

void study_rate(Campaign& campaign, const Axes& axes) {
  if (axes.has(setting::format) || axes.of(setting::filter) == std::vector{Filter::gather}) {
    measure_formats(campaign, axes);
    return;
  }
  std::vector<Fetches> batch;
  for (const Subject& subject : subjects_of(axes, paths_where(is_texture), {1, 2, 4, 8, 16})) {
    for (const Filter filter : axes.of(setting::filter, {Filter::point, Filter::linear})) {
      auto e = kernel_on<Fetches>(campaign, subject);
      e.filter = filter;
      batch.push_back(e);
      // Three floats side by side, to set against one padded float4.
      if (subject.texel_bytes == sizeof(float)) batch.emplace_back(e).reads = 3;
      if (axes_of(subject.path) > 1) batch.emplace_back(e).level_zero = true;
    }
  }
  measure_possible(campaign, rate_sweep, batch, axes);
}

bool has_format(const Fetches& e) { return e.kind == Fetches::Kind::format_rate; }

}  // namespace

void validate(const Fetches& e) {
  check_path_among(e, "`probe rate`", is_texture);
  demand(e.filter != Filter::manual, "`probe rate` takes --filter point, linear or gather");
  const bool special = e.filter == Filter::gather || is_compressed(e.format);
  demand(!special || (e.path == Path::array2d && e.kind == Fetches::Kind::format_rate),
         "gather and the compressed formats need array2d and --format");
  demand(e.kind == Fetches::Kind::rate || e.texel_bytes == bytes_of(e.format),
         "a texel of " + name_of(e.format) + " has another size");
  demand(e.filter == Filter::point || axes_of(e.path) > 1,
         name_of(e.path) + " has no linear filter");
  demand(e.reads == 1 || (e.reads == 3 && e.texel_bytes == 4), "an item is one texel or 3 floats");
}

const Kernel& Fetches::kernel() {
  static const Kernel kernel = whole_gpu_kernel<Fetches>(
      spellings<Fetches::Kind>.values,
      {shown<&Fetches::filter>(setting::filter), shown<&Fetches::level_zero>("level_zero"),
       shown<&Fetches::reads>("reads"), shown_if<&Fetches::format, has_format>(setting::format)});
  return kernel;
}

Study study() {
  return {.question = "How fast does an SM fetch, and does padding to float4 pay?",
          .example = "--path array2d --filter linear",
          .settings = {setting::filter, setting::format},
          .run = study_rate,
          .characterized_paths = {Path::tex1d, Path::array2d, Path::array3d},
          .characterized_texel_bytes = {},
          .kernels = {&Fetches::kernel()}};
}

}  // namespace texprobe::rate
