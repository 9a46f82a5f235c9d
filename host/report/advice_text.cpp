#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "advice_reasons.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace texprobe::report {
namespace {

std::string detail_of(const Estimate& estimate, std::string_view name) {
  return value_text(label(estimate.details, name), "");
}

std::string window_of(const Estimate& variant, const std::string& level) {
  const std::string placing = detail_of(variant, level);
  return detail_of(variant, level + "_window") + (placing.empty() ? "" : " " + placing);
}

std::string ranking(std::span<const Estimate> advice) {
  Table speeds{{"rank", "variant", "Gsamples/s", "95% interval", "us a pass", "largest error"}};
  Table localities{{"path", "sectors", "span", "L1 window", "L2 window"}};
  std::vector<std::string> paths;
  for (const Estimate& e : advice) {
    if (e.name != "advise.throughput") continue;
    const auto peers = std::ranges::count_if(advice, [&](const Estimate& other) {
      return other.name == e.name && label(other.details, "rank") == label(e.details, "rank");
    });
    const bool ok = e.status == Status::ok;
    speeds.push_back({detail_of(e, "rank") + (ok && peers > 1 ? " tie" : ""),
                      analysis::variant_name(e), brief(e), interval_text(e),
                      detail_of(e, "pass_us"), detail_of(e, "error")});
    const std::string path = value_text(label(e.given, "path"), "");
    if (enlist(paths, path) + 1 < localities.size()) continue;
    localities.push_back({path, detail_of(e, "sectors"), detail_of(e, "span"), window_of(e, "l1"),
                          window_of(e, "l2")});
  }
  return render(speeds) +
         "\nWhat one sample of a whole warp touches, beside the locality windows (texels)\n" +
         render(localities);
}

std::string copies(std::span<const Estimate> advice) {
  Table table{{"variant", "copy, us", "repaid after, passes", "95% interval", "against"}};
  std::string copy;
  for (const Estimate& e : advice) {
    if (e.name == "advise.copy") copy = brief(e);
    if (e.name != "advise.repay") continue;
    const bool tie = e.reason.starts_with("it ties");
    table.push_back({analysis::variant_name(e), copy, tie ? "a tie" : brief(e), interval_text(e),
                     detail_of(e, "against")});
  }
  return table.size() < 2 ? ""
                          : "\nAn array must first be filled from device memory\n" + render(table);
}

std::string verdict(const Estimate& best) {
  if (best.status != Status::ok)
    return "Fastest: " + brief(best) + " (" + printable(best.reason) + ")\n";
  const bool tie = label(best.details, "tied") != Value{1.0};
  const std::string why = detail_of(best, "why");
  return "Fastest: " + brief(best) + (tie ? ", in a tie\n" : "\n") +
         (why.empty() ? "" : wrapped(why));
}

}  // namespace

std::string advice_text(const Findings& findings) {
  const auto end = findings.estimates.end();
  const auto next_from = [&](auto start) {
    return std::ranges::find(start, end, "advise.best", &Estimate::name);
  };
  std::string text;
  // Each pattern's estimates follow its verdict.
  for (auto best = next_from(findings.estimates.begin()); best != end; best = next_from(best + 1)) {
    const std::span advice{best, next_from(best + 1)};
    text += fmt::format("\n{} over {} floats\n", value_text(label(best->given, "pattern"), ""),
                        value_text(label(best->given, "size"), "")) +
            ranking(advice) + copies(advice) + "\n" + verdict(*best);
  }
  return text;
}

}  // namespace texprobe::report
