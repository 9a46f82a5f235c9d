#include <algorithm>

#include "probes/warp/tile.hpp"
#include "probes/warp/warp.hpp"

namespace texprobe::warp {

namespace {

void study_rules(Campaign& campaign, const Axes& axes) {
  std::vector<Way> ways = ways_of(campaign, axes, Path::array2d, Filter::point);
  if (axes.characterizing) {
    // Kernels read images through a filter and with a level as often as without.
    for (const Way& way : std::vector<Way>(ways))
      if (can_filter(way.subject.path))
        append(ways, {{way.subject, Filter::point, Call::lod0},
                      {way.subject, Filter::linear, Call::plain},
                      {way.subject, Filter::linear, Call::lod0}});
    // Volumes often have texels of 1 or 2 bytes.
    for (const Way& way : std::vector<Way>(ways))
      if (filtered_axes(way) == 3 && way.call == Call::plain)
        append(ways, {{{way.subject.path, 1}, way.filter}, {{way.subject.path, 2}, way.filter}});
    std::ranges::sort(ways);
  }
  const Level furthest = std::ranges::max(axes.of(setting::level, {Level::l2}));
  measure_rules(campaign, ways, furthest);
}

/// `setting`, whose help offers only its first two values.
Setting with_two_values(Setting setting, const char* help) {
  setting.names = setting.names.first(2);
  setting.help = help;
  return setting;
}

Plan prepare(const Request& request, const Axes& chosen, const Inputs& inputs) {
  std::vector<Level> levels = chosen.of(setting::level);
  demand(std::erase(levels, Level::dram) == 0 || levels.size() > 1,
         "`probe warp` takes --level l1 or l2");
  const Axes axes = chosen.with(setting::level, levels);
  for (const Option& option : tile_options())
    demand(request.has("tile") || !request.has(option.name), "--" + option.name + " needs --tile");
  demand(!request.has("tile") || !request.has("trace"), "give --tile or --trace, but not both");
  if (request.has("tile") || request.has("trace")) return plan_for_trace(request, axes, inputs);
  demand(!request.has("size"), "--size is that of the image that --trace or --tile reads");
  return [axes](Campaign& campaign) { study_rules(campaign, axes); };
}

}  // namespace

std::vector<Way> ways_of(Campaign& campaign, const Axes& axes, Path usual_path,
                         Filter usual_filter) {
  demand(campaign.may_search(), "`probe warp` searches, which would give a sealed cache away");
  std::vector<Way> ways;
  std::vector<std::string> faults;
  for (const Subject& subject : subjects_of(axes, {usual_path})) {
    const Filter usual = is_image_texture(subject.path) ? usual_filter : Filter::point;
    for (const Filter filter : axes.of(setting::filter, {usual})) {
      for (const Call call : axes.of(call_setting, {Call::plain})) {
        Placings e = placings_on({subject, filter, call}, campaign.recording());
        e.count = 1;
        try {
          validate(e);
          ways.push_back(way_of(e));
        } catch (const InputError& error) {
          find_or_add(faults, error.what());
        }
      }
    }
  }
  if (ways.empty()) throw InputError(faults.front());
  for (const std::string& fault : faults) campaign.note_limitation("left out: " + fault);
  return ways;
}

Study study() {
  std::vector<Option> options{
      {"trace", "FILE",
       "your own x[,y[,z]] coordinates, as CSV or .npy, with the centres of texels at whole "
       "numbers; each 32 rows are the lanes of one warp's fetch"},
      {"size", "W[xH[xD]]",
       "the image, in texels (default: the least that holds the trace, or 1024x1024 for a tile)"}};
  append(options, tile_options());
  return {.question = "Which lanes must read close together, and what does my warp's fetch cost?",
          .example = "--path global,array2d --filter point,linear",
          .settings = {with_two_values(setting::filter, "whether the hardware interpolates"),
                       call_setting, with_two_values(setting::level, setting::level.help)},
          .run = study_rules,
          .characterized_paths = all_of<Path>(),
          .kernels = {&Placings::kernel()},
          .options = options,
          .prepare = prepare};
}

}  // namespace texprobe::warp
