#include "trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <numeric>
#include <span>

#include "files.hpp"
#include "npy.hpp"
#include "texprobe/detail/patterns.hpp"
#include "texprobe/error.hpp"
#include "text_table.hpp"

namespace texprobe::formats {
namespace {

/// No image is longer than this along any axis.
constexpr double most_coordinate = 0x1p28;

/// Checks one coordinate, adds it to the last row, and grows the extent.
void add(Trace& trace, std::size_t axis, double value, const std::optional<Coord>& size,
         const char* place, std::size_t number) {
  const double most = size ? (*size)[axis] - 1 : most_coordinate - 1;
  if (!(value >= 0) || value > most) {
    throw InputError(fmt::format("{} {}: {} is {}, outside 0 to {}{}", place, number,
                                 name_of(static_cast<Axis>(axis)), value, most,
                                 size ? " (--size " + format_shape(*size) + ")" : ""));
  }
  trace.rows.back()[axis] = value;
  trace.fractional = trace.fractional || value != std::floor(value);
  trace.extent[axis] =
      std::max(trace.extent[axis], 1 + static_cast<std::uint32_t>(std::ceil(value)));
}

Trace from_array(const NpyArray& array, const std::optional<Coord>& size) {
  if (array.columns() > 3) {
    throw InputError(
        fmt::format("its shape is ({}, {}); a trace has a row of x, y and z for each read",
                    array.rows(), array.columns()));
  }
  Trace trace;
  trace.rows.reserve(array.rows());
  for (std::size_t row = 0; row < array.rows(); ++row) {
    trace.rows.emplace_back();
    for (std::size_t axis = 0; axis < array.columns(); ++axis)
      add(trace, axis, array.at(row, axis), size, "index", row);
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
      if (found)
        throw InputError(
            fmt::format("line {}: two columns could be {}; keep one", header.line, name_of(axis)));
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
      throw InputError(
          fmt::format("line {}: {} needs the axes before it", header.line, name_of(axis)));
    columns.push_back(*column);
  }
  if (!columns.empty() && first.cells.size() > header.cells.size()) {
    throw InputError(fmt::format("line {}: it has {} cells and the header {}; name every column",
                                 first.line, first.cells.size(), header.cells.size()));
  }
  return columns;
}

/// The column of each axis: those that `header` names, or else all of up to three.
std::vector<std::size_t> axis_columns(const Row* header, const Row& first) {
  std::vector<std::size_t> columns;
  if (header != nullptr) columns = named_columns(*header, first);
  if (!columns.empty()) return columns;
  const bool headed =
      header != nullptr && header->cells.size() == first.cells.size() && first.cells.size() > 1;
  if (first.cells.size() > 3 || headed) {
    throw InputError(fmt::format("line {}: which columns are the coordinates? Call them x, y and z",
                                 headed ? header->line : first.line));
  }
  columns.resize(first.cells.size());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

Trace from_table(const TextTable& table, const std::optional<Coord>& size) {
  // A first row with a fault in it is still data, to be refused by name.
  const auto first = std::ranges::find_if(table.rows, [&](const Row& row) {
    const auto is_number = [&](const std::string& cell) {
      return number_in(cell, table.separator).has_value();
    };
    return table.separator == ' ' ? is_number(row.cells.front())
                                  : std::ranges::any_of(row.cells, is_number);
  });
  Trace trace;
  if (first == table.rows.end()) return trace;
  const Row* header = first == table.rows.begin() ? nullptr : &*std::prev(first);
  if (header == nullptr && table.comment && table.comment->cells.size() == first->cells.size() &&
      column_of(*table.comment, Axis::x))
    header = &*table.comment;
  const std::vector<std::string> numbered{"0", "1", "2"};
  if (header == nullptr && first->cells.size() > 1 && first->cells.size() <= numbered.size() &&
      std::equal(first->cells.begin(), first->cells.end(), numbered.begin()))
    trace.doubts.emplace_back(
        "the first row is taken as coordinates; if it only numbers the columns, delete it");
  const std::vector<std::size_t> columns = axis_columns(header, *first);
  for (const Row& row : std::span{first, table.rows.end()}) {
    const std::size_t widest =
        std::max(first->cells.size(), header == nullptr ? 0 : header->cells.size());
    if (row.cells.size() <= std::ranges::max(columns) || row.cells.size() > widest) {
      throw InputError(
          fmt::format("line {}: expected {} cells, found {}", row.line, widest, row.cells.size()));
    }
    trace.rows.emplace_back();
    for (std::size_t axis = 0; axis < columns.size(); ++axis) {
      const std::string& cell = row.cells[columns[axis]];
      const std::optional<double> value = number_in(cell, table.separator);
      if (!value)
        throw InputError(fmt::format("line {}: '{:.80}' is not a number", row.line, cell));
      add(trace, axis, *value, size, "line", row.line);
    }
  }
  return trace;
}

}  // namespace

Trace trace_from(std::string_view bytes, const std::optional<Coord>& size) {
  Trace trace = NpyArray::starts(bytes) ? from_array(NpyArray{bytes}, size)
                                        : from_table(split_table(as_utf8(bytes)), size);
  if (trace.rows.empty()) throw InputError("it holds no coordinates");
  if (trace.fractional && std::ranges::max(trace.extent) == 2)
    trace.doubts.emplace_back(
        "every coordinate is from 0 to 1; they are taken as texels, so scale them if they are "
        "normalized");
  // Interpolation needs two texels along every axis up to the last that is used.
  for (std::size_t axis = 0; trace.fractional && axis < detail::axes_in(trace.extent); ++axis)
    trace.extent[axis] = std::max(trace.extent[axis], 2U);
  if (size) trace.extent = *size;
  return trace;
}

Trace load_trace(const std::string& name, const std::optional<Coord>& size) {
  const std::string bytes = read_file(name);
  try {
    return trace_from(bytes, size);
  } catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
  }
}

}  // namespace texprobe::formats
