// A bank with one line too many lacks one line at a time, so its misses follow the hand that
// reclaims them. A hand now and then passes a set over, and a stray looks like a further miss.

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "analysis/cache/hands.hpp"
#include "analysis/cache/span.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe {
namespace {

constexpr double least_orderly_share = 0.8;

/// So many misses show where a hand starts.
constexpr std::size_t opening_misses = 24;

/// Trying each set as the start takes the square of their number.
constexpr std::size_t most_steps = 11;

/// The hand covers all that its steps so far can reach, and then goes on to as many sets again.
/// What leads from the first of those to the first of these is nearly the next step.
std::optional<std::uint32_t> step_beyond(const Sets& steps, const Sets& sets) {
  Span within;
  for (const std::uint32_t step : steps) within.add(step);
  const std::size_t size = std::size_t{1} << steps.size();
  std::map<std::uint32_t, Sets> visited;
  Sets firsts;
  for (const std::uint32_t set : sets) {
    Sets& group = visited[within.reduced(set)];
    const std::size_t before = group.size();
    find_or_add(group, set);
    if (group.size() > before && group.size() == size - (size / 4)) firsts.push_back(group.front());
    if (firsts.size() == 2) return firsts[0] ^ firsts[1];
  }
  return std::nullopt;
}

/// The first steps are those of the commonest moves, since one burst can upset their first round.
Sets rough_steps(const Sets& sets) {
  constexpr std::size_t often = 32;
  Sets steps;
  Span within;
  std::map<std::uint32_t, std::size_t> moves;
  for (std::size_t i = 1; i < sets.size(); ++i) ++moves[sets[i] ^ sets[i - 1]];
  for (std::uint32_t last = 0; steps.size() < most_steps;) {
    std::erase_if(moves, [&](const auto& m) { return within.reduced(m.first) == 0; });
    if (moves.empty()) break;
    const auto [move, count] =
        *std::ranges::max_element(moves, {}, [](const auto& m) { return m.second; });
    const std::optional<std::uint32_t> beyond = step_beyond(steps, sets);
    if (!beyond) break;
    steps.push_back(count >= often && steps.size() < 2 ? move ^ last : *beyond);
    last ^= steps.back();
    within.add(steps.back());
  }
  return steps;
}

/// Two points for each of `sets` that comes right after the one before, and one if it comes near
/// it; then less the sum of their turns.
std::pair<std::size_t, std::int64_t> fit_of(std::span<const std::uint32_t> sets, const Turns& turns,
                                            std::uint32_t start) {
  std::pair<std::size_t, std::int64_t> fit{};
  const std::size_t round = turns.order.size();
  std::size_t due = 0;
  for (const std::uint32_t set : sets) {
    if ((set ^ start) >= turns.of_set.size()) continue;
    const std::optional<std::uint32_t> turn = turns.of_set[set ^ start];
    if (!turn) continue;
    constexpr std::size_t near = 4;
    const std::size_t ahead = (*turn - due) & (round - 1);
    fit.first += (ahead == 0 ? 1 : 0) +
                 (std::min(ahead, round - ahead) <= std::min(near, round / 8) ? 1 : 0);
    fit.second -= *turn;
    due = *turn + 1;
  }
  return fit;
}

/// One misread move leaves a lower step in a higher one, or in two that follow each other.
std::vector<Sets> neighbours_of(const Sets& steps) {
  std::vector<Sets> neighbours;
  for (std::size_t low = 0; low < steps.size(); ++low) {
    for (std::size_t high = low + 1; high < steps.size(); ++high) {
      Sets changed = steps;
      for (std::size_t i = high; i < std::min(high + 2, steps.size()); ++i) {
        changed[i] ^= steps[low];
        neighbours.push_back(changed);
      }
    }
  }
  return neighbours;
}

}  // namespace

Turns turns_of(const Sets& steps) {
  Sets order{0};
  for (const std::uint32_t step : steps)
    for (std::size_t i = 0, count = order.size(); i < count; ++i) order.push_back(order[i] ^ step);
  std::vector<std::optional<std::uint32_t>> of_set(1 + std::ranges::max(order));
  for (std::uint32_t i = 0; i < order.size(); ++i) of_set[order[i]] = i;
  return {std::move(order), std::move(of_set)};
}

std::uint32_t start_of(const Sets& sets, const Turns& turns) {
  const std::span opening{sets.data(), std::min({sets.size(), opening_misses, turns.order.size()})};
  std::pair best{fit_of(opening, turns, sets.front()), sets.front()};
  for (const std::uint32_t offset : turns.order) {
    const std::uint32_t other = sets[opening.size() / 2] ^ offset;
    best = std::max(best, {fit_of(opening, turns, other), other});
  }
  return best.second;
}

/// The rarest moves may be seen only where a set was passed over, but every miss bears on the
/// order.
std::optional<Sets> steps_of(const Sets& sets) {
  Sets steps = rough_steps(sets);
  if (4 * sets.size() <= std::size_t{5} << steps.size()) return std::nullopt;
  std::size_t orderly = 0;
  for (std::size_t before = SIZE_MAX; std::exchange(before, orderly) != orderly;) {
    const Turns turns = turns_of(steps);
    const std::uint32_t start = start_of(sets, turns);
    orderly = std::max(orderly, fit_of(sets, turns, start).first);
    for (const Sets& changed : neighbours_of(steps)) {
      if (const std::size_t fit = fit_of(sets, turns_of(changed), start).first; fit > orderly) {
        orderly = fit;
        steps = changed;
      }
    }
  }
  if (static_cast<double>(orderly) < 2 * least_orderly_share * static_cast<double>(sets.size()))
    return std::nullopt;
  return steps;
}

}  // namespace texprobe
