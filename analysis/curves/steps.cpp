// The levels of an imported curve, each as a plateau and the shoulder that leads up to it.

#include <algorithm>
#include <cmath>

#include "analysis/curves/imported.hpp"
#include "analysis/verdicts.hpp"

namespace texprobe {
namespace {

/// No GPU has this many levels. The limit keeps the time linear on a wild curve.
constexpr std::size_t most_levels = 32;

/// A shoulder is told from noise by this many standard errors, and from drift by explaining this
/// share of the points' variance.
constexpr double lag_errors = 2;
constexpr double least_explained = 0.5;

/// A plateau and its shoulder depend on each other, and settle in this many turns.
constexpr int settling_turns = 3;

/// A ramp that is over before the footprint has grown by this factor leaves no shoulder.
constexpr double least_shoulder_ramp = 1.15;

/// The ramp of a random walk is still steep when the footprint has grown by this factor.
constexpr double least_walk_ramp = 1.5;

/// A level lasts while the footprint grows by this factor, and a dip does not.
constexpr double long_span = 4;

/// A least-squares fit to `points`, which is level unless they `may_lag`.
Shoulder shoulder_of(std::span<const MeanPoint> points, bool may_lag = true) {
  const auto count = static_cast<double>(points.size());
  double inverse = 0;
  double cycles = 0;
  double noise = 0;
  for (const MeanPoint& point : points) {
    inverse += 1 / point.footprint_bytes / count;
    cycles += point.cycles / count;
    noise = std::max(noise, point.deviation);
  }
  if (points.size() < 2) return {cycles, 0, {cycles, cycles}};
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const MeanPoint& point : points) {
    const double x = inverse - (1 / point.footprint_bytes);
    xx += x * x;
    xy += x * (point.cycles - cycles);
    yy += (point.cycles - cycles) * (point.cycles - cycles);
  }
  const double lag = std::max(0.0, xy / xx);
  const double misfit = std::sqrt(std::max(0.0, yy - (lag * xy)) / std::max(1.0, count - 2));
  // More than that is a wobble or a drift, which the range of the points covers.
  noise = std::clamp(misfit, noise, 2 * noise);
  const double limit = cycles + (lag * inverse);
  const double doubt =
      scatter_deviations * noise * std::sqrt((1 / count) + (inverse * inverse / xx));
  const double lowest = cycles - (scatter_deviations * noise / std::sqrt(count));
  if (!may_lag) return {cycles, 0, {lowest, (2 * cycles) - lowest}};
  const Interval interval{std::max(lowest, limit - doubt),
                          std::max((2 * cycles) - lowest, cycles + (xy / xx * inverse) + doubt)};
  if (lag * std::sqrt(xx) <= lag_errors * noise || lag * xy < least_explained * yy)
    return {cycles, 0, interval};
  return {limit, lag, interval};
}

/// `points` as they would be if the levels before served none of their fetches.
std::vector<MeanPoint> levelled(std::span<const MeanPoint> points, const Shoulder& shoulder) {
  std::vector<MeanPoint> level{points.begin(), points.end()};
  for (MeanPoint& point : level) point.cycles += shoulder.lag / point.footprint_bytes;
  return level;
}

/// Whether the end of `points` lies a level's step above the shoulder of some start of them.
bool keeps_climbing(std::span<const MeanPoint> points) {
  const double end = median(cycles_of(points.last(std::min(lasting_points, points.size()))));
  for (std::size_t count = 2; count < points.size(); count += 1 + (count / 4)) {
    const Shoulder start = shoulder_of(points.first(count));
    if (end > next_level * start.cycles && end > flatness * start.interval.high) return true;
  }
  return false;
}

Estimate end_of(const CleanCurve& curve, const Step& step) {
  const std::vector<MeanPoint> level_curve = levelled(curve.rising, step.shoulder);
  const auto end_at = [&](const Plateau& plateau) {
    return plateau_end(new_estimate(quantity::plateau_end), level_curve, plateau);
  };
  // Noise lets a plateau run on into the foot of its ramp, where the end is too uneven to judge.
  Plateau plateau = step.plateau;
  Estimate end = end_at(plateau);
  for (int turn = 0; end.value == Value{} && turn < settling_turns; ++turn) {
    const std::size_t count =
        count_up_to(curve.points, curve.points[plateau.last].footprint_bytes / flatness);
    if (count < plateau.first + lasting_points) break;
    plateau.last = count - 1;
    end = end_at(plateau);
  }
  if (end.high == Value{}) return end;
  // Noise in the plateau's own level hides the first misses, as does a shoulder that flattens
  // sooner than its fit.
  const MeanPoint& edge = curve.rising[plateau.last];
  const double unseen = (step.shoulder.lag > 0 ? most_drift : 0) +
                        (scatter_deviations * edge.deviation / edge.cycles);
  end.low = std::floor((1 - unseen) * number_in(end.low));
  const std::size_t last = step.plateau.last;
  const double level = std::max(curve.points[last].cycles, curve.rising[last].cycles);
  const std::optional<std::size_t> risen = curve.surely_above(level, last + 1);
  if (!risen || last + 2 == curve.points.size())
    return at_least(end, number_in(end.value), number_in(end.low), {},
                    "the rise at the end of the curve is too short to be told from a spike");
  // One point at the foot of a ramp may be the curve's only spike.
  const double foot = curve.points[*risen].cycles;
  const bool lone =
      end.status == Status::ok && *risen == last + 1 && foot < highest_spike * level &&
      flatness * foot <
          curve.points[std::min(last + lasting_points, curve.points.size() - 1)].cycles;
  end.high = curve.points[*risen + (lone ? 1 : 0)].footprint_bytes;
  return end;
}

Step concluded(const CleanCurve& curve, Step step) {
  step.latency = latency_of(curve, step);
  step.end = end_of(curve, step);
  return step;
}

/// The latency that `plateau` tends to if the level `before` it serves all that it can.
double after_slowest_approach(const CleanCurve& curve, const Step& before, const Plateau& plateau) {
  const double held = curve.points[before.plateau.last + 1].footprint_bytes;
  const MeanPoint& last = curve.rising[plateau.last];
  if (last.footprint_bytes <= held) return 0;
  return last.cycles + last.deviation +
         ((last.cycles - before.shoulder.cycles) * held / (last.footprint_bytes - held));
}

/// The footprint at which the ramp after `step` begins, as well as it is known.
double onset_of(const CleanCurve& curve, const Step& step) {
  return step.end.value == Value{} ? curve.points[step.plateau.last].footprint_bytes / least_span
                                   : number_in(step.end.value);
}

/// A plateau may climb in the slow foot of its ramp. If it climbs before, it is no one level.
Step unless_climbing(const CleanCurve& curve, Step step) {
  const auto points = points_of(curve.points, step.plateau);
  if (!keeps_climbing(points)) return step;
  const auto flat = points.first(count_up_to(points, points.back().footprint_bytes / 2));
  if (step.plateau.left && !flat.empty() && span_of(flat) >= long_span && !keeps_climbing(flat)) {
    step.shoulder = shoulder_of(flat);
    step.latency = latency_of(
        curve, {{step.plateau.first, step.plateau.first + flat.size() - 1}, step.shoulder});
    return step;
  }
  constexpr auto reason = "the plateau goes on climbing, so it may hold two levels";
  step.latency = undetermined(step.latency, reason);
  step.end = undetermined(step.end, reason);
  return step;
}

/// The step that starts at point `first`, after those `before` it.
Step step_from(const CleanCurve& curve, std::size_t first, std::span<const Step> before) {
  const std::span points{curve.points};
  Step step{follow_plateau(points, first), {}};
  const double ramp =
      before.empty() ? 1 : points[first].footprint_bytes / onset_of(curve, before.back());
  // A sharp step has no shoulder, and a short first plateau cannot show one.
  const bool may_lag = (before.empty() ? span_of(points_of(points, step.plateau)) >= long_span
                                       : ramp >= least_shoulder_ramp) &&
                       cut_at_jumps(curve, step).size() == 1;
  for (int turn = 0; turn < settling_turns; ++turn) {
    step.shoulder = shoulder_of(points_of(points, step.plateau), may_lag);
    if (step.shoulder.lag == 0 && turn == 0) break;
    step.plateau = follow_plateau(levelled(points, step.shoulder), first);
  }
  // Where the curve ends, its larger half says best what it tends to.
  if (!step.plateau.left && step.shoulder.lag > 0) {
    const Shoulder late = shoulder_of(points_of(points, larger_half(curve, step.plateau)));
    if (late.lag > 0) step.shoulder = late;
  }
  // The ramp must have points, though they may have been strays.
  if (ramp >= least_walk_ramp &&
      points[first].evidence.front() > points[before.back().plateau.last].evidence.front() + 1)
    step.shoulder.interval.high = std::max(
        step.shoulder.interval.high, after_slowest_approach(curve, before.back(), step.plateau));
  return unless_climbing(curve, concluded(curve, step));
}

/// Whether `step` is only a pause on the way from `before` to `next`: a part of the same shoulder,
/// a few points that noise or spikes have lined up, or a dip after the curve had reached the
/// latency of `next`.
bool is_pause(const CleanCurve& curve, const Step& before, const Step& step, const Step& next) {
  const auto points = points_of(curve.points, step.plateau);
  const double level = next.shoulder.cycles;
  if (level < next_level * step.shoulder.cycles || level < step.shoulder.interval.high) return true;
  if (span_of(points) < 2 && step.latency.status != Status::ok) return true;
  if (points.size() <= lasting_points &&
      step.shoulder.cycles < (1 + (unseen_spike * curve.spike_share)) * before.shoulder.cycles)
    return true;
  const MeanPoint& start = curve.rising[step.plateau.first];
  return is_near(start, level - (next.shoulder.lag / start.footprint_bytes)) ||
         (span_of(points) < long_span &&
          curve.first_stray_at(level, curve.points[before.plateau.last].footprint_bytes) <=
              start.footprint_bytes);
}

}  // namespace

