#include "probes/trace/share.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "probes/core/estimate/pairs.hpp"
#include "probes/sector/sector.hpp"
#include "probes/size/size.hpp"
#include "probes/trace/trace.hpp"

namespace texprobe::trace {
namespace {

/// Lines fall unevenly into the sets, so it takes more than the capacity to renew them all.
constexpr double capacities_in_a_lead = 2;

/// Student's t at 95% for the 16 parts of the smallest sample.
constexpr double sample_deviations = 2.13;

/// A phase that n random parts all miss has under 3 / n of the rows, at 95%.
constexpr double unseen_parts = 3;

using Scores = std::span<const std::int8_t>;

double mean_score(Scores scores) {
  return std::accumulate(scores.begin(), scores.end(), 0.0) /
         static_cast<double>(std::max<std::size_t>(1, scores.size()));
}

Scores counted(const ScoredPart& part) {
  return Scores{part.scores}.subspan(part.experiment->lead_fetches);
}

/// Up to `most` of the rows just before those that count.
Scores settling(const ScoredPart& part, std::size_t most = settling_rows) {
  const Scores lead = Scores{part.scores}.first(part.experiment->lead_fetches);
  return lead.last(std::min({lead.size(), most, std::size_t{settling_rows}}));
}

bool holds_every_row(const std::vector<ScoredPart>& parts) {
  std::uint64_t next = 0;
  for (const ScoredPart& part : parts) {
    if (part.experiment->first_row != next) return false;
    next += counted(part).size();
  }
  return next == parts.front().experiment->trace_rows;
}

bool is_sample(const std::vector<ScoredPart>& parts) {
  const std::size_t rows = parts.front().experiment->trace_rows;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t first = parts[i].experiment->first_row;
    if (first < start_of_share(i, parts.size(), rows) ||
        first >= start_of_share(i + 1, parts.size(), rows))
      return false;
  }
  return parts.size() > 1;
}

/// The rows that end one part also end the next one's lead. If they fare differently there, the
/// lead has not restored L1, and every later row may be off by as much.
double error_of_leads(const std::vector<ScoredPart>& parts) {
  double worst = 0;
  double rows_off = 0;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const Scores again = settling(parts[i], counted(parts[i - 1]).size());
    worst = std::max(
        worst, std::abs(mean_score(again) - mean_score(counted(parts[i - 1]).last(again.size()))));
    rows_off += worst * static_cast<double>(counted(parts[i]).size());
  }
  return rows_off / parts.front().experiment->trace_rows;
}

/// The scatter comes from the steps between neighbours, since the shares already even out a slow
/// drift. Parts start at random, so if the leads restore L1, the settling rows fare as the others
/// do, and the even parts as the odd ones, whose leads have only one use of each sector.
double error_of_sample(const std::vector<ScoredPart>& parts) {
  const auto count = static_cast<double>(parts.size());
  double squares = 0;
  double unsettled = 0;
  double by_lead = 0;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const double step = mean_score(counted(parts[i])) - mean_score(counted(parts[i - 1]));
    squares += step * step;
    by_lead += i % 2 == 0 ? step : -step;
    unsettled += mean_score(settling(parts[i])) - mean_score(counted(parts[i]));
  }
  return (sample_deviations * std::sqrt(squares / (2 * (count - 1) * count))) +
         (std::max(std::abs(unsettled), std::abs(by_lead)) / (count - 1));
}

}  // namespace

std::optional<std::size_t> lead_sectors(const IndexedRecording& recording, const Subject& subject) {
  const Estimate capacity = size::dense_capacity(recording, subject);
  const std::optional<Coord> sector = shape_in(sector::finding(recording, subject));
  if (capacity.status != Status::ok || !sector) return std::nullopt;
  const auto sectors =
      static_cast<std::size_t>(capacities_in_a_lead * number_in(capacity.value) /
                               static_cast<double>(volume(*sector) * subject.texel_bytes));
  return sectors <= most_lead_sectors ? std::optional{sectors} : std::nullopt;
}

std::optional<TraceMean> mean_over_trace(std::vector<ScoredPart> parts) {
  std::ranges::sort(parts, {}, [](const ScoredPart& part) { return part.experiment->first_row; });
  TraceMean mean;
  for (const ScoredPart& part : parts) {
    mean.value += std::accumulate(counted(part).begin(), counted(part).end(), 0.0);
    mean.rows += counted(part).size();
  }
  mean.value /= static_cast<double>(mean.rows);
  if (parts.front().experiment->trace_rows == 0) return mean;
  if (holds_every_row(parts)) {
    mean.below = mean.above = error_of_leads(parts);
    return mean;
  }
  if (!is_sample(parts)) return std::nullopt;
  const double error = error_of_sample(parts);
  const double unseen = unseen_parts / static_cast<double>(parts.size());
  mean.below = error + (unseen * std::max(0.0, mean.value));
  mean.above = error + (unseen * (1 - mean.value));
  return mean;
}

}  // namespace texprobe::trace
