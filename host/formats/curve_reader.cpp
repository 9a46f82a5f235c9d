#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <map>
#include <regex>
#include <span>

#include "formats.hpp"
#include "texprobe/error.hpp"
#include "texprobe/units.hpp"
#include "text_table.hpp"

namespace texprobe::formats {
namespace {

/// An MT4G row holds a footprint and then many fetches: 255 in its releases so far.
constexpr std::size_t least_mt4g_cells = 17;

/// gpu-benches writes iterations, MHz, KiB, milliseconds, mean cycles, and then maybe quantiles.
constexpr std::size_t gpu_benches_footprint = 2;
constexpr std::size_t gpu_benches_cycles = 4;

constexpr double most_footprint_bytes = 0x1p44;
constexpr double most_cycles = 1e9;

/// No header is this long, and no message need repeat more of a cell.
constexpr std::size_t most_cell_letters = 80;

struct Columns {
  std::string format;
  std::size_t footprint = 0;
  std::uint64_t unit_bytes = 1;
  std::size_t cycles = 1;
  /// Whether every cell from `cycles` on is a fetch.
  bool many = false;
};

[[noreturn]] void refuse(const Row& row, const std::string& cause) {
  throw InputError("line " + std::to_string(row.line) + ": " + cause);
}

std::string quote(const std::string& cell) { return "'" + cell.substr(0, most_cell_letters) + "'"; }

/// The words of a header cell, in lower case: "Size (KB)" has "size" and "kb".
std::vector<std::string> words_of(const std::string& cell) {
  static const std::regex word{"[A-Z]?[a-z]+(B(?![a-z]))?|[A-Z]+(?![a-z])"};
  const std::string start = cell.substr(0, most_cell_letters);
  std::vector<std::string> words;
  for (std::sregex_iterator match{start.begin(), start.end(), word};
       match != std::sregex_iterator{}; ++match) {
    words.push_back(boost::algorithm::to_lower_copy(match->str()));
  }
  return words;
}

bool mentions(const std::string& cell, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words_of(cell), [&](const std::string& word) {
    return std::ranges::count(wanted, word) > 0;
  });
}

/// The one column that mentions any of the first list of `choices` that some column mentions.
std::optional<std::size_t> find_column(
    const Row& header, std::initializer_list<std::initializer_list<std::string_view>> choices) {
  for (const auto& wanted : choices) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      if (!mentions(header.cells[i], wanted)) continue;
      if (found)
        refuse(header, "both " + quote(header.cells[*found]) + " and " + quote(header.cells[i]) +
                           " could be meant; keep one");
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

Columns columns_from(const Row& header) {
  const auto footprint =
      find_column(header, {{"footprint"}, {"size"}, {"bytes", "kb", "kib", "mb", "mib"}});
  const auto cycles = find_column(header, {{"cycles", "cycle", "clocks"}, {"latency"}});
  if (!footprint || !cycles || footprint == cycles) {
    refuse(header,
           "expected a header with a footprint column and a cycles column, such as "
           "footprint_bytes,cycles");
  }
  if (mentions(header.cells[*cycles], {"ns", "us", "ms", "s", "nanoseconds", "seconds"})) {
    refuse(header, quote(header.cells[*cycles]) + " is a time; convert it to cycles");
  }
  if (mentions(header.cells[*footprint],
               {"elements", "texels", "words", "lines", "ints", "floats"})) {
    refuse(header, quote(header.cells[*footprint]) + " is not in bytes; convert it");
  }
  Columns columns{.format = "plain curve", .footprint = *footprint, .cycles = *cycles};
  for (const std::string& word : words_of(header.cells[*footprint])) {
    columns.unit_bytes = std::max(columns.unit_bytes, bytes_in_unit(word).value_or(1));
  }
  return columns;
}

Columns recognise(std::span<const Row> titles, const Row& first) {
  const std::size_t width = first.cells.size();
  const bool clock_line = std::ranges::any_of(
      titles, [](const Row& row) { return row.cells.front().starts_with("clock:"); });
  if (clock_line && width > gpu_benches_cycles) {
    return {"gpu-benches latency table", gpu_benches_footprint, kib, gpu_benches_cycles, false};
  }
  if (width >= least_mt4g_cells && (titles.empty() || titles.back().cells.size() < width))
    return {"MT4G size sweep", 0, 1, 1, true};
  if (!titles.empty()) return columns_from(titles.back());
  if (width == 2) return {"plain curve", 0, 1, 1, false};
  refuse(first, "a table of " + std::to_string(width) +
                    " columns needs a header, such as footprint_bytes,cycles");
}

double positive_number(const Row& row, std::size_t column, char separator, double most) {
  if (column >= row.cells.size())
    refuse(row, "column " + std::to_string(column + 1) + " is missing");
  const std::optional<double> number = number_in(row.cells[column], separator);
  if (!number || !(*number > 0) || *number > most) {
    refuse(row, quote(row.cells[column]) + " in column " + std::to_string(column + 1) +
                    " is not a usable number above 0");
  }
  return *number;
}

std::uint64_t footprint_in(const Row& row, const Columns& columns, char separator) {
  const auto unit = static_cast<double>(columns.unit_bytes);
  const double amount =
      positive_number(row, columns.footprint, separator, most_footprint_bytes / unit);
  static const std::regex grouped{R"(\d{1,3}[.,]\d{3})"};
  const std::string& cell = row.cells[columns.footprint];
  if (columns.unit_bytes == 1 &&
      (amount != std::floor(amount) || (cell.size() < 8 && std::regex_match(cell, grouped)))) {
    refuse(row, quote(cell) +
                    " is not a whole number of bytes; drop any thousands separator, or name the "
                    "unit in the header");
  }
  return static_cast<std::uint64_t>(std::ceil(amount * unit));
}

}  // namespace

Recording recording_from_curve(std::string_view text) {
  const TextTable table = split_table(text);
  const auto first = std::ranges::find_if(table.rows, [&](const Row& row) {
    const auto is_number = [&](const std::string& cell) {
      return number_in(cell, table.separator).has_value();
    };
    const auto numbers = std::ranges::count_if(row.cells, is_number);
    // A first row with a fault in it is still data, to be refused by name.
    const bool starts_as_data =
        row.cells.size() > 1 && is_number(row.cells.front()) && table.separator != ' ';
    return (numbers >= 2 || starts_as_data) && !row.cells.front().starts_with("clock:");
  });
  if (first == table.rows.end())
    throw InputError(
        "it is neither a recording nor a table with a footprint and cycles in each row");
  const Columns columns = recognise({table.rows.begin(), first}, *first);

  std::map<std::uint64_t, std::vector<double>> by_footprint;
  for (const Row& row : std::span{first, table.rows.end()}) {
    std::vector<double>& cycles = by_footprint[footprint_in(row, columns, table.separator)];
    const std::size_t end =
        columns.many ? std::max(row.cells.size(), columns.cycles + 1) : columns.cycles + 1;
    for (std::size_t column = columns.cycles; column < end; ++column) {
      cycles.push_back(positive_number(row, column, table.separator, most_cycles));
    }
  }
  Recording recording;
  recording.source.kind = SourceKind::imported;
  recording.source.device = columns.format;
  for (auto& [footprint_bytes, cycles] : by_footprint)
    recording.curve.push_back({footprint_bytes, std::move(cycles)});
  return recording;
}

}  // namespace texprobe::formats