Plateau larger_half(const CleanCurve& curve, Plateau plateau) {
  const double middle = std::sqrt(curve.points[plateau.first].footprint_bytes *
                                  curve.points[plateau.last].footprint_bytes);
  plateau.first = std::min(count_up_to(curve.points, middle), plateau.last);
  return plateau;
}

Estimate latency_of(const CleanCurve& curve, const Step& step) {
  const auto points = points_of(curve.points, step.plateau);
  const Estimate flat = plateau_latency(new_estimate(quantity::plateau_latency),
                                        levelled(points, step.shoulder), {0, points.size() - 1});
  const double value = number_in(flat.value);
  // The curve may level off sooner than a random walk's, and its end may be on the next ramp.
  const std::size_t half =
      std::max<std::size_t>(1, count_up_to(points, points.back().footprint_bytes / 2));
  const double reached =
      std::ranges::min(cycles_of(points.first(half).last(std::min(half, lasting_points)))) -
      (step.shoulder.lag > 0 ? points.back().deviation : 0);
  const double low =
      std::min({number_in(flat.low), step.shoulder.interval.low, reached}) - rounding_cycles;
  const double high = std::max(number_in(flat.high), step.shoulder.interval.high) + rounding_cycles;
  if (high > (next_level * value) + rounding_cycles)
    return undetermined(flat, "the plateau is too short and noisy to show where it levels off");
  return found(flat, value, {std::floor(10 * low) / 10, std::ceil(10 * high) / 10});
}

