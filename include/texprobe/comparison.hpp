#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "texprobe/findings.hpp"

namespace texprobe {

/// One side of a comparison.
struct Compared {
  /// What the reader knows it by, such as its file's name.
  std::string name;
  Source source;
  std::string note;
  std::vector<std::string> warnings;
  /// For another tool's curve: the cycles by which its latencies may be higher without differing.
  double timer_cycles = 0;
  /// For another tool's curve: how its timer and conditions differ, and how that was allowed for.
  std::string method{};
};

struct ComparisonOptions {
  /// The share of a value by which intervals must be apart. By default it is what repeats on one
  /// GPU move by between a measured recording and another or a curve, and nothing between others.
  std::optional<double> margin;
  /// If any are given, only estimates whose names start with one of them are compared.
  std::vector<std::string> only;
  /// How other tools' curves were read, where their files do not say.
  std::optional<Path> path{};

  /// An interval describes one run. Over repeats on one GPU a size in L1 moves by up to four lines,
  /// and the rest by this share, since each process gets other pages and a different SM.
  static constexpr double repeat_bytes = 512;
  static constexpr double repeat_share = 0.02;
};

struct Comparison {
  struct Cell {
    /// Nothing if this recording lacks it.
    std::optional<Estimate> estimate;
    /// Whether it lies beyond the interval of an earlier cell that does not itself differ.
    bool differs = false;
  };

  /// An estimate that at least two of the recordings have.
  struct Row {
    std::string name;
    /// A `carveout_bytes` of "smallest" stands for each device's own smallest.
    Labels given;
    /// One for each recording.
    std::vector<Cell> cells;

    [[nodiscard]] bool differs() const { return std::ranges::any_of(cells, &Cell::differs); }
    /// Whether at least two cells have a value, so that it could have differed.
    [[nodiscard]] bool decided() const {
      return std::ranges::count_if(cells, [](const Cell& cell) {
               return cell.estimate && cell.estimate->value != Value{};
             }) > 1;
    }
  };

  std::vector<Compared> recordings;
  std::vector<Row> rows;
  /// The estimates that only one recording has.
  std::size_t unmatched = 0;
  ComparisonOptions options{};

  [[nodiscard]] std::size_t differences() const {
    return static_cast<std::size_t>(std::ranges::count_if(rows, &Row::differs));
  }
};

/// Sets `findings` side by side. The caller fills in each recording's `name` and `note`.
Comparison compare(std::span<const Findings> findings, const ComparisonOptions& options = {});

/// The same, with the estimates moved out of `findings`, which halves the memory for many of them.
Comparison compare(std::vector<Findings>&& findings, const ComparisonOptions& options = {});

}  // namespace texprobe
