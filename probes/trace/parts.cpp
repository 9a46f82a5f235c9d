// Every run starts from a cold L1, so a part first fetches a lead: a digest of all the rows before
// it, and then the last of them as they are.

#include "probes/trace/parts.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "probes/trace/share.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::trace {
namespace {

/// A second use makes a hit, after which a policy may favour the line.
constexpr int uses_in_a_lead = 2;
static_assert((uses_in_a_lead * most_lead_sectors) + settling_rows < max_listed_fetches * 3 / 4);

/// Many short parts see more of a trace's phases than a few long ones, but each needs its lead.
constexpr std::size_t sampled_part_rows = 4096;
constexpr std::size_t least_sampled_parts = 16;

/// Makes the parts of one trace, in the order of their rows.
class PartMaker {
 public:
  explicit PartMaker(const PlacedTrace& trace) : trace_{&trace}, base_{trace.base} {
    std::uint64_t digest = 0;
    for (const std::uint32_t place : trace.places) digest = scramble(digest + place);
    base_.trace_rows = static_cast<std::uint32_t>(trace.places.size());
    base_.trace_digest = static_cast<std::uint32_t>(digest);
  }

  /// Up to `rows` from `first` on, as far as the trace and one run go. Its lead has up to `uses` of
  /// each sector.
  Chase part_at(std::size_t first, std::size_t rows, int uses = uses_in_a_lead) {
    const std::size_t from = first - std::min<std::size_t>(first, settling_rows);
    recent_ = last_uses(trace_->places.subspan(remembered_, from - remembered_), uses_in_a_lead);
    remembered_ = from;
    Lines list = last_uses({}, uses);
    std::ranges::reverse(list);
    const std::size_t lead = list.size() + (first - from);
    rows = std::min({rows, trace_->places.size() - first, max_listed_fetches - lead});
    const auto fetched = trace_->places.subspan(from, first - from + rows);
    list.insert(list.end(), fetched.begin(), fetched.end());
    Chase e = laps_over(base_, list, 1);
    e.first_row = static_cast<std::uint32_t>(first);
    e.lead_fetches = static_cast<std::uint32_t>(lead);
    return e;
  }

 private:
  /// The `most` last uses of the sectors used last in `recent_` and then `rows`, the latest first.
  [[nodiscard]] Lines last_uses(std::span<const std::uint32_t> rows, int most) const {
    std::unordered_map<std::uint64_t, int> uses;
    Lines last;
    const auto take = [&](const auto& latest_first) {
      for (const std::uint32_t place : latest_first) {
        if (uses.size() >= trace_->lead_sectors) return;
        if (++uses[box_of(texel_of(base_, place), trace_->sector, base_.image)] <= most)
          last.push_back(place);
      }
    };
    take(rows | std::views::reverse);
    take(recent_);
    return last;
  }

  const PlacedTrace* trace_;
  Chase base_;
  /// The `last_uses` before the row `remembered_`.
  Lines recent_;
  std::size_t remembered_ = 0;
};

/// A recording's reader takes a trace that fills its run for one that was cut short.
bool fits_one_run(const PlacedTrace& trace) { return trace.places.size() < max_listed_fetches; }

}  // namespace

std::vector<Chase> whole_trace(const PlacedTrace& trace) {
  if (fits_one_run(trace))
    return {laps_over(trace.base, {trace.places.begin(), trace.places.end()}, 1)};
  PartMaker maker{trace};
  std::vector<Chase> parts;
  for (std::size_t first = 0; first < trace.places.size();) {
    const Chase& part = parts.emplace_back(maker.part_at(first, max_listed_fetches));
    first += part.timed_fetches - part.lead_fetches;
  }
  return parts;
}

std::vector<Chase> sample_of_trace(const PlacedTrace& trace, std::size_t rows) {
  if (fits_one_run(trace)) return whole_trace(trace);
  const std::size_t count = std::max(least_sampled_parts, rows / sampled_part_rows);
  PartMaker maker{trace};
  Random random{trace.base.seed};
  std::vector<Chase> parts;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t from = start_of_share(i, count, trace.places.size());
    const std::size_t to = start_of_share(i + 1, count, trace.places.size());
    // The two kinds of lead show whether the misses depend on more of the past than a lead holds.
    parts.push_back(maker.part_at(from + random.below(to - from),
                                  std::max<std::size_t>(1, rows / count),
                                  i % 2 == 0 ? uses_in_a_lead : 1));
  }
  return parts;
}

}  // namespace texprobe::trace
