// The sentences that go with the winner of `advise`.

#include <algorithm>
#include <map>
#include <set>

#include "probes/advise/advise.hpp"
#include "probes/advise/variants_found.hpp"

namespace texprobe::advise {
namespace {

using Ranked = std::span<const Trial>;

/// A winner that noise slows by no more than this, beside the best on noise, stands for any data.
constexpr double most_loss_to_data = 1.1;

/// How `winner` compares with `other`, which has some `role`.
std::string against(const Trial& winner, const Trial& other, const std::string& role) {
  return (other.rank == winner.rank
              ? "ties with"
              : "is " + lead_text(other.microseconds() / winner.microseconds())) +
         " " + role + " (" + full_variant_name(other.time) + ")";
}

/// How the winner compares with the best of the other kind, and with the runner-up.
std::string margins_of(Ranked admitted) {
  const Trial& winner = admitted.front();
  const bool plain_wins = is_plain_load(winner.experiment.path);
  const auto other = std::ranges::find_if(admitted, [&](const Trial& v) {
    return (plain_wins ? is_texture : is_plain_load)(v.experiment.path);
  });
  std::vector<std::string> parts;
  if (other != admitted.end())
    parts.push_back(
        against(winner, *other, plain_wins ? "the best texture" : "the best plain load"));
  if (admitted.size() > 1 && other != admitted.begin() + 1)
    parts.push_back(against(winner, admitted[1], "the runner-up"));
  return parts.empty() ? "" : "It " + joined(parts, {}, ", and ") + ".";
}

/// What the winner's error is, if it has one, and what it gains by it.
std::string price_of_winner(Ranked admitted) {
  const Trial& winner = admitted.front();
  if (winner.accuracy == Accuracy::exact) return "";
  const auto exact = std::ranges::find(admitted, Accuracy::exact, &Trial::accuracy);
  return "Its results are off by up to " + percent_text(winner.error) +
         ", which --max-error admits" +
         (exact == admitted.end() ? ""
                                  : "; it " + against(winner, *exact, "the best exact variant")) +
         ".";
}

/// The variants of `barred` with this `accuracy` that beat `winner`, and every one that is more
/// accurate. The most accurate comes first.
std::vector<const Trial*> worth_their_error(const Trial& winner, Ranked barred, Accuracy accuracy) {
  std::vector<const Trial*> all;
  for (const Trial& v : barred)
    if (v.accuracy == accuracy) all.push_back(&v);
  std::ranges::stable_sort(all, {}, &Trial::error);
  std::vector<const Trial*> worth;
  for (const Trial* const v : all)
    if (v->time.high < (worth.empty() ? winner : *worth.back()).time.low) worth.push_back(v);
  return worth;
}

std::string gain_of_errors(const Trial& winner, Ranked barred) {
  const auto lead = [&](const Trial* v) {
    return full_variant_name(v->time) + " is " +
           lead_text(winner.microseconds() / v->microseconds()) + " the winner";
  };
  if (const auto unchecked = worth_their_error(winner, barred, Accuracy::unchecked);
      !unchecked.empty())
    return "Accepting an error would gain speed: " + lead(unchecked.back()) +
           ", but its error was not fully measured, so run advise again to learn it.";
  std::vector worth = worth_their_error(winner, barred, Accuracy::inexact);
  if (worth.empty())
    return std::ranges::count(barred, Accuracy::inexact, &Trial::accuracy) == 0
               ? ""
               : "Accepting an error would gain nothing.";
  if (worth.size() > 2) worth.erase(worth.begin() + 1, worth.end() - 1);
  return "Accepting an error would gain speed: " +
         joined(
             worth,
             [&](const Trial* v) {
               return lead(v) + ", with results off by up to " + percent_text(v->error) +
                      " (--max-error " + decimal_text(v->error) + ")";
             },
             "; ") +
         ".";
}

/// Names the macros and formats that do another job than the baseline.
std::string other_jobs(Ranked barred) {
  std::vector<std::string> macros;
  std::vector<std::string> formats;
  for (const Trial& v : barred) {
    const Variant& w = v.experiment;
    if (v.accuracy != Accuracy::different) continue;
    if (w.format == w.baseline_format) find_or_add(macros, w.defines);
    if (w.defines == w.baseline_defines) find_or_add(formats, name_of(w.format));
  }
  if (barred.empty()) return "";
  const Variant& w = barred.front().experiment;
  const auto sentence = [](const std::vector<std::string>& names, const std::string& fault) {
    return names.empty() ? "" : joined(names) + " cannot win, since " + fault + ".";
  };
  return joined(std::array{sentence(macros, "the results differ from those of " +
                                                w.baseline_defines + ", which does the most work"),
                           sentence(formats, "the kernel then reads fewer values than from " +
                                                 name_of(w.baseline_format))},
                {}, " ");
}

/// Whether the search gave `other` what it gave `winner` in its later stages. If not, the gap
/// between them is not that of their first choices.
bool had_same_chances(const Variant& other, const Variant& winner, Ranked all) {
  const auto had = [&](auto change) {
    return !change(winner) || std::ranges::any_of(all, [&](const Trial& v) {
      const Variant& w = v.experiment;
      return w.path == other.path && w.filter == other.filter && w.format == other.format &&
             w.defines == other.defines && change(w);
    });
  };
  return had([](const Variant& w) { return w.block != usual_block(w.grid); }) &&
         had([](const Variant& w) { return w.order != ThreadOrder::rows; }) &&
         (!can_pad(other) || had([](const Variant& w) { return w.padding > 0; })) &&
         (!can_name_level(other) || had([](const Variant& w) { return w.call != Call::plain; }));
}

/// What each of the winner's choices is worth: how much longer the best variant without it takes.
std::string worth_of_choices(Ranked admitted) {
  const Estimate& winner = admitted.front().time;
  std::multimap<double, std::string, std::greater<>> losses;
  const auto weigh = [&](const std::string& choice, auto lacks_it) {
    const auto other = std::ranges::find_if(admitted, lacks_it, &Trial::time);
    if (other == admitted.end() || other->rank == 1 ||
        !had_same_chances(other->experiment, admitted.front().experiment, admitted))
      return;
    const double factor = other->microseconds() / number_in(winner.value);
    losses.emplace(factor,
                   "without " + choice + " takes " +
                       (factor < 1.5 ? std::to_string(std::lround(100 * (factor - 1))) + "% longer"
                                     : in_tenths(factor) + " times as long"));
  };
  const auto differs_in = [&](auto key) {
    return [&winner, key](const Estimate& t) { return key.of(t) != key.of(winner); };
  };
  const Variant& w = admitted.front().experiment;
  const auto in_hardware = [](const Estimate& t) { return key::filter.of(t) == Filter::linear; };
  weigh(in_hardware(winner) ? "the hardware's filter" : "manual filtering",
        [&](const Estimate& t) { return in_hardware(t) != in_hardware(winner); });
  if (w.filter == Filter::gather) weigh("tex2Dgather", differs_in(key::filter));
  if (w.call != Call::plain) weigh(name_of(w.call), differs_in(key::call));
  if (w.padding > 0) weigh("padding", [](const Estimate& t) { return padding_key.of(t) == 0; });
  if (w.order != ThreadOrder::rows) weigh("its order of threads", differs_in(order_key));
  weigh(name_of(key::path.of(winner)), differs_in(key::path));
  weigh(name_of(key::format.of(winner)), differs_in(key::format));
  // Each other order is tried in only one block.
  if (w.order == ThreadOrder::rows) weigh(layout_text(layout_of(w)), differs_in(block_key));
  for (const std::string& define : split(defines_key.of(winner), " ")) {
    weigh(define, [&](const Estimate& t) {
      return std::ranges::count(split(defines_key.of(t), " "), define) == 0;
    });
  }
  if (losses.empty()) return "";
  return "The fastest variant " +
         joined(losses, [](const auto& loss) { return loss.second; }, "; the fastest ") + ".";
}

/// Asks for the user's image if another variant would win on noise.
std::string doubt_from_data(Ranked admitted) {
  const auto pass_on_noise = [](const Trial& v) {
    return reading::noise_pass_us.of(v.runs.any().measurement());
  };
  const auto on_noise = [&](const Trial& v) {
    return pass_on_noise(v) + v.microseconds() - number_in(v.pass_us.value);
  };
  const Trial& winner = admitted.front();
  if (pass_on_noise(winner) == 0) return "";
  const Trial& other = *std::ranges::min_element(admitted, {}, on_noise);
  if (on_noise(winner) <= most_loss_to_data * on_noise(other)) return "";
  return "That holds for a smooth image, and the values decide where this kernel reads: on "
         "noise, " +
         full_variant_name(other.time) + " is " + lead_text(on_noise(winner) / on_noise(other)) +
         " the winner. Give your own image with --data FILE.npy.";
}

}  // namespace

std::string what_was_tried(Ranked variants) {
  const auto count = [&](auto aspect) {
    std::set<decltype(aspect(Variant{}))> values;
    for (const Trial& v : variants) values.insert(aspect(v.experiment));
    return values.size();
  };
  const bool macros = count([](const Variant& w) { return w.defines; }) > 1;
  const std::string first =
      count_of(
          count([](const Variant& w) { return std::tuple{w.path, w.filter, w.format, w.defines}; }),
          "combination") +
      (macros ? " of path, filter, format and macros" : " of path, filter and format");
  std::vector<std::string> later;
  if (count([](const Variant& w) { return w.call; }) > 1) later.emplace_back("lod0");
  if (const auto blocks = count([](const Variant& w) { return w.block; }); blocks > 1)
    later.push_back(count_of(blocks - 1, "other block"));
  if (count([](const Variant& w) { return w.padding; }) > 1) later.emplace_back("padded rows");
  if (const auto orders = count([](const Variant& w) { return w.order; }); orders > 1)
    later.push_back(count_of(orders - 1, "other order of threads", "other orders of threads"));
  if (later.empty()) return "The search timed " + first + ".";
  return "The search timed " + std::to_string(variants.size()) + " variants: " + first +
         ", and then the promising ones with " + joined_with_and(later) + ".";
}

std::string lead_text(double factor) {
  if (factor >= 1.5) return in_tenths(factor) + " times as fast as";
  return std::to_string(std::lround(100 * (factor - 1))) + "% faster than";
}

std::string verdict_on(Ranked ranked) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(ranked, &Trial::admitted));
  const Ranked admitted = ranked.first(count);
  const Ranked barred = ranked.subspan(count);
  std::string trade = why_incomparable(ranked);
  trade = trade.empty() ? gain_of_errors(ranked.front(), barred) : "However, " + trade + ".";
  return joined(
      std::array{margins_of(admitted), doubt_from_data(admitted), price_of_winner(admitted), trade,
                 other_jobs(barred), worth_of_choices(admitted)},
      {}, " ");
}

}  // namespace texprobe::advise
