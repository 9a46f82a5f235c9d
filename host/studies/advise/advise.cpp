#include "advise/advise.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "advise/usual_patterns.hpp"
#include "advise/variant_list.hpp"
#include "advise/variants_found.hpp"
#include "cache/steps.hpp"
#include "patterns.hpp"
#include "throughput/whole_gpu.hpp"

namespace texprobe::studies {
namespace {

/// The shape of a block seldom changes a time by more than this factor.
constexpr double most_block_gain = 2;

/// The best plain load and the best texture are set against each other, so both need their best
/// block. Those this close may be the best.
constexpr double near_best_of_kind = 1.1;

/// The host can follow a pattern's reads, and the windows are known for single floats.
bool has_locality(const Workload& w) {
  return is_pattern(w.kernel) && w.format == Format::f32 && w.layers == 0 &&
         w.address == Address::clamp;
}

/// One at a time, so that a kernel that faults takes only its own measurement with it. An array
/// comes with the copy that fills it.
void time_each(Campaign& campaign, std::vector<WholeGpu> variants) {
  for (WholeGpu& e : variants)
    if (has_locality(e.workload)) describe_warps(e, measure_sector(campaign, subject_of(e)));
  // A replay gives the part of the search that was recorded, or says what it has.
  const auto lacks = [&](const WholeGpu& e) { return !campaign.device().can_answer(e); };
  const bool begun = std::ranges::count(campaign.recording().runs, Sweep::advise, &Run::sweep) > 0;
  if ((begun || !std::ranges::all_of(variants, lacks)) && std::erase_if(variants, lacks) > 0)
    campaign.note_limitation("left out: the formats and blocks that the recording lacks");
  for (const WholeGpu& e : variants) {
    const Workload& w = e.workload;
    std::vector batch{e};
    WholeGpu copy = workload_on(campaign, subject_of(e), Kernel::upload);
    copy.workload.extent = with_layers(w);
    copy.footprint_bytes = e.footprint_bytes;
    if (is_array(e.path) && (w.refill_every > 0 || w.format == w.baseline_format) && !lacks(copy))
      batch.push_back(copy);
    campaign.measure(Sweep::advise, batch);
    campaign.settle();
  }
}

void set_baseline(WholeGpu& e, const MacroSet& macros) {
  e.workload.baseline_defines = macros.defines;
  e.workload.program.baseline = {{}, macros.grid, macros.items};
}

/// The macros that do the most work, since any others that give different results skip some of it.
/// It tries each set in full precision.
const MacroSet& fullest_macros(Campaign& campaign, const Search& search,
                               const std::vector<WholeGpu>& variants) {
  if (search.macro_sets.size() == 1) return search.macro_sets.front();
  std::vector<WholeGpu> trials;
  for (const MacroSet& macros : search.macro_sets) {
    const auto plain = std::ranges::find_if(variants, [&](const WholeGpu& e) {
      const Workload& w = e.workload;
      return w.defines == macros.defines && w.format == w.baseline_format && has_full_precision(w);
    });
    if (plain != variants.end()) set_baseline(trials.emplace_back(*plain), macros);
  }
  search.compile(trials);
  time_each(campaign, trials);
  const std::vector<Run>& runs = campaign.recording().runs;
  return *std::ranges::find(search.macro_sets, analysis::fullest_defines(runs), &MacroSet::defines);
}

/// Those of `variants` that another block could make the fastest of those that are as accurate.
std::vector<WholeGpu> promising(const Recording& recording, std::vector<WholeGpu> variants) {
  const std::vector<analysis::Variant> found = analysis::searches_in(recording).front();
  std::erase_if(variants, [&](const WholeGpu& e) {
    const auto own = std::ranges::find_if(found, [&](const analysis::Variant& v) {
      const Workload& w = v.experiment.workload;
      return v.is_timed() && v.experiment.path == e.path && w.filter == e.workload.filter &&
             w.format == e.workload.format && w.defines == e.workload.defines;
    });
    // Only a block that was too large for its registers is a reason to try another.
    if (own == found.end()) return recording.source.kind == SourceKind::simulated;
    const auto trails = [&](double factor, bool of_its_kind) {
      return std::ranges::any_of(found, [&](const analysis::Variant& v) {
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
  const Workload& pattern = search.common;
  if (pattern.list.threads == 0) return;
  std::vector control{workload_on(campaign, {Path::global, sizeof(float)}, Kernel::coordinates)};
  Workload& w = control.front().workload;
  w.extent = with_layers(pattern);
  w.filter = pattern.filter;
  w.reads = pattern.reads;
  w.reach = pattern.reach;
  w.list = pattern.list;
  w.grid = grid_of(pattern);
  w.block = usual_block(w.grid);
  search.compile(control);
  time_each(campaign, control);
}

/// The locality windows of the paths of `variants`, and the set conflicts of a trace.
void measure_locality(Campaign& campaign, const std::vector<WholeGpu>& variants, const Axes& axes) {
  std::vector<Path> paths;
  for (const WholeGpu& e : variants)
    if (has_locality(e.workload)) find_or_add(paths, e.path);
  if (paths.empty()) return;
  Axes windows = axes.with(setting::path, paths)
                     .with(setting::level, {Level::l1, Level::l2})
                     .with(setting::offset, {0})
                     .with(setting::warps, {std::min(32U, campaign.source().max_warps)});
  windows.characterizing = true;
  study_of(Parts<Probe::spread>{}).run(campaign, windows);
  if (axes.trace.empty()) return;
  try {
    study_of(Parts<Probe::trace>{}).run(campaign, axes.with(setting::path, paths));
  } catch (const InputError&) {
    // The ranking stands without them.
    if (!campaign.source().replayed) throw;
    campaign.note_limitation("left out: the trace's misses, which the recording lacks");
  }
}

}  // namespace

void advise(Campaign& campaign, Search search, const Axes& axes) {
  if (is_pattern(search.common.kernel)) {
    check_pattern(search.common);
    search.macro_sets = {{"", grid_of(search.common)}};
  }
  for (const std::string& doubt : axes.trace_doubts) campaign.note_limitation(doubt);
  if (search.blocks.empty()) search.blocks = usual_blocks(search.macro_sets.front().grid);
  std::vector<WholeGpu> variants = possible_variants(campaign, search, axes.of(setting::path));
  const std::size_t count = variants.size() * search.blocks.size();
  spdlog::info("searching among {} variant{}", count, count == 1 ? "" : "s");

  const MacroSet& baseline = fullest_macros(campaign, search, variants);
  for (WholeGpu& e : variants) set_baseline(e, baseline);
  search.compile(variants);
  time_each(campaign, variants);

  std::vector<WholeGpu> more;
  for (WholeGpu& e : promising(campaign.recording(), variants)) {
    for (const Coord& block : std::span{search.blocks}.subspan(1)) {
      e.workload.block = block;
      more.push_back(e);
    }
  }
  time_each(campaign, more);
  time_list(campaign, search);
  measure_locality(campaign, variants, axes);
}

}  // namespace texprobe::studies
