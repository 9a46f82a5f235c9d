#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/compare/curve_formats.hpp"
#include "host/formats/curve_columns.hpp"
#include "host/formats/curve_repeats.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::formats {
namespace {

constexpr double most_footprint_bytes = 0x1p44;
constexpr double most_cycles = 1e9;

/// A file that was cut short may end in a number without its last digit, which is a tenth of what
/// it was. Real latencies do not fall by this factor from one size to the next.
constexpr double cut_factor = 5;

/// An MT4G row holds a footprint and then many fetches: 255 in its releases so far.
constexpr std::size_t least_mt4g_cells = 17;

/// gpu-benches writes iterations, MHz, KiB, milliseconds, mean cycles, and then maybe quantiles.
constexpr CurveColumns gpu_benches_columns{.footprint = 2, .cycles = 4, .unit_bytes = kib};

/// A column with this many different numbers is a counter, and does not tell curves apart.
constexpr std::size_t most_series = 16;

/// Gathers the points of a table, row by row.
struct CurveTable {
  const CurveOptions& options;
  TableReader table;
  Row first{};
  Row header{};
  CurveColumns columns{};
  CurveFormat format = CurveFormat::plain;
  bool names_cycles = true;
  std::string cycles_unit{};
  /// The numbers of each unit of size are judged apart, since 1.125 MB may follow 768 KB.
  std::map<std::string, TableNumbers> numbers{};
  CurvePoints points{};
  std::uint64_t previous_bytes = 0;
  /// If the sizes start again: the points above, and the line on which they do.
  CurvePoints first_sweep{};
  std::size_t restart_line = 0;
  /// The rows that have no latency: how many, and the line of the first.
  std::size_t gaps = 0;
  std::size_t first_gap = 0;
  /// The first few values of each column.
  std::vector<std::set<std::string>> values{};

  [[nodiscard]] bool lacks_latency(const Row& row) const {
    return columns.cycles >= row.cells.size() || is_missing(row.cells[columns.cycles]);
  }

  void find_columns() {
    const std::vector<Row> titles = read_head(table, first, header, options.column);
    const auto title = [&](auto holds) {
      return std::ranges::find_if(titles, [&](const Row& row) { return holds(row.cells.front()); });
    };
    const auto saying = [&](std::string_view words) {
      return title([&](const std::string& line) { return mentions(line, words); });
    };
    const auto starts = [&](const char* start) {
      return title([&](const std::string& line) { return line.starts_with(start); }) !=
             titles.end();
    };
    const std::size_t width = first.cells.size();
    if (starts("clock:") && width > gpu_benches_columns.cycles &&
        std::ranges::all_of(first.cells, is_numeric)) {
      format = CurveFormat::gpu_benches;
      columns = gpu_benches_columns;
    } else if (width >= least_mt4g_cells && header.cells.size() < width) {
      format = CurveFormat::mt4g;
      columns = {.unit_bytes = 1, .many = true};
    }
    if (format != CurveFormat::plain) {
      header = {};
      if (options == CurveOptions{}) return;
      throw InputError(fmt::format(
          "the columns and units of this {} are known; drop --clock, --size-unit and --column",
          traits_of(format).name));
    }
    // lmbench heads a sweep with its stride, and names no units.
    if (starts("stride=") && width == 2 && !names_both_columns(header))
      header = {header.line, {"column 1", "time"}};
    if (width == 1 && header.cells.size() < 2)
      refuse(first, "one column is the times of one walk at most, and not a sweep of sizes");
    if (header.cells.size() < 2 ||
        (width == 2 && !names_both_columns(header) && header.cells.size() > 2)) {
      const bool lost_unit = header.line != 0 && mentions(header.cells.front(), "kb kib mb mib") &&
                             mentions(header.cells.front(), "cycles latency time ns");
      if (width > 2 || !options.column.empty() || (lost_unit && options.size_unit_bytes == 0))
        refuse(
            first,
            fmt::format("a table of {} columns needs a header, with a separator or two "
                        "blanks between its headings; if they are numbers, name one with --column",
                        width));
      header = {first.line, {"size", "latency"}};
    }
    choose_columns(columns, header, first, options);
    // Only a row that has a latency can show its unit.
    Row sample = first;
    for (TableReader rest = table; lacks_latency(sample);)
      if (!next_row(rest, sample)) refuse(first, "the column of latencies holds no numbers");
    choose_columns(columns, header, sample, options);
    std::string cell = sample.cells[columns.cycles];
    cycles_unit = take_unit(cell);
    names_cycles = mentions(header.cells[columns.cycles] + " " + cycles_unit, cycle_words);
    if (saying(nanosecond_words) != titles.end() && saying(cycle_words) == titles.end() &&
        !names_cycles && options.clock_mhz == 0)
      refuse(*saying(nanosecond_words),
             "the latencies seem to be in nanoseconds; give the clock's rate with --clock MHZ, or "
             "call their column cycles");
    values.resize(header.cells.size());
  }

