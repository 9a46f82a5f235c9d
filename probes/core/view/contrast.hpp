#pragma once

#include <algorithm>
#include <concepts>
#include <initializer_list>

#include "probes/core/view/text.hpp"

/// Answers that set estimates against each other.
namespace texprobe {

/// The `ok` ones of `estimates` that differ from the `typical` one only in the `varied` conditions,
/// in the order of the first of those.
inline Picked alike(Picked estimates, std::initializer_list<std::string_view> varied,
                    const Labels& preferred = {}) {
  std::erase_if(estimates, [](const Estimate* e) { return e->status != Status::ok; });
  const auto fixed_in = [&](const Estimate* e) {
    Labels given = e->given;
    for (const std::string_view name : varied) given = without(given, name);
    return given;
  };
  if (estimates.empty()) return {};
  const Labels fixed = fixed_in(typical(estimates, preferred));
  std::erase_if(estimates, [&](const Estimate* e) { return fixed_in(e) != fixed; });
  std::ranges::stable_sort(estimates, {},
                           [&](const Estimate* e) { return label(e->given, *varied.begin()); });
  return estimates;
}

/// Some `ok` estimates, from the best to the worst.
struct Contest {
  enum class Better : std::uint8_t { lower, higher };

  /// `estimates` must not be empty.
  Contest(Picked estimates, Better better) : ranked{std::move(estimates)} {
    std::ranges::stable_sort(ranked, {}, [&](const Estimate* e) {
      return better == Better::lower ? number_in(e->value) : -number_in(e->value);
    });
  }

  [[nodiscard]] const Estimate& best() const { return *ranked.front(); }
  [[nodiscard]] const Estimate& worst() const { return *ranked.back(); }

  [[nodiscard]] bool ties(const Estimate& e) const {
    return e.low <= best().high && e.high >= best().low;
  }
  [[nodiscard]] bool has_loser() const { return !ties(worst()); }

  /// "global or ldg": the `text_of` each that ties with the best.
  [[nodiscard]] std::string winners(std::invocable<const Estimate&> auto text_of) const {
    std::vector<std::string> names;
    for (const Estimate* const e : ranked)
      if (ties(*e)) find_or_add(names, text_of(*e));
    return joined_with("or", names);
  }

  template <typename T>
  [[nodiscard]] std::string winners(Key<T> key) const {
    return winners([key](const Estimate& e) { return given_text(e, key); });
  }

  /// "23 times", or "1.4 times", from the one end to the other.
  [[nodiscard]] std::string gap() const {
    const double ratio = number_in(best().value) / number_in(worst().value);
    return number_text(significant(std::max(ratio, 1 / ratio), 2)) + " times";
  }

  Picked ranked;
};

/// Why there is no answer, if none of `estimates` is `ok`, or else the typical one's value.
inline std::string plainly(const Picked& estimates, const std::string& what) {
  return sentence(estimates, what, what + " is {}");
}

}  // namespace texprobe
