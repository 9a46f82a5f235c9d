#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "probes/core/estimate/results.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/value_text.hpp"

/// Picking estimates from findings, and putting them and users' text into words.
namespace texprobe {

/// `text` with its control characters replaced, so that a file cannot steer the terminal.
std::string printable(std::string_view text);

/// `word` as a shell would take it back.
std::string shell_word(const std::string& word);

/// Rows of cells, the header first.
using Table = std::vector<std::vector<std::string>>;

/// The columns that have something below their header.
Table without_empty_columns(const Table& table);

/// The value alone, with the digits that its interval supports: "240.4 KiB", "37%", ">= 64" for a
/// lower bound, or the status if there is no value.
std::string brief(const Estimate& estimate);

/// The same, followed by its unit unless the value shows it.
std::string value_with_unit(const Estimate& estimate);

/// "240.3 to 240.5 KiB", rounded outwards; nothing for an exact value or an open end.
std::string interval_text(const Estimate& estimate);

/// "tex1d, 4-byte texels, carveout 8 KiB"
std::string conditions_text(const Labels& given);

using Picked = std::vector<const Estimate*>;

/// Whether `estimate` is of a chase on a path that does not go through L1.
bool is_of_table(const Estimate& estimate);

/// The estimates called `name` that have all of `given`. Those of a table have L1's names without
/// being of L1, so they are picked only by their path.
Picked pick(const Findings& findings, std::string_view name, const Labels& given = {});

/// Those of them that are `ok`.
Picked pick_ok(const Findings& findings, std::string_view name, const Labels& given = {});

/// The one of `estimates` to speak of: the first with a value, with as much as possible of
/// `preferred`, and on 4-byte texels of tex1d, as far as there is one. Null if there are none.
const Estimate* typical(const Picked& estimates, const Labels& preferred = {});

/// The `typical` one that is `ok`, or null.
const Estimate* ok_estimate(const Findings& findings, std::string_view name,
                            const Labels& given = {});

/// The path and texel size of `estimate`; nothing for an import.
Labels subject_in(const Estimate& estimate);

/// One of an estimate's conditions as text, such as "tex1d" or "8 KiB".
template <class T>
std::string given_text(const Estimate& estimate, Key<T> key) {
  return label_text(key.name, label(estimate.given, key.name));
}

/// "241 KiB", "at least 64 texels", or "undetermined, because ...".
std::string stated(const Estimate& estimate);

/// The same, and its interval in brackets.
std::string stated_with_interval(const Estimate& estimate);

/// A sentence on the `typical` one of `estimates`: `pattern` with its value for the {}, and in
/// brackets what sets it apart from the others. Without a value it says why `what` has none.
/// Like each sentence below, it ends with a blank, and is empty if there are no estimates.
std::string sentence(const Picked& estimates, std::string_view what, std::string_view pattern,
                     const Labels& preferred = {});

/// "A hit takes 90 cycles, a miss 331. ", on the subject of `like` if there is one.
std::string latency_sentence(const Findings& findings, const Estimate* like = nullptr);

/// "L1", "L2" or "DRAM".
std::string level_text(Level level);

/// Where most kernels run.
inline Labels usual_occupancy() { return {key::level(Level::l2), key::warps(32)}; }

/// `given` without the condition `name`.
inline Labels without(Labels given, std::string_view name) {
  std::erase_if(given, [&](const Labels::value_type& one) { return one.first == name; });
  return given;
}

/// "measured", "simulated", "imported" or "replayed".
inline std::string origin_of(const Source& source) {
  return source.replayed ? "replayed" : name_of(source.kind);
}

}  // namespace texprobe