std::vector<Step> steps_of(const CleanCurve& curve) {
  std::vector<Step> steps{step_from(curve, 0, {})};
  for (std::size_t turn = 0; turn < most_levels; ++turn) {
    const std::optional<Plateau> next = next_plateau(curve.rising, steps.back().plateau);
    if (!next) return steps;
    Step step = step_from(curve, next->first, steps);
    if (steps.size() > 1 && is_pause(curve, steps[steps.size() - 2], steps.back(), step)) {
      steps.pop_back();
      step = step_from(curve, next->first, steps);
    }
    steps.push_back(step);
  }
  return {};
}

std::vector<Step> cut_at_jumps(const CleanCurve& curve, const Step& step) {
  std::vector<Step> parts;
  Plateau rest = step.plateau;
  for (std::size_t i = rest.first + lasting_points; i + lasting_points <= rest.last + 1; ++i) {
    if (curve.rising[i].cycles < flatness * curve.rising[i - 1].cycles) continue;
    const Plateau below{rest.first, i - 1, true};
    const Plateau above{i, rest.last, rest.left};
    const double jump = curve.rising[i].cycles - curve.rising[i - 1].cycles;
    // Both sides must be flat beside the jump, which a coarse shoulder or noise is not.
    const auto is_flat = [&](const Plateau& side) {
      const auto points = points_of(curve.rising, side);
      return points.size() >= (curve.strays.empty() ? 1 : 2) * lasting_points &&
             is_long_enough(points) &&
             points.back().cycles - points.front().cycles +
                     (scatter_deviations * points.back().deviation) <
                 jump / 2;
    };
    if (!is_flat(below) || !is_flat(above)) continue;
    parts.push_back(concluded(curve, {below, shoulder_of(points_of(curve.points, below), false)}));
    rest = above;
  }
  parts.push_back(
      parts.empty() ? step
                    : concluded(curve, {rest, shoulder_of(points_of(curve.points, rest), false)}));
  return parts;
}

}  // namespace texprobe