  double positive_number(const Row& row, std::size_t column, const std::string& unit, double most) {
    const double number =
        numbers.try_emplace(unit, table.separator()).first->second.read(row, column);
    if (!(number > 0) || number > most)
      refuse(row, fmt::format("{} in column {} is not a number above 0 and up to {:.0f}",
                              quote(row.cells[column]), column + 1, most));
    return number;
  }

  void add(Row& row) {
    // Where commas separate the cells, 1,024 looks like two of them.
    const auto is_cut = [&](std::size_t column, std::size_t most_digits) {
      return row.cells[column].size() <= most_digits && row.cells[column + 1].size() == 3 &&
             detail::read_number<unsigned>(row.cells[column + 1]);
    };
    if (!values.empty() && row.cells.size() > values.size() &&
        (is_cut(columns.footprint, 3) || is_cut(columns.cycles, 1)))
      refuse(row, fmt::format("it has {} cells where {} are due; name every column, and drop any "
                              "thousands separator",
                              row.cells.size(), values.size()));
    if (!is_numeric(row.cells.front()) && numbers_in(row) == 0)
      refuse(row, quote(joined(row.cells, {}, " ")) +
                      " stands between the rows; if another table starts here, keep one");
    const std::string unit =
        columns.footprint < row.cells.size() ? take_unit(row.cells[columns.footprint]) : "";
    if (!bytes_in_unit(unit)) refuse(row, quote(unit) + " is no unit of size");
    const auto bytes = static_cast<double>(
        unit.empty() ? std::max<std::uint64_t>(1, columns.unit_bytes) : *bytes_in_unit(unit));
    const double amount =
        positive_number(row, columns.footprint, unit, most_footprint_bytes / bytes);
    const bool lacking = lacks_latency(row);
    if (lacking && format == CurveFormat::plain) {
      if (gaps++ == 0) first_gap = row.line;
      return;
    }
    if (!lacking && take_unit(row.cells[columns.cycles]) != cycles_unit)
      refuse(row, "its latency has another unit than the first row's");
    const std::string& cell = row.cells[columns.footprint];
    if (bytes == 1 &&
        (amount != std::floor(amount) ||
         (amount < 1000 && cell.size() > 4 && cell.find_first_of(".,") == cell.size() - 4)))
      refuse(row, quote(cell) +
                      " is not a whole number of bytes; drop any thousands separator, or name the "
                      "unit in the header or with --size-unit");
    const auto footprint_bytes = static_cast<std::uint64_t>(std::ceil(amount * bytes));
    if (std::exchange(previous_bytes, footprint_bytes) != footprint_bytes && restart_line == 0 &&
        points.contains(footprint_bytes)) {
      first_sweep = points;
      restart_line = row.line;
    }
    std::vector<double>& cycles = points[footprint_bytes];
    if (points.size() > most_curve_footprints)
      refuse(row,
             fmt::format("a curve may have {} footprints; thin it out", most_curve_footprints));
    for (std::size_t i = columns.cycles;
         i == columns.cycles || (columns.many && i < row.cells.size()); ++i)
      cycles.push_back(positive_number(row, i, "", most_cycles));
    for (std::size_t i = 0; i < std::min(values.size(), row.cells.size()); ++i)
      if (values[i].size() < most_series) values[i].insert(row.cells[i]);
  }

  /// Throws InputError if sizes repeat with other latencies, and some column tells the repeats
  /// apart.
  void check_one_series() const {
    std::size_t repeats = 0;
    std::size_t apart = 0;
    for (const auto& [footprint, cycles] : points) {
      repeats = std::max(repeats, cycles.size());
      apart += std::ranges::max(cycles) > same_curve * std::ranges::min(cycles) ? 1 : 0;
    }
    for (std::size_t i = 0; apart > 0 && i < values.size(); ++i) {
      const std::size_t count = values[i].size();
      if (i == columns.footprint || i == columns.cycles || count < 2 || count > repeats ||
          mentions(header.cells[i], counter_words) || mentions(header.cells[i], "hit miss level") ||
          (count == most_series && is_numeric(*values[i].begin())))
        continue;
      refuse(header, fmt::format("the column {} holds {} curves, {}; keep the rows of one",
                                 quote(header.cells[i]), count, joined(values[i], quote)));
    }
  }

