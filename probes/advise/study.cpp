#include "probes/advise/search.hpp"

#include <algorithm>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/advise/usual_patterns.hpp"
#include "probes/advise/variant_list.hpp"
#include "probes/advise/variants_found.hpp"
#include "probes/sector/sector.hpp"
#include "probes/spread/spread.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::advise {
namespace {

/// The shape of a block seldom changes a time by more than this factor.
constexpr double most_block_gain = 2;

/// The best plain load and the best texture are set against each other, so both need their best
/// block. Those this close may be the best.
constexpr double near_best_of_kind = 1.1;

/// The host can follow a pattern's reads, and the windows are known for single floats.
bool has_locality(const Variant& w) {
  return is_pattern(w.kind) && w.format == Format::f32 && w.layers == 0 &&
         w.address == Address::clamp;
}

/// One at a time, so that a kernel that faults takes only its own measurement with it. An array
/// comes with the copy that fills it.
void time_each(Campaign& campaign, std::vector<Variant> variants) {
  for (Variant& e : variants)
    if (has_locality(e)) describe_warps(e, sector::measure(campaign, subject_of(e)));
  // A replay gives the part of the search that was recorded, or says what it has.
  const auto lacks = [&](const Experiment& e) { return !campaign.can_measure(e); };
  const bool begun = std::ranges::count(campaign.recording().runs, advise_sweep, &Run::sweep) > 0;
  if ((begun || !std::ranges::all_of(variants, lacks)) && std::erase_if(variants, lacks) > 0)
    campaign.note_lack("some formats and blocks");
  for (const Variant& e : variants) {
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

/// The macros that do the most work, since any others that give different results skip some of it.
/// It tries each set in full precision.
const MacroSet& fullest_macros(Campaign& campaign, const Search& search,
                               const std::vector<Variant>& variants) {
  if (search.macro_sets.size() == 1) return search.macro_sets.front();
  std::vector<Variant> trials;
  for (const MacroSet& macros : search.macro_sets) {
    const auto plain = std::ranges::find_if(variants, [&](const Variant& e) {
      return e.defines == macros.defines && reads_as_baseline(e);
    });
    if (plain != variants.end()) set_baseline(trials.emplace_back(*plain), macros);
  }
  search.compile(trials);
  time_each(campaign, trials);
  const std::vector<Run>& runs = campaign.recording().runs;
  return *std::ranges::find(search.macro_sets, fullest_defines(runs), &MacroSet::defines);
}

/// Those of `variants` that another block could make the fastest of those that are as accurate.
std::vector<Variant> promising(const Recording& recording, std::vector<Variant> variants) {
  const std::vector<Trial> found = searches_in(recording).front();
  std::erase_if(variants, [&](const Variant& e) {
    const auto own = std::ranges::find_if(found, [&](const Trial& v) {
      const Variant& w = v.experiment;
      return v.is_timed() && v.experiment.path == e.path && w.filter == e.filter &&
             w.format == e.format && w.defines == e.defines;
    });
    // Only a block that was too large for its registers is a reason to try another.
    if (own == found.end()) return recording.source.kind == SourceKind::simulated;
    const auto trails = [&](double factor, bool of_its_kind) {
      return std::ranges::any_of(found, [&](const Trial& v) {
        return v.is_timed() && v.accuracy != Accuracy::different &&
               v.cost_in_error() <= own->cost_in_error() &&
               (!of_its_kind || is_plain_load(v.experiment.path) == is_plain_load(e.path)) &&
               own->microseconds() > factor * v.microseconds();
      });
    };
    return own->accuracy == Accuracy::different ||
           (trails(most_block_gain, false) && trails(near_best_of_kind, true));
  });
  return variants;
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
  search.compile(control);
  time_each(campaign, control);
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
  if (search.blocks.empty()) search.blocks = usual_blocks(search.macro_sets.front().grid);
  std::vector<Variant> variants = possible_variants(campaign, search, axes.of(setting::path));
  const std::size_t count = variants.size() * search.blocks.size();
  campaign.log(Severity::progress,
               fmt::format("searching among {} variant{}", count, count == 1 ? "" : "s"));

  const MacroSet& baseline = fullest_macros(campaign, search, variants);
  for (Variant& e : variants) set_baseline(e, baseline);
  search.compile(variants);
  time_each(campaign, variants);

  std::vector<Variant> more;
  for (Variant& e : promising(campaign.recording(), variants)) {
    for (const Coord& block : std::span{search.blocks}.subspan(1)) {
      e.block = block;
      more.push_back(e);
    }
  }
  time_each(campaign, more);
  time_list(campaign, search);
  measure_locality(campaign, variants, search.texels, axes);
}

}  // namespace texprobe::advise
