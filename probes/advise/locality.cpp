// What a pattern's warps touch, beside what the cache was found to favour.

#include <algorithm>

#include "probes/advise/advise.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/advise/variants_found.hpp"
#include "probes/spread/spread.hpp"

namespace texprobe::advise {
namespace {

/// A count or a cost that differs by less than this factor explains nothing.
constexpr double least_explaining_factor = 1.15;

std::string text_in(const Labels& labels, std::string_view name) {
  return std::get<std::string>(label(labels, name));
}

/// Adds the window of `e`'s path at `level`, and whether a warp's span is inside it.
void add_window(Labels& details, const Variant& e, Level level, const Estimates& known) {
  Coord window{1, 1, 1};
  bool outside = false;
  bool unknown = false;
  for (std::size_t axis = 0; axis < axes_of(e.path); ++axis) {
    const auto along = std::ranges::find_if(known, [&](const Estimate& estimate) {
      return matches(estimate, spread::locality_window,
                     {key::path(e.path), key::level(level), key::axis(static_cast<Axis>(axis))});
    });
    if (along == known.end() || along->value == Value{}) return;
    window[axis] = static_cast<std::uint32_t>(number_in(along->value));
    if (e.warp_span[axis] > window[axis]) (along->status == Status::ok ? outside : unknown) = true;
    if (level == Level::l1 && axis == 0)
      details.emplace_back("hit_cost_cycles", label(along->details, "contiguous_cost_cycles"));
  }
  details.emplace_back(name_of(level) + "_window", window);
  if (outside || !unknown) details.emplace_back(name_of(level), outside ? "outside" : "inside");
}

/// "inside its L1 window and outside its L2 window", as far as that is known.
std::string placing(const Estimate& variant) {
  const Value l1 = label(variant.details, "l1");
  const Value l2 = label(variant.details, "l2");
  if (l1 == Value{} && l2 == Value{}) return "";
  if (l1 == l2) return text_in(variant.details, "l1") + " the locality windows of both L1 and L2";
  const std::string first =
      l1 == Value{} ? "" : text_in(variant.details, "l1") + " the locality window of L1";
  const std::string second =
      l2 == Value{} ? "" : text_in(variant.details, "l2") + " the locality window of L2";
  return first + (first.empty() || second.empty() ? "" : " and ") + second;
}

}  // namespace

Labels locality_of(const Variant& e, const Estimates& known) {
  if (e.warp_span == Coord{}) return {};
  Labels details{{"fetches", 1.0 * (e.filter == Filter::manual ? 1U << axes_in(e.extent) : 1)},
                 {"span", e.warp_span}};
  if (e.warp_sectors > 0) details.emplace_back("sectors", e.warp_sectors);
  for (const Level level : {Level::l1, Level::l2}) add_window(details, e, level, known);
  return details;
}

std::string explain(const Estimate& winner, const Estimate& other) {
  std::string gains;
  std::string losses;
  const auto compare = [&](const char* name, const std::string& before, const std::string& after) {
    const Value ours = label(winner.details, name);
    const Value theirs = label(other.details, name);
    if (ours == Value{} || theirs == Value{}) return;
    const double share = number_in(ours) / number_in(theirs);
    if (share < least_explaining_factor && share > 1 / least_explaining_factor) return;
    std::string& list = share < 1 ? gains : losses;
    list += (list.empty() ? "" : "; ") + before + in_tenths(number_in(ours)) + after + " against " +
            in_tenths(number_in(theirs));
  };
  compare("fetches", "a sample takes ",
          label(winner.details, "fetches") == Value{1.0} ? " fetch" : " fetches");
  compare("sectors", "a warp's sample touches ", " sectors");
  compare("hit_cost_cycles", "a contiguous warp's hit costs the SM ", " cycles");

  std::string text = variant_name(winner) + " is " +
                     lead_text(number_in(winner.value) / number_in(other.value)) + " " +
                     variant_name(other) + ". ";
  text += gains.empty() ? "Neither sectors nor the cost of a hit account for that."
                        : "In its favour, " + gains + ".";
  if (!losses.empty()) text += " Against it, " + losses + ".";
  for (const Estimate* variant : {&winner, &other}) {
    if (const std::string where = placing(*variant); !where.empty()) {
      text += " On " + name_of(key::path.of(*variant)) + " a warp spans " +
              format_shape(std::get<Coord>(label(variant->details, "span"))) + " texels, " + where +
              ".";
    }
  }
  return text;
}

}  // namespace texprobe::advise