  void read(std::string_view text) {
    find_columns();
    Row row = first;
    add(row);
    std::size_t rows = 1;
    for (; next_row(table, row); ++rows) {
      for (const Row& comment : table.comments())
        if (const Row later = commented_header(comment, values.size(), "");
            later.line != 0 && later.cells != header.cells)
          refuse(later,
                 "this header has other columns or units than the rows above; split the file");
      add(row);
    }
    for (const auto& [unit, seen] : numbers) seen.check_marks();
    check_one_series();
    const auto& [largest, cycles] = *points.rbegin();
    if (columns.many && points.size() < rows && cut_factor * cycles.back() < cycles.front() &&
        cycles.front() > kib)
      throw InputError(
          "it is not a size sweep: each row starts with a stride and then a size, as in MT4G's "
          "files on the line size");
    if (columns.many && (points.size() == 1 || largest < kib))
      throw InputError("it holds the fetches of one walk, and is not a sweep of sizes");
    if (are_two_curves(first_sweep, points))
      refuse_line(restart_line,
                  "the sizes start again with other latencies, so these are two curves; keep one");
    const bool plunges =
        points.size() > 1 && cycles.size() == 1 && row.cells.size() == columns.cycles + 1 &&
        number_in(row.cells.back()) == cycles.front() &&
        cut_factor * cycles.front() < std::ranges::min(std::next(points.rbegin())->second);
    if (!text.ends_with('\n') &&
        (plunges || (values.empty() && row.cells.size() < first.cells.size())))
      refuse(row, "it is cut short; delete this line");
  }

  /// The end of every refusal: what a curve needs, and which columns would have been read.
  [[nodiscard]] std::string reading() const {
    const auto column = [&](std::size_t i) {
      return fmt::format(
          "column {} ({}{})", i + 1,
          i < header.cells.size() && header.line != first.line ? quote(header.cells[i]) + ", " : "",
          "first " + quote(first.cells[i]));
    };
    return "A curve needs two columns, as in footprint_bytes,cycles: a size, and the latency of "
           "one fetch" +
           (std::max(columns.footprint, columns.cycles) < first.cells.size() &&
                    numbers_in(first) > 0
                ? ". Here they would be " + column(columns.footprint) + " and " +
                      column(columns.cycles)
                : "");
  }
};

}  // namespace

Recording recording_from_curve(std::string_view text, const CurveOptions& options) {
  check_lines(text);
  const std::string markdown = without_bars(text);
  if (!markdown.empty()) text = markdown;
  const std::string remark = take_remarks(text);
  CurveTable curve{options, TableReader{text}};
  try {
    curve.read(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}. {}", error.what(), curve.reading()));
  }

  Recording recording;
  recording.source.kind = SourceKind::imported;
  recording.source.curve_format = curve.format;
  recording.source.device = traits_of(curve.format).name;
  const bool in_time = options.clock_mhz != 0;
  if (in_time)
    recording.source.device += fmt::format(", in nanoseconds at {} MHz", options.clock_mhz);
  recording.note = joined(
      std::array<std::string, 4>{
          curve.columns.unit_bytes == 0 && curve.numbers.size() == 1
              ? "The sizes were taken as bytes; if they are not, give --size-unit."
              : "",
          curve.names_cycles || in_time
              ? ""
              : "The latencies were taken as cycles; if they are nanoseconds, give --clock.",
          curve.gaps == 0
              ? ""
              : fmt::format("Rows without a latency were passed over: {}, the first on line {}.",
                            curve.gaps, curve.first_gap),
          remark.empty()
              ? ""
              : "The table ends before the remark " + quote(remark) + ", which was not read."},
      {}, " ");
  for (auto& [footprint_bytes, cycles] : curve.points) {
    for (double& latency : cycles) latency *= in_time ? options.clock_mhz / 1000 : 1;
    recording.curve.push_back({footprint_bytes, std::move(cycles)});
  }
  return recording;
}

}  // namespace texprobe::formats
