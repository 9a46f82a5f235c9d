#include "probes/advise/variant_list.hpp"

#include <algorithm>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"

namespace texprobe::advise {
namespace {

constexpr std::size_t most_variants = 2000;

std::vector<Variant> combinations(const Campaign& campaign, const Search& search,
                                  const std::vector<Path>& paths) {
  std::vector<Variant> all;
  for (const Format format : search.formats) {
    for (const Path path : paths) {
      Variant e = search.common;
      e.path = path;
      e.texel_bytes = bytes_of(format);
      e.seed = campaign.recording().seed;
      e.format = format;
      e.baseline_format = widest_of(search.formats);
      e.block = search.blocks.front();
      e.footprint_bytes = volume(with_layers(e)) * e.texel_bytes;
      std::vector filters{e.filter};
      if (e.filter == Filter::manual && filters_in_hardware(path, e))
        filters.push_back(Filter::linear);
      if (e.filter == Filter::manual && can_gather(path, e) && search.varies(Aspect::gather))
        filters.push_back(Filter::gather);
      for (const Filter filter : filters) {
        for (const auto& [defines, grid, items] : search.macro_sets) {
          e.filter = filter;
          e.defines = defines;
          e.grid = grid;
          e.program.plain = {{}, grid, items};
          all.push_back(e);
        }
      }
    }
  }
  return all;
}

/// A 2D image of one row has nothing to offer but its filter. A small image may be a table.
std::vector<Path> paths_worth_trying(const Variant& w) {
  std::vector<Path> paths = all_of<Path>();
  if (axes_in(with_layers(w)) == 1)
    std::erase_if(paths, [&](Path path) {
      return axes_of(path) > 1 && (w.filter == Filter::point || !can_filter(path));
    });
  if (volume(with_layers(w)) <= most_table_bytes) append(paths, {Path::shared, Path::constant});
  return paths;
}

/// Drops the impossible ones, and says why if their path was `chosen` or only too small.
void keep_possible(std::vector<Variant>& variants, Campaign& campaign, bool chosen) {
  const auto is_widest = [](const Variant& e) { return e.format == e.baseline_format; };
  std::vector<std::string> faults_of_widest;
  std::erase_if(variants, [&](const Variant& e) {
    bool suits = false;
    try {
      Experiment{e}.check(nullptr);
      suits = true;
      Experiment{e}.check(&campaign.device());
      return false;
    } catch (const InputError& error) {
      if (is_widest(e)) faults_of_widest.emplace_back(error.what());
      if ((chosen && e.filter != Filter::gather) || suits || e.path == Path::global)
        campaign.note_limitation("left out: " + std::string{error.what()});
      return true;
    }
  });
  if (std::ranges::none_of(variants, is_widest))
    throw InputError(faults_of_widest.front() +
                     (variants.empty() ? ""
                                       : "; if your image is " + name_of(variants.front().format) +
                                             ", name no wider --format"));
}

}  // namespace

bool is_possible(const Variant& e, const Device& device) {
  try {
    Experiment{e}.check(&device);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Variant> possible_variants(Campaign& campaign, const Search& search,
                                       const std::vector<Path>& paths) {
  const bool chosen = !paths.empty() && paths != all_of<Path>();
  std::vector<Variant> variants =
      combinations(campaign, search, chosen ? paths : paths_worth_trying(search.common));
  keep_possible(variants, campaign, chosen);
  const std::size_t count = variants.size() * search.blocks.size();
  demand(count <= most_variants, "these options make " + std::to_string(count) +
                                     " variants, and the limit is " +
                                     std::to_string(most_variants));
  for (Variant e : variants) {
    for (const Coord& block : search.blocks) {
      e.block = block;
      Experiment{e}.check(nullptr);
    }
  }
  return variants;
}

}  // namespace texprobe::advise
