#include "options.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "sweep_syntax.hpp"
#include "texprobe/detail/check.hpp"
#include "texprobe/detail/number.hpp"
#include "texprobe/units.hpp"

namespace texprobe::cli {
namespace {

struct AxisOption {
  std::string_view name;
  const char* value_name;
  const char* help;
};

constexpr std::array axis_options{
    AxisOption{"path", "LIST",
               "global, ldg, tex1d, pitch2d, array2d, array3d, layered, surface, or all; for "
               "broadcast also constant and shared"},
    AxisOption{"texel-bytes", "SWEEP", "1, 2, 4, 8 or 16"},
    AxisOption{"footprint", "SWEEP", "bytes walked, such as 16KiB:512KiB:4KiB"},
    AxisOption{"stride", "SWEEP",
               "texels between fetches along x; bytes if a unit is given, as in 128B"},
    AxisOption{"walk", "LIST", "sequential or random"},
    AxisOption{"spread", "SWEEP", "texels across which a warp's 32 lanes lie, such as 1:1024:x2"},
    AxisOption{"axis", "LIST", "x, y or z: the direction of the spread"},
    AxisOption{"warps", "SWEEP", "warps on the SM, such as 1,8,max"},
    AxisOption{"level", "LIST", "l1, l2 or dram: where the data lie"},
    AxisOption{"carveout", "SWEEP",
               "bytes of shared memory, rounded up to a size that the GPU grants (default: the "
               "smallest)"},
    AxisOption{"transfer", "LIST", "read, write, copy, or mixed: tex1d and global reads at once"},
    AxisOption{"lanes", "SWEEP", "the lanes of each warp that work, from 1 to 32"},
    AxisOption{"offset", "SWEEP", "texels by which each warp's first lane is misaligned"},
    AxisOption{"filter", "LIST", "point or linear"},
    AxisOption{"order", "LIST", "row, column, tile, morton, or run: 100 texels for each thread"},
    AxisOption{
        "binding", "LIST",
        "where a handle is: parameter, constant, pointer, or lane for a different one in each"},
    AxisOption{"objects", "SWEEP", "texture objects in rotation, from 1 to 16384"}};

/// A run of this many experiments takes minutes and makes a recording of tens of megabytes.
constexpr double most_combinations = 20000;

template <class Enum>
std::vector<Enum> parse_names(const std::string& text) {
  if (text == "all") return all_of<Enum>();
  std::vector<Enum> values;
  for (const std::string& name : split_list(text)) {
    const Enum value = from_name<Enum>(name);
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

std::vector<std::uint32_t> narrowed(const std::vector<std::uint64_t>& values) {
  std::vector<std::uint32_t> narrow;
  for (const std::uint64_t value : values) {
    if (value > UINT32_MAX) throw InputError(format_bytes(value) + " is too large");
    narrow.push_back(static_cast<std::uint32_t>(value));
  }
  return narrow;
}

std::vector<std::uint32_t> parse_counts_to(const std::string& text, std::uint32_t most) {
  return narrowed(
      parse_sweep(text, [&](std::string_view one) { return parse_positive(one, most); }));
}

std::vector<std::uint32_t> parse_counts(const std::string& text) {
  return parse_counts_to(text, UINT32_MAX - 1);
}

std::vector<std::uint32_t> parse_warps(const std::string& text) {
  std::vector<std::uint32_t> warps;
  for (const std::string& item : split_list(text)) {
    const auto more = item == "max" ? std::vector{studies::most_warps} : parse_counts(item);
    warps.insert(warps.end(), more.begin(), more.end());
  }
  return warps;
}

std::vector<studies::Stride> parse_strides(const std::string& text) {
  std::vector<studies::Stride> strides;
  for (const std::string& item : split_list(text)) {
    const bool in_bytes = item.find_first_of("bBkKmMgG") != std::string::npos;
    const auto parse = [&](std::string_view one) {
      return in_bytes ? parse_bytes(one) : parse_positive(one);
    };
    for (const std::uint64_t amount : parse_sweep(item, parse))
      strides.push_back({amount, in_bytes});
  }
  return strides;
}

double parse_tolerance(const std::string& text) {
  const double tolerance = detail::read_number<double>(text).value_or(0);
  if (!(tolerance > 1) || tolerance > 1000) {
    throw InputError("'" + text + "' is not a factor above 1 and up to 1000");
  }
  return tolerance;
}

}  // namespace

std::uint32_t parse_positive(std::string_view text, std::uint32_t most) {
  const auto count = detail::read_number<std::uint32_t>(text);
  if (!count || *count == 0 || *count > most)
    throw InputError(fmt::format("'{}' is not a whole number from 1 to {}", text, most));
  return *count;
}

void add_axis(CommandLine& line, std::string_view name) {
  const AxisOption& option = *std::ranges::find(axis_options, name, &AxisOption::name);
  line.add(std::string{name}, option.value_name, option.help);
}

studies::Axes read_axes(const CommandLine& line) {
  const auto parse_sizes = [](const std::string& text) { return parse_sweep(text, parse_bytes); };
  studies::Axes axes;
  line.read_into(axes.paths, "path", parse_names<Path>);
  line.read_into(axes.texel_bytes, "texel-bytes", parse_counts);
  line.read_into(axes.footprints, "footprint", parse_sizes);
  line.read_into(axes.strides, "stride", parse_strides);
  line.read_into(axes.walks, "walk", parse_names<Walk>);
  line.read_into(axes.spreads, "spread", parse_counts);
  line.read_into(axes.axes, "axis", parse_names<Axis>);
  line.read_into(axes.warps, "warps", parse_warps);
  line.read_into(axes.levels, "level", parse_names<Level>);
  line.read_into(axes.carveouts, "carveout",
                 [&](const std::string& text) { return narrowed(parse_sizes(text)); });
  line.read_into(axes.transfers, "transfer", parse_names<studies::Transfer>);
  line.read_into(axes.lanes, "lanes",
                 [](const std::string& text) { return parse_counts_to(text, warp_lanes); });
  line.read_into(axes.offsets, "offset", [](const std::string& text) {
    return narrowed(parse_sweep(text, [](std::string_view one) { return parse_count(one); }));
  });
  line.read_into(axes.filters, "filter", parse_names<Filter>);
  line.read_into(axes.orders, "order", parse_names<Order>);
  line.read_into(axes.bindings, "binding", parse_names<Binding>);
  line.read_into(axes.objects, "objects", [](const std::string& text) {
    return parse_counts_to(text, detail::max_objects);
  });
  axes.broken_timer = line.has("broken-timer");
  axes.tolerance = read_analysis_options(line).tolerance;

  std::ranges::for_each(axes.texel_bytes, detail::check_texel_bytes);
  double combinations = 1;
  for (const std::size_t size :
       {axes.paths.size(), axes.texel_bytes.size(), axes.footprints.size(), axes.strides.size(),
        axes.walks.size(), axes.spreads.size(), axes.axes.size(), axes.warps.size(),
        axes.levels.size(), axes.carveouts.size(), axes.transfers.size(), axes.lanes.size(),
        axes.offsets.size(), axes.filters.size(), axes.orders.size(), axes.bindings.size(),
        axes.objects.size()}) {
    combinations *= static_cast<double>(std::max<std::size_t>(1, size));
  }
  if (combinations > most_combinations) {
    throw InputError(
        fmt::format("the axes make {} combinations, and the limit is {}; split the sweep",
                    combinations, most_combinations));
  }
  return axes;
}

void add_tolerance(CommandLine& line) {
  line.add("tolerance", "FACTOR",
           "the locality window ends at this multiple of a contiguous warp's cost (default 1.5)");
}

AnalysisOptions read_analysis_options(const CommandLine& line) {
  AnalysisOptions options;
  line.read_into(options.tolerance, "tolerance", parse_tolerance);
  return options;
}

void add_provenance(CommandLine& line) {
  line.add("seed", "N", "fixes the random chains (default 1)");
  line.add("note", "TEXT", "kept in the recording, and shown in its report");
}

Recording start_recording(const CommandLine& line, const Invocation& invocation,
                          std::string_view study) {
  Recording recording;
  recording.version = TEXPROBE_VERSION;
  recording.created = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  recording.command_line = invocation.line;
  recording.study = study;
  recording.note = line.text("note").value_or("");
  line.read_into(recording.seed, "seed",
                 [](const std::string& text) { return parse_count(text, UINT64_MAX); });
  return recording;
}

}  // namespace texprobe::cli
