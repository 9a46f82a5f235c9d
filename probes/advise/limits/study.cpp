// The questions that are asked about a variant, and how a recording keeps them.

#include "probes/advise/limits/kernel.hpp"

namespace texprobe::advise::limits {
namespace {

/// Watching takes two whole passes, and an explanation may add only 2 s to a search.
constexpr double longest_watched_us = 100'000;

}  // namespace

template <class Of>
const Kernel& Inquiry<Of>::kernel() {
  static const Kernel kernel = [] {
    constexpr bool of_pattern = std::is_same_v<Of, Variant>;
    static constexpr std::array names{of_pattern ? "pattern_inquiry" : "inquiry"};
    std::vector<Field> fields = of_pattern ? pattern_fields() : launches::variant_fields();
    if (of_pattern) fields.push_back(shown<&Variant::kind>("of"));
    append(fields, {shown_if<&Question::against, always, Inquiry>({"against"}),
                    shown_if<&Question::fetch, always, Inquiry>({"fetch"}),
                    shown_if<&Question::in_step, never, Inquiry>({"in_step"}),
                    shown_if<&Question::hides_fetches, never, Inquiry>({"hides_fetches"})});
    Kernel made = whole_gpu_kernel<Inquiry>(names, fields);
    made.check = Of::kernel().check;
    using namespace measured;
    made.readings = {alone_us.name,    resident_blocks.name, rival_blocks.name,    grid_blocks.name,
                     start_us.name,    part_share.name,      part_us.name,         sites.name,
                     source_line.name, argument.name,        fetches_each_sm.name, mean_cycles.name,
                     least_cycles.name};
    return made;
  }();
  return kernel;
}

template <class Of>
void inquire(Campaign& campaign, Inquiry<Of> e) {
  if (e.instruments.pass_us > longest_watched_us && !e.instruments.images.empty()) {
    e.instruments.images.clear();
    e.hides_fetches = true;
  }
  const auto ask = [&] {
    if (!campaign.can_measure(e)) return 0.0;
    campaign.measure(inquiry_sweep, std::vector{e});
    return measured::sites.of(campaign.recording().runs.back().measurement);
  };
  for (const Rival rival : all_of<Rival>()) {
    e.against = rival;
    ask();
  }
  e.against = {};
  for (e.fetch = 1;
       !e.instruments.images.empty() && e.fetch < std::min<double>(ask(), most_fetch_sites);)
    ++e.fetch;
}

template struct Inquiry<Variant>;
template struct Inquiry<launches::KernelVariant>;
template void inquire(Campaign&, Inquiry<Variant>);
template void inquire(Campaign&, Inquiry<launches::KernelVariant>);

}  // namespace texprobe::advise::limits
