#include "host/formats/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>

#include "host/formats/encoding.hpp"
#include "host/formats/files.hpp"
#include "host/formats/launch_reader.hpp"
#include "host/formats/limits.hpp"
#include "host/formats/npy.hpp"
#include "host/formats/text_table.hpp"
#include "probes/advise/patterns.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/parsing.hpp"

namespace texprobe::formats {
namespace {

/// About 400 MB as a trace.
constexpr std::size_t most_array_rows = std::size_t{1} << 24U;

/// No image is longer than this along any axis.
constexpr double most_coordinate = 0x1p28;

/// A warning with more would be too long to read.
constexpr std::size_t most_columns_named = 12;

constexpr auto no_coordinates = "it holds no coordinates";

/// Checks one coordinate, adds it to the last row, and grows the extent.
void add(Trace& trace, std::size_t axis, double value, const TraceBounds& bounds, const char* place,
         std::size_t number) {
  const std::optional<Coord>& size = bounds.size;
  const bool open = bounds.open && size && axis < axes_in(*size);
  const double least = open ? 1.0 - most_coordinate : 0;
  const double most = size && !open ? (*size)[axis] - 1 : most_coordinate - 1;
  if (!(value >= least) || value > most)
    throw InputError(
        fmt::format("{} {}: {} is {}, outside {} to {}{}", place, number,
                    name_of(static_cast<Axis>(axis)), value, least, most,
                    size && !open ? " (--size " + format_shape(*size) + ")" : "") +
        (bounds.open || std::isnan(value)
             ? ""
             : "; clamp it to the image, or in advise, --address and --size allow that"));
  trace.rows.back()[axis] = value;
  trace.axes = std::max(trace.axes, axis + 1);
  trace.fractional = trace.fractional || value != std::floor(value);
  if (open) return;
  trace.extent[axis] =
      std::max(trace.extent[axis], 1 + static_cast<std::uint32_t>(std::ceil(value)));
  if (1.0 * trace.extent[0] * trace.extent[1] * trace.extent[2] * sizeof(float) >
      max_workload_bytes)
    throw InputError(fmt::format("{} {}: the image would need {} texels, and it may have {}", place,
                                 number, format_shape(trace.extent),
                                 format_bytes(max_workload_bytes)));
}

Trace from_array(const NumberArray& array, const TraceBounds& bounds) {
  demand(array.shape.size() == 1 || array.shape.size() == 2,
         "its NumPy shape is not (N,) or (N, AXES); reshape it");
  const std::size_t columns = array.shape.size() == 1 ? 1 : array.shape.back();
  demand(columns <= 3,
         "its shape is " + array.shape_text() + "; a trace has a row of x, y and z for each read");
  Trace trace;
  const std::size_t rows = columns == 0 ? 0 : array.shape.front();
  trace.rows.reserve(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    trace.rows.emplace_back();
    for (std::size_t axis = 0; axis < columns; ++axis)
      add(trace, axis, number_at(array, (row * columns) + axis), bounds, "index", row);
  }
  return trace;
}

/// The column of `header` called x, y or z; failing that, the one whose name starts so.
std::optional<std::size_t> column_of(const Row& header, Axis axis) {
  for (const char* ends : {"", " ([_"}) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      const std::string& cell = header.cells[i];
      if (boost::algorithm::to_lower_copy(cell.substr(0, cell.find_first_of(ends))) !=
          name_of(axis))
        continue;
      if (found) refuse(header, "two columns could be " + name_of(axis) + "; keep one");
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

/// The column of each axis that `header` names.
std::vector<std::size_t> named_columns(const Row& header, const Row& first) {
  std::vector<std::size_t> columns;
  for (const Axis axis : all_of<Axis>()) {
    const std::optional<std::size_t> column = column_of(header, axis);
    if (!column) continue;
    if (columns.size() != index_of(axis))
      refuse(header, name_of(axis) + " needs the axes before it");
    columns.push_back(*column);
  }
  if (!columns.empty() && first.cells.size() > header.cells.size())
    refuse(first, fmt::format("it has {} cells and the header {}; name every column",
                              first.cells.size(), header.cells.size()));
  return columns;
}

/// The column of each axis: those that `header` names, or else all of up to three.
std::vector<std::size_t> axis_columns(const std::optional<Row>& header, const Row& first) {
  std::vector<std::size_t> columns;
  if (header) columns = named_columns(*header, first);
  if (!columns.empty()) return columns;
  const bool headed =
      header && header->cells.size() == first.cells.size() && first.cells.size() > 1;
  if (first.cells.size() > 3 || headed)
    refuse(headed ? *header : first, "which columns are the coordinates? Call them x, y and z");
  columns.resize(first.cells.size());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

/// Whether a column called `heading`, beside `axes` named ones, is likely to be the next axis.
/// Beside x alone that is any column but a counter; beside x and y, one that is named like a depth.
bool could_be_next_axis(const std::string& heading, std::size_t axes) {
  static const std::set<std::string> counters{
      "",       "unnamed", "id",   "index", "idx",  "i",    "n",     "no",   "number", "lane",
      "thread", "tid",     "warp", "block", "step", "read", "fetch", "time", "t",      "x"};
  static const std::set<std::string> depths{"layer", "slice", "depth", "plane", "page", "k", "w"};
  const std::string name = boost::algorithm::to_lower_copy(heading);
  const std::string word = name.substr(0, name.find_first_of(" ([_:."));
  if (axes == 1) return !counters.contains(word) && !name.ends_with("_id");
  return axes == 2 && depths.contains(word);
}

/// Names the columns of `header` that are not among `read`. Refuses one that may be a coordinate.
std::string unread_columns(const Row& header, const Row& first,
                           const std::vector<std::size_t>& read) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (std::ranges::count(read, i) > 0) continue;
    const std::string& heading = header.cells[i];
    if (i < first.cells.size() && is_numeric(first.cells[i]) &&
        could_be_next_axis(heading, read.size()))
      refuse(header, fmt::format("the column {} would be left out; call it {} if it is a "
                                 "coordinate, or else delete it",
                                 quote(heading), name_of(all_of<Axis>()[read.size()])));
    names.push_back(heading.empty() ? "number " + std::to_string(i + 1) : quote(heading));
  }
  if (names.size() > most_columns_named) {
    const std::size_t more = names.size() - most_columns_named;
    names.resize(most_columns_named);
    names.push_back(fmt::format("and {} more", more));
  }
  return joined(names);
}

bool names_x(const Row& header) { return column_of(header, Axis::x).has_value(); }

/// The last of `comments` that some separator splits into `width` headings, one of them for x.
std::optional<Row> header_among(const std::vector<Row>& comments, std::size_t width) {
  for (const Row& comment : comments | std::views::reverse) {
    for (const char separator : {'\t', ';', ',', ' '}) {
      Row header;
      RowSplitter{comment.cells.front(), separator, Cells::numbers}.next(header);
      header.line = comment.line;
      if (separator == ' ') header = with_units_joined(std::move(header), width);
      if (header.cells.size() == width && names_x(header)) return header;
    }
  }
  return std::nullopt;
}

/// Whether `cell` could stand in a row of units below the header.
bool is_texel_unit(const std::string& cell) {
  const std::string word = boost::algorithm::to_lower_copy(
      boost::algorithm::trim_copy_if(cell, boost::algorithm::is_any_of("()[]-")));
  return word.empty() || word == "px" || word.starts_with("pixel") || word.starts_with("texel");
}

/// Reads up to the first row of numbers, which it leaves in `row`, and returns the header.
std::optional<Row> read_head(TableReader& table, Row& row) {
  std::optional<Row> header;
  std::vector<Row> comments;
  for (;;) {
    if (!table.next(row)) throw InputError(no_coordinates);
    if (!table.comments().empty()) comments = table.comments();
    // A first row with a fault in it is still data, to be refused by name.
    if (table.separator() == ' ' ? is_numeric(row.cells.front())
                                 : std::ranges::any_of(row.cells, is_numeric))
      break;
    if (!header || !std::ranges::all_of(row.cells, is_texel_unit)) header = row;
  }
  if (header && table.separator() == ' ') header = with_units_joined(*header, row.cells.size());
  if (header && names_x(*header)) return header;
  const std::optional<Row> commented = header_among(comments, row.cells.size());
  return commented ? commented : header;
}

Trace from_table(std::string_view text, const TraceBounds& bounds) {
  if (text.starts_with('{') || text.starts_with("[["))
    throw InputError("it is JSON; a trace is a table or a NumPy file");
  TableReader table{text};
  Row row;
  const std::optional<Row> header = read_head(table, row);
  Trace trace;
  const std::vector<std::string> numbered{"0", "1", "2"};
  if (!header && row.cells.size() > 1 && row.cells.size() <= numbered.size() &&
      std::equal(row.cells.begin(), row.cells.end(), numbered.begin()))
    trace.doubts.emplace_back(
        "the trace's first row is taken as coordinates; if it only numbers the columns, delete it");
  const std::vector<std::size_t> columns = axis_columns(header, row);
  const bool named = header && names_x(*header);
  if (const std::string unread = named ? unread_columns(*header, row, columns) : "";
      !unread.empty())
    trace.doubts.push_back("these columns of the trace are not x, y or z, and were not read: " +
                           unread);
  const std::size_t widest = (named ? *header : row).cells.size();
  TableNumbers numbers{table.separator()};
  do {
    if (row.cells.size() <= std::ranges::max(columns) || row.cells.size() > widest)
      refuse(row, fmt::format("expected {} cells, found {}", widest, row.cells.size()));
    if (const auto later = header_among(table.comments(), row.cells.size());
        later && !trace.rows.empty() && named_columns(*later, row) != columns)
      refuse(*later, "this header has other columns than the rows above; split the file");
    trace.rows.emplace_back();
    for (std::size_t axis = 0; axis < columns.size(); ++axis)
      add(trace, axis, numbers.read(row, columns[axis]), bounds, "line", row.line);
  } while (table.next(row));
  numbers.check_marks();
  return trace;
}

}  // namespace

Trace trace_from(std::string_view bytes, const TraceBounds& bounds) {
  Trace trace =
      is_npy(bytes)
          ? from_array(array_from_npy(bytes, most_array_rows), bounds)
          : with_text(bytes, [&](std::string_view text) { return from_table(text, bounds); });
  if (trace.rows.empty()) throw InputError(no_coordinates);
  if (trace.fractional && !bounds.open && std::ranges::max(trace.extent) == 2)
    throw InputError(
        "every coordinate is from 0 to 1, as normalized ones are, but a trace is in texels; "
        "multiply them by the image's size");
  // Interpolation needs two texels along every axis up to the last that is used.
  for (std::size_t axis = 0; trace.fractional && axis < axes_in(trace.extent); ++axis)
    trace.extent[axis] = std::max(trace.extent[axis], 2U);
  if (bounds.size) trace.extent = *bounds.size;
  return trace;
}

Trace load_trace(const std::string& name, const TraceBounds& bounds) {
  const FileView view = view_file(name, [](std::string_view start) {
    if (is_ascii_text(start)) check_lines(start);
  });
  return detail::within(name, [&] { return trace_from(view.bytes, bounds); });
}

Inputs users_files() {
  return {[](const std::string& name) { return read_text(name); }, load_trace, load_array,
          load_launch};
}

}  // namespace texprobe::formats
