#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "terminal.hpp"
#include "text.hpp"

namespace texprobe::report {
namespace {

/// The first estimate called `name` that has all of `given`. They come smallest carve-out first.
std::string cell(const Findings& findings, std::string_view name, const Labels& given) {
  for (const Estimate& estimate : findings.estimates) {
    if (matches(estimate, name, given)) return brief(estimate);
  }
  return "";
}

/// A table under `title`, without the rows that have nothing beyond their first `headings` cells.
std::string section(const std::string& title, Table table, std::ptrdiff_t headings) {
  std::erase_if(table, [&](const auto& row) {
    return std::all_of(row.begin() + headings, row.end(), std::mem_fn(&std::string::empty));
  });
  return table.size() < 2 ? "" : "\n" + title + "\n" + render(table);
}

Labels on(Path path) { return {{"path", name_of(path)}, {"texel_bytes", 4.0}}; }

std::string paths_section(const Findings& findings) {
  Table table{{"path", "L1 capacity", "half miss", "sector", "line", "L1", "L2", "DRAM"}};
  for (const Path path : all_of<Path>()) {
    std::vector<std::string>& row = table.emplace_back(1, name_of(path));
    for (const char* name : {"l1.capacity", "l1.half_miss", "l1.sector", "l1.line", "l1.latency",
                             "l2.latency", "dram.latency"}) {
      row.push_back(cell(findings, name, on(path)));
    }
  }
  return section(
      "Sizes, shapes in texels and latencies in cycles (4-byte texels, smallest carve-out)", table,
      1);
}

std::string windows_section(const Findings& findings) {
  std::set<double> occupancies;
  for (const Estimate& estimate : findings.estimates) {
    if (estimate.name == "locality.window")
      occupancies.insert(std::get<double>(label(estimate.given, "warps")));
  }
  // The two highest occupancies are the ones at which kernels run.
  while (occupancies.size() > 2) occupancies.erase(occupancies.begin());
  Table table{{"path", "axis"}};
  for (const Level level : all_of<Level>()) {
    for (const double warps : occupancies)
      table.front().push_back(fmt::format("{}, {} warps", name_of(level), warps));
  }
  for (const Path path : all_of<Path>()) {
    for (const Axis axis : all_of<Axis>()) {
      table.push_back({name_of(path), name_of(axis)});
      for (const Level level : all_of<Level>()) {
        for (const double warps : occupancies) {
          Labels given = on(path);
          given.insert(given.end(),
                       {{"axis", name_of(axis)}, {"level", name_of(level)}, {"warps", warps}});
          table.back().push_back(cell(findings, "locality.window", given));
        }
      }
    }
  }
  return section("Locality window: the widest spread of a warp, in texels, that stays cheap", table,
                 2);
}

std::string bandwidth_section(const Findings& findings) {
  Table table{{"path"}};
  for (const Level level : all_of<Level>()) {
    for (const int bytes : {4, 16})
      table.front().push_back(fmt::format("{}, {} B", name_of(level), bytes));
  }
  for (const Path path : all_of<Path>()) {
    table.push_back({name_of(path)});
    for (const Level level : all_of<Level>()) {
      for (const double bytes : {4.0, 16.0}) {
        table.back().push_back(cell(findings, "bandwidth.read",
                                    {{"path", name_of(path)},
                                     {"texel_bytes", bytes},
                                     {"level", name_of(level)},
                                     {"lanes", 32.0},
                                     {"stride", 1.0},
                                     {"offset", 0.0}}));
      }
    }
  }
  return section("Read bandwidth of the whole GPU, in GB/s", table, 1);
}

std::string rest_section(const Findings& findings) {
  std::vector<Estimate> rest = findings.estimates;
  std::erase_if(rest, [](const Estimate& e) {
    return e.name != "l2.capacity" && e.name != "l2.far_latency" && e.name != "l1.ways" &&
           e.name != "l1.policy";
  });
  return rest.empty() ? "" : "\n" + estimates_text(rest);
}

}  // namespace

std::string summary_text(const Findings& findings) {
  std::map<Status, std::size_t> counts;
  for (const Estimate& estimate : findings.estimates) ++counts[estimate.status];
  std::string tally;
  for (const auto& [status, count] : counts)
    tally += fmt::format("{}{} {}", tally.empty() ? "" : ", ", count, name_of(status));
  return paths_section(findings) + windows_section(findings) + bandwidth_section(findings) +
         rest_section(findings) +
         fmt::format("\n{} estimates: {}. `analyze --all` lists them with intervals and reasons.\n",
                     findings.estimates.size(), tally);
}

}  // namespace texprobe::report
