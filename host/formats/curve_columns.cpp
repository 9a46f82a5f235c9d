#include "host/formats/curve_columns.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>

#include "texprobe/detail/lists.hpp"

namespace texprobe::formats {
namespace {

/// No header's cell is this long.
constexpr std::size_t most_cell_letters = 80;

/// No GPU's fetch takes less, so a time that is below this for each fetch is no total.
constexpr double least_fetch_cycles = 10;

constexpr std::string_view byte_words = "bytes kb kib kbytes mb mib mbytes gb gib";
constexpr std::string_view scatter_words =
    "err error std stddev stdev stderr sd deviation var variance ci";
constexpr std::string_view total_words = "total sum elapsed";
constexpr std::string_view stride_words =
    "stride strides step offset pitch spacing distance alignment line sector texel element";

/// The words of a header cell, in lower case: "Size (KB)" has "size" and "kb".
std::vector<std::string> words_of(const std::string& cell) {
  static const std::regex word{"[A-Z]?[a-z]+(B(?![a-z]))?|[A-Z]+(?![a-z])"};
  const std::string start = cell.substr(0, most_cell_letters);
  std::vector<std::string> words{std::sregex_token_iterator{start.begin(), start.end(), word}, {}};
  for (std::string& one : words) boost::algorithm::to_lower(one);
  return words;
}

bool is_rate(const std::string& cell) {
  static const std::regex rate{"(b|bytes?)(/|[ _]per[ _])(s|sec|cycle|clk)|bps|b_s",
                               std::regex::icase};
  return mentions(cell, "bandwidth bw throughput") ||
         std::regex_search(cell.substr(0, most_cell_letters), rate);
}

/// Whether `cell` is a figure for each of something other than a fetch, as "cycles/byte" is.
bool is_per_other(const std::string& cell) {
  // Other slashes divide nothing, as in "L1/L2" or "time/ns".
  static const std::regex slash{
      R"((cycles?|cyc|clocks?|clks?|ns)[ )\]]*/|/(?= *(cycle|clock|clk|byte|[kmg]?i?b)\b))",
      std::regex::icase};
  std::vector<std::string> words =
      words_of(std::regex_replace(cell.substr(0, most_cell_letters), slash, " per "));
  words.erase(words.begin(), std::ranges::find(words, "per"));
  return words.size() > 1 &&
         (words[1] == "byte" ||
          !mentions(joined(words, {}, " "),
                    "fetch load ld access read lookup request op hop step iteration iter"));
}

/// The bytes in the unit that `cell` names, short or spelt out; 0 if it names none.
std::uint64_t unit_in(const std::string& cell) {
  static const std::regex spelt{"(kilo|kibi|mega|mebi|giga|gibi|[kmg])bytes?"};
  std::uint64_t bytes = 0;
  for (const std::string& word : words_of(cell))
    bytes = std::max(
        bytes, bytes_in_unit(std::regex_match(word, spelt) ? word.substr(0, 1) : word).value_or(0));
  return bytes;
}

/// The one column that mentions the first of `choices` that some column mentions, and none of
/// `unless`.
std::optional<std::size_t> find_column(const Row& header,
                                       std::initializer_list<std::string_view> choices,
                                       std::string_view unless, const char* remedy) {
  for (const std::string_view wanted : choices) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
      const std::string& cell = header.cells[i];
      if (!mentions(cell, wanted) || mentions(cell, scatter_words) || mentions(cell, unless) ||
          is_rate(cell))
        continue;
      if (found)
        refuse(header, "both " + quote(header.cells[*found]) + " and " + quote(cell) +
                           " could be meant; " + remedy);
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::size_t latency_column(const Row& header, const std::string& name) {
  const auto named = std::ranges::find_if(
      header.cells, [&](const std::string& cell) { return boost::algorithm::iequals(cell, name); });
  if (!name.empty() && named == header.cells.end())
    refuse(header, "--column " + quote(name) + " is not among " + joined(header.cells, quote));
  if (!name.empty()) return static_cast<std::size_t>(named - header.cells.begin());
  // Beside a bandwidth, a plain time is that of the whole kernel.
  const auto rate = std::ranges::find_if(header.cells, is_rate);
  const std::string_view time = rate == header.cells.end() ? "time" : "";
  for (const std::string_view unless : {total_words, std::string_view{}})
    if (const auto found = find_column(header, {cycle_words, "latency", time, nanosecond_words},
                                       unless, "name one with --column"))
      return *found;
  if (rate != header.cells.end()) return static_cast<std::size_t>(rate - header.cells.begin());
  refuse(header,
         "none of " + joined(header.cells, quote) + " is a latency; name one with --column");
}

/// Throws InputError if another column's name and `first` number put the latencies in doubt.
void check_other_columns(const Row& header, const Row& first, std::size_t cycles) {
  const auto number_at = [&](std::size_t i) {
    return i < first.cells.size() ? number_in(first.cells[i]).value_or(0) : 0;
  };
  const std::string& chosen = header.cells[cycles];
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string& other = header.cells[i];
    if (mentions(other, scatter_words) && mentions(other, "cycles latency ns") &&
        2 * number_at(i) >= number_at(cycles))
      refuse(header, "both " + quote(other) + " and " + quote(chosen) +
                         " could be meant; name one with --column");
    if (mentions(other, "iterations iters fetches loads accesses reads steps count") &&
        number_at(i) > 1 && number_at(cycles) >= least_fetch_cycles * number_at(i) &&
        !mentions(chosen, "per avg average mean median"))
      refuse(header, quote(chosen) + " may be the total of " + quote(other) +
                         " fetches; divide it by them, or confirm it with --column");
  }
}

}  // namespace

bool mentions(const std::string& cell, std::string_view wanted) {
  const std::vector<std::string> words = words_of(cell);
  return std::ranges::find_first_of(words, split(wanted, " ")) != words.end();
}

bool names_both_columns(const Row& header) {
  const auto is_size = [](const std::string& cell) {
    return mentions(cell, "footprint size region stride") || mentions(cell, byte_words);
  };
  const auto size = std::ranges::find_if(header.cells, is_size);
  return size != header.cells.end() &&
         std::ranges::any_of(header.cells, [&](const std::string& cell) {
           return &cell != &*size && mentions(cell, "cycles cycle clocks latency time ns");
         });
}

void choose_columns(CurveColumns& columns, const Row& header, const Row& first,
                    const CurveOptions& options) {
  // A unit in a cell says as much of its column as one in the heading.
  Row told = header;
  for (std::size_t i = 0; i < std::min(told.cells.size(), first.cells.size()); ++i) {
    std::string cell = first.cells[i];
    if (const std::string unit = take_unit(cell); !unit.empty()) told.cells[i] += " in " + unit;
  }
  auto footprint = find_column(told, {"footprint", "size", byte_words}, stride_words, "keep one");
  if (!footprint) footprint = find_column(told, {"footprint", "size", byte_words}, "", "keep one");
  columns.footprint = footprint.value_or(0);
  columns.cycles = latency_column(options.column.empty() ? told : header, options.column);
  const std::string& sizes = header.cells[columns.footprint];
  const std::string& latencies = told.cells[columns.cycles];
  const auto refuse_if = [&](bool fault, const std::string& cell, const char* cause) {
    if (fault) refuse(header, quote(cell) + cause);
  };
  const bool in_cycles = mentions(latencies, cycle_words);
  refuse_if(is_rate(latencies), latencies, " holds bandwidths, not latencies");
  refuse_if(columns.footprint == columns.cycles, latencies, " has no column of sizes beside it");
  refuse_if(mentions(sizes, stride_words) && !mentions(sizes, "footprint"), sizes,
            " is a stride or the like, and no footprint; sweep the size of the whole array, or "
            "call the column footprint if it holds that");
  refuse_if(is_per_other(latencies), latencies,
            " is not the time of one fetch, so it is no latency; convert it, or name another "
            "column with --column");
  refuse_if(!footprint && mentions(sizes, counter_words), sizes,
            " counts the fetches of one walk, so this is not a sweep of sizes");
  refuse_if(mentions(latencies, total_words) && !mentions(latencies, "per latency"), latencies,
            " is the total of many fetches; divide it by their number");
  refuse_if(mentions(latencies,
                     "ps us ms s usec msec sec picoseconds microseconds milliseconds seconds") &&
                !in_cycles,
            latencies, " is a time; convert it to cycles or to nanoseconds");
  refuse_if(mentions(sizes, "log"), sizes, " is not in bytes, KB or MB; convert it");
  refuse_if(in_cycles && options.clock_mhz != 0, latencies, " is in cycles already; drop --clock");
  if (options.column.empty()) check_other_columns(header, first, columns.cycles);

  const bool counted = mentions(sizes, "elements texels words lines ints floats") ||
                       sizes.find("1024") != std::string::npos;
  const std::uint64_t named = counted ? 0 : unit_in(sizes);
  refuse_if(named != 0 && options.size_unit_bytes != 0 && named != options.size_unit_bytes, sizes,
            " names another unit than --size-unit; drop that");
  columns.unit_bytes = std::max(named, options.size_unit_bytes);
  std::vector<std::string> wanted;
  if (options.clock_mhz == 0 && !in_cycles &&
      (mentions(latencies, nanosecond_words) ||
       (mentions(latencies, "time") && !mentions(latencies, "latency"))))
    wanted.push_back(quote(latencies) + " is a time; give the clock's rate with --clock MHZ");
  if (columns.unit_bytes == 0 && (counted || (!footprint && told.cells[0] == sizes)))
    wanted.push_back(
        quote(sizes) +
        " is not in bytes, KB or MB; if it holds the sizes, give their unit with --size-unit");
  if (!wanted.empty()) refuse(header, joined(wanted, {}, ". And "));
}

}  // namespace texprobe::formats
