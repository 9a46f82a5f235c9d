#include "probes/advise/search.hpp"

#include <algorithm>
#include <ranges>

#include "probes/advise/advise.hpp"
#include "probes/advise/compile/image_code.hpp"
#include "probes/advise/device/arguments.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/advise/stages.hpp"
#include "probes/advise/usual_patterns.hpp"
#include "probes/advise/variant_list.hpp"
#include "probes/advise/variants_found.hpp"
#include "probes/sector/sector.hpp"
#include "probes/spread/spread.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::advise {
namespace {

/// The host can follow a pattern's reads, and the windows are known for single floats.
bool has_locality(const Variant& w) {
  return is_pattern(w.kind) && w.format == Format::f32 && w.layers == 0 &&
         w.address == Address::clamp && goes_through_l1(w.path) && stored_texels(w) <= UINT32_MAX;
}

/// One at a time, so that a kernel that faults takes only its own measurement with it. An array
/// comes with the copy that fills it. The others compile while the GPU times one.
void time_each(Campaign& campaign, const Search& search, std::vector<Variant> variants) {
  for (Variant& e : variants)
    if (has_locality(e)) describe_warps(e, sector::measure(campaign, subject_of(e)));
  // A replay gives the part of the search that was recorded, or says what it has.
  const auto lacks = [&](const Experiment& e) { return !campaign.can_measure(e); };
  const bool begun = std::ranges::count(campaign.recording().runs, advise_sweep, &Run::sweep) > 0;
  if ((begun || !std::ranges::all_of(variants, lacks)) && std::erase_if(variants, lacks) > 0)
    campaign.note_lack("some of the variants");
  search.compile_ahead(variants);
  for (Variant& e : variants) {
    search.compile({&e, 1});
    std::vector<Experiment> batch{e};
    auto copy = kernel_on<Upload>(campaign, subject_of(e));
    copy.extent = with_layers(e);
    copy.footprint_bytes = e.footprint_bytes;
    if (is_array(e.path) && (e.refill_every > 0 || e.format == e.baseline_format) && !lacks(copy))
      batch.emplace_back(copy);
    campaign.measure(advise_sweep, batch);
    campaign.settle();
  }
}

void set_baseline(Variant& e, const MacroSet& macros) {
  e.baseline_defines = macros.defines;
  e.program.baseline = {{}, macros.grid, macros.items};
}

/// Gives `variants` the baseline with the macros that do the most work, since any others that give
/// different results skip some of it. It tries each set in full precision.
void choose_baseline(Campaign& campaign, const Search& search, std::vector<Variant>& variants) {
  // That is mostly the first set, whose results the GPU still holds if it was tried last.
  for (Variant& e : variants) set_baseline(e, search.macro_sets.front());
  if (search.macro_sets.size() == 1) return;
  std::vector<Variant> trials;
  for (const MacroSet& macros : search.macro_sets | std::views::reverse) {
    const auto plain = std::ranges::find_if(variants, [&](const Variant& e) {
      return e.defines == macros.defines && reads_as_baseline(e);
    });
    if (plain != variants.end()) set_baseline(trials.emplace_back(*plain), macros);
  }
  std::vector<Variant> likely = trials;
  append(likely, variants);
  search.compile_ahead(likely);
  time_each(campaign, search, trials);
  const MacroSet& fullest = *std::ranges::find(
      search.macro_sets, fullest_defines(campaign.recording().runs), &MacroSet::defines);
  for (Variant& e : variants) set_baseline(e, fullest);
}

/// Gives `variants` a program like that of the `first`, since a recorded run has none.
void give_programs(const std::vector<Variant>& first, std::vector<Variant>& variants) {
  for (Variant& e : variants)
    e.program = std::ranges::find(first, e.defines, &Variant::defines)->program;
}

/// Each stage builds on the times of those before it.
void run_stages(Campaign& campaign, const Search& search, const std::vector<Variant>& first) {
  if (campaign.source().kind == SourceKind::simulated &&
      std::ranges::none_of(searches_in(campaign.recording()).front(), &Trial::is_timed))
    return;
  for (const Stage& stage : stages_of(search)) {
    std::vector<Variant> variants = variants_in(stage, searches_in(campaign.recording()).front());
    std::erase_if(variants, [&](const Variant& e) { return !is_possible(e, campaign.device()); });
    give_programs(first, variants);
    time_each(campaign, search, variants);
  }
}

/// Times the reading of a pattern's coordinates alone, if it has a list of them.
void time_list(Campaign& campaign, const Search& search) {
  const Variant& pattern = search.common;
  if (pattern.list_threads == 0) return;
  std::vector control{kernel_on<Variant>(campaign, {Path::global, sizeof(float)})};
  Variant& w = control.front();
  w.kind = Pattern::coordinates;
  w.extent = with_layers(pattern);
  w.filter = pattern.filter;
  w.reads = pattern.reads;
  w.reach = pattern.reach;
  w.list_threads = pattern.list_threads;
  w.list_digest = pattern.list_digest;
  w.program.list = pattern.program.list;
  w.grid = grid_of(pattern);
  w.block = usual_block(w.grid);
  time_each(campaign, search, control);
}

limits::Inquiry<Variant> inquiry_into(const Variant& w, double pass_us) {
  limits::Inquiry<Variant> e{w, {}};
  const std::uint64_t listed = std::uint64_t{w.list_threads} * w.reads * axes_in(with_layers(w));
  e.footprint_bytes += (volume(w.grid) + listed) * sizeof(float);
  e.instruments.pass_us = pass_us;
  e.hides_fetches = w.filter == Filter::gather;
  if (is_texture(w.path) && !e.hides_fetches)
    e.instruments.images = {
        {1, 0, offsetof(VariantArguments, object), fetch_of(w), w.call == Call::lod0,
         is_image_texture(w.path) && repeats(w.address) ? extent_on_path(w) : Coord{1, 1, 1}}};
  return e;
}

/// Asks why the winner takes its time, and why the variant does that it is set against.
void inquire(Campaign& campaign, const Search& search, const std::vector<Variant>& first) {
  const std::vector<Trial> trials = explained_trials(campaign.recording());
  if (trials.empty()) return;
  campaign.log(Severity::progress, "finding what limits the winner");
  std::vector<Variant> variants(trials.size());
  std::ranges::transform(trials, variants.begin(), &Trial::experiment);
  give_programs(first, variants);
  search.compile(variants);
  std::vector<limits::Inquiry<Variant>> inquiries(trials.size());
  std::ranges::transform(variants, trials, inquiries.begin(), [](const Variant& w, const Trial& v) {
    return inquiry_into(w, number_in(v.pass_us.value));
  });
  try {
    search.instrument(inquiries);
  } catch (const CompileError&) {
    campaign.note_limitation(
        "left out: the limits, since the source does not compile with the code that finds them");
    return;
  }
  for (const auto& e : inquiries) limits::inquire(campaign, e);
}

/// The locality windows of the paths of `variants`, and the set conflicts of a trace.
void measure_locality(Campaign& campaign, const std::vector<Variant>& variants,
                      const trace::Texels& texels, const Axes& axes) {
  std::vector<Path> paths;
  for (const Variant& e : variants)
    if (has_locality(e)) find_or_add(paths, e.path);
  if (paths.empty()) return;
  Axes windows = axes.with(setting::path, paths)
                     .with(setting::level, {Level::l1, Level::l2})
                     .with(setting::offset, {0})
                     .with(setting::warps, {std::min(32U, campaign.source().max_warps)});
  windows.characterizing = true;
  spread::study().run(campaign, windows);
  // The ranking stands without them.
  if (!texels.rows.empty() && !Campaign::optionally([&] {
        trace::measure(campaign, axes.with(setting::path, paths), texels);
      }))
    campaign.note_lack("the trace's misses");
}

}  // namespace

void measure(Campaign& campaign, Search search, const Axes& axes) {
  if (is_pattern(search.common.kind)) {
    check_pattern(search.common);
    search.macro_sets = {{"", grid_of(search.common)}};
  }
  for (const std::string& doubt : search.texels.doubts) campaign.note_limitation(doubt);
  if (search.blocks.empty()) search.blocks = blocks_for(search.macro_sets.front().grid);
  std::vector<Variant> variants = possible_variants(campaign, search, axes.of(setting::path));
  campaign.log(Severity::progress,
               "the search starts with " + count_of(variants.size(), "variant"));

  choose_baseline(campaign, search, variants);
  time_each(campaign, search, variants);
  run_stages(campaign, search, variants);
  time_list(campaign, search);
  inquire(campaign, search, variants);
  measure_locality(campaign, variants, search.texels, axes);
}

}  // namespace texprobe::advise
