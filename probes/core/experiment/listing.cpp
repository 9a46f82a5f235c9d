#include "probes/core/experiment/listing.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "analysis/bins.hpp"
#include "analysis/random.hpp"
#include "probes/core/experiment/checks.hpp"

namespace texprobe {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

/// Evenly spaced places, and how many of the list come before them.
struct Stretch {
  std::uint64_t before = 0;
  std::uint32_t first = 0;
  std::uint32_t step = 1;
};

/// Ends with one whose `before` counts them all.
std::vector<Stretch> stretches_of(std::string_view list, std::uint64_t places) {
  std::vector<Stretch> stretches;
  std::uint64_t count = 0;
  const char* const end = list.data() + list.size();
  for (const char* at = list.data(); at != end;) {
    std::array<std::uint32_t, 3> parts{0, 0, 1};
    std::size_t given = 0;
    bool sound = true;
    for (char after = ':'; sound && after == ':'; ++given) {
      const auto [next, error] = std::from_chars(at, end, parts[given]);
      after = next == end ? ',' : *next;
      at = next == end ? end : next + 1;
      sound = error == std::errc{} &&
              (after == ',' || (after == ':' && at != end && given + 1 < parts.size()));
    }
    const auto [first, last, step] = std::tuple{parts[0], parts[given > 1 ? 1 : 0], parts[2]};
    if (!sound || last < first || last >= places || step == 0)
      throw InputError("a list holds what is not PLACE or FIRST:LAST[:STEP] within its image");
    stretches.push_back({count, first, step});
    count += 1 + ((last - first) / step);
  }
  stretches.push_back({count});
  return stretches;
}

}  // namespace

std::string list_text(std::span<const std::uint32_t> places) {
  std::string text;
  for (std::size_t i = 0; i < places.size();) {
    std::size_t end = i + 1;
    const std::uint32_t step =
        end < places.size() && places[end] > places[i] ? places[end] - places[i] : 0;
    while (step > 0 && end < places.size() && places[end] == std::uint64_t{places[end - 1]} + step)
      ++end;
    text += (i == 0 ? "" : ",") + std::to_string(places[i]);
    if (end - i < 4) {
      ++i;
      continue;
    }
    text += ":" + std::to_string(places[end - 1]) + (step == 1 ? "" : ":" + std::to_string(step));
    i = end;
  }
  return text;
}

std::vector<std::uint32_t> places_in(std::string_view list, std::uint64_t places,
                                     std::uint32_t most) {
  const std::vector<Stretch> stretches = stretches_of(list, places);
  demand(stretches.back().before <= most, "a list has over " + std::to_string(most) + " entries");
  std::vector<std::uint32_t> all;
  for (auto s = stretches.begin(); s + 1 != stretches.end(); ++s)
    for (std::uint32_t place = s->first; all.size() < (s + 1)->before; place += s->step)
      all.push_back(place);
  return all;
}

std::uint64_t listed_count(const Chase& e) {
  return stretches_of(e.listed, volume(e.image)).back().before;
}

std::vector<std::uint32_t> fetches_of(const Chase& e) {
  const std::vector<Stretch> stretches = stretches_of(e.listed, volume(e.image));
  const auto all = static_cast<std::uint32_t>(stretches.back().before);
  const Permutation order{all, e.seed};
  Random random{e.seed};
  std::vector<std::uint32_t> places(e.timed_fetches);
  auto near = stretches.begin();
  const std::uint32_t taken = e.places == 0 ? all : e.places;
  const std::size_t lap =
      e.walk == Walk::sequential ? std::min(taken, e.timed_fetches) : places.size();
  for (std::uint32_t i = 0; i < lap; ++i) {
    auto turn = e.walk == Walk::random ? static_cast<std::uint32_t>(random.below(taken)) : i;
    if (e.places != 0) turn = order(turn);
    if (turn == std::next(near)->before) ++near;
    if (turn < near->before || turn >= std::next(near)->before)
      near = std::prev(std::ranges::upper_bound(stretches, turn, {}, &Stretch::before));
    const Stretch& s = *near;
    places[i] = s.first + (static_cast<std::uint32_t>(turn - s.before) * s.step);
  }
  for (std::size_t i = lap; i < places.size(); ++i) places[i] = places[i - lap];
  return places;
}

void keep_times(const Chase& e, std::span<const std::uint32_t> cycles, Measurement& measurement) {
  if (e.slow_cycles == 0) {
    measurement.samples.assign(cycles.begin(), cycles.end());
    return;
  }
  std::array<std::uint32_t, bin_count> counts{};
  std::vector<std::size_t> digits((cycles.size() + 3) / 4);
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    ++counts[bin_of(cycles[i])];
    if (cycles[i] > e.slow_cycles) digits[i / 4] |= 8U >> (i % 4);
  }
  for (auto digit = digits.begin(); digit != digits.end();) {
    const auto zeros = std::find_if(digit, digits.end(), std::identity{}) - digit;
    measurement.slow +=
        zeros > 4 ? "(" + std::to_string(zeros) + ")" : std::string{hex_digits[*digit]};
    digit += zeros > 4 ? zeros : 1;
  }
  Histogram& histogram = measurement.histograms.emplace_back();
  for (std::uint32_t bin = 0; bin < bin_count; ++bin)
    if (counts[bin] != 0) histogram[cycles_of_bin(bin)] = counts[bin];
}

Misses slow_fetches(const Chase& e, const Measurement& measurement,
                    std::uint32_t threshold_cycles) {
  Misses slow(e.timed_fetches);
  for (std::size_t i = 0; e.slow_cycles == 0 && i < slow.size(); ++i)
    slow[i] = measurement.samples[i] > threshold_cycles ? 1 : 0;
  if (e.slow_cycles == 0) return slow;
  const std::string& marks = measurement.slow;
  std::size_t fetch = 0;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] == '(') {
      const std::size_t end = std::min(marks.size(), marks.find(')', i));
      fetch += 4 * parse_count(marks.substr(i + 1, end - i - 1), max_listed_fetches);
      i = end;
      continue;
    }
    const std::size_t digit = hex_digits.find(marks[i]);
    if (digit == std::string_view::npos)
      throw InputError("slow holds what is no hexadecimal digit");
    for (std::size_t bit = 8; bit > 0; bit /= 2, ++fetch)
      if (fetch < slow.size()) slow[fetch] = (digit & bit) != 0 ? 1 : 0;
  }
  demand(fetch == (slow.size() + 3) / 4 * 4, "slow must have a digit for every four fetches");
  return slow;
}

}  // namespace texprobe
