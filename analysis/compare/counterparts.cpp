#include "analysis/compare/counterparts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "analysis/compare/curve_formats.hpp"
#include "analysis/quantities.hpp"
#include "texprobe/detail/units.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe {
namespace {

/// A chase uses little shared memory, for which a driver sets aside up to this much unasked.
constexpr double most_unasked_carveout = 32 * kib;

bool is_number(const Estimate& e) { return std::holds_alternative<double>(e.value); }

/// The estimate of `findings` called `name` that has a number and the least `rank`, or null.
const Estimate* best_of(const Findings& findings, std::string_view name, auto rank) {
  const Estimate* best = nullptr;
  for (const Estimate& e : findings.estimates) {
    if (e.name != name || !is_number(e)) continue;
    if (key::path.is_in(e) && !goes_through_l1(key::path.of(e))) continue;
    if (best == nullptr || rank(e) < rank(*best)) best = &e;
  }
  return best;
}

const Estimate* first_of(const Findings& findings, std::string_view name) {
  return best_of(findings, name, [](const Estimate&) { return 0; });
}

/// A sweep of sizes walks linear memory, and a texture fetch takes several times a load's time. So
/// the latency of the curve's first level tells the two apart, on any but a very different GPU.
Path likeliest_path(const Findings& curve, const Findings& recording) {
  for (const std::string_view name : {quantity::l1_latency.name, quantity::l2_latency.name}) {
    const Estimate* const theirs = first_of(curve, name);
    if (theirs == nullptr) continue;
    const Estimate* const nearest = best_of(recording, name, [&](const Estimate& e) {
      const Path path = key::path.of(e);
      return std::tuple{!is_linear(path), path == Path::ldg,
                        std::abs(std::log(number_in(e.value) / number_in(theirs->value)))};
    });
    if (nearest != nullptr) return key::path.of(*nearest);
  }
  return Path::global;
}

}  // namespace

Counterparts counterparts_of(const Findings& curve, const Findings& recording,
                             std::optional<Path> path) {
  const CurveTraits format = traits_of(curve.source.curve_format);
  const bool known = path || format.path;
  if (!path) path = format.path ? *format.path : likeliest_path(curve, recording);
  const std::string path_name = name_of(*path);
  Counterparts found;
  found.account = known ? "The curve reads through " + path_name + ". "
                        : "The curve does not say how it read, so it is taken for " + path_name +
                              ", whose latency is nearest; --path names another. ";
  std::string left_out;
  // Where half the lines miss depends on the order of the walk, which tools do not share.
  for (const std::string_view name :
       {quantity::l1_capacity.name, quantity::l1_latency.name, quantity::l2_capacity.name,
        quantity::l2_latency.name, quantity::l2_far_latency.name, quantity::dram_latency.name}) {
    const Estimate* const theirs = first_of(curve, name);
    if (theirs == nullptr) continue;
    const Estimate* const ours = best_of(recording, name, [&](const Estimate& e) {
      const double carveout = key::carveout.is_in(e) ? key::carveout.of(e) : 0;
      const double gap =
          key::carveout.is_in(e) ? std::abs(number_in(e.value) - number_in(theirs->value)) : 0;
      return std::tuple{key::walk.is_in(e) || key::stride.is_in(e),   key::path.of(e) != *path,
                        std::max(carveout, most_unasked_carveout),    gap,
                        key::texel_bytes.of(e) != format.texel_bytes, key::texel_bytes.of(e) != 4};
    });
    if (ours == nullptr) continue;
    const std::string our_path = name_of(key::path.of(*ours));
    // All paths share the caches, but each takes its own time to reach them.
    if (our_path != path_name && ours->unit == "cycles") {
      left_out += (left_out.empty() ? "" : ", ") + ours->name;
      continue;
    }
    found.by_name[ours->name] = ours;
    if (our_path != path_name)
      found.account +=
          "The recording has " + ours->name + " only for another path, " + our_path + ". ";
    if (key::carveout.is_in(*ours))
      found.account += "Its carve-out is not known, so " + ours->name +
                       " is compared at the likely one that comes nearest, " +
                       format_bytes(key::carveout.of(*ours)) + ". ";
  }
  if (!left_out.empty())
    found.account += "Latencies differ between paths, and the recording lacks " + left_out +
                     " for " + path_name + "; measure with --path " + path_name + ". ";
  found.account.pop_back();
  return found;
}

}  // namespace texprobe
