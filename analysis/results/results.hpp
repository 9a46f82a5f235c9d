#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "advice.hpp"
#include "indexed_recording.hpp"
#include "texprobe/analysis.hpp"

/// All that the terminal and the report get from the analysis.
namespace texprobe {

/// Which texels of a box hit right after its corner was fetched cold.
struct SectorMap {
  Coord box{};
  /// By x, then y, then z. The corner itself counts as a hit.
  std::vector<bool> hits;

  [[nodiscard]] std::size_t index_of(const Coord& at) const {
    return at[0] + (std::size_t{box[0]} * (at[1] + (std::size_t{box[1]} * at[2])));
  }
};

/// One fetch of a user's trace.
struct ListedFetch {
  std::size_t run = 0;
  std::size_t number = 0;
  /// As its path sees it, so a linear path has only x.
  Coord texel{};
  /// Without the timer's cost.
  double cycles = 0;
  /// If hits can be told from misses.
  std::optional<bool> missed;
};

/// Those of every quiet run of a trace or of a part of one, numbered as the trace's rows.
std::vector<ListedFetch> traced_fetches(const Recording& recording);

/// A trace has set conflicts worth naming, and worth curing, from this share of its fetches on.
inline constexpr double notable_conflicts = 0.1;

/// The set of each line in a corner of an image. Linear memory is cut into rows.
struct SetPicture {
  static constexpr std::uint32_t width = 32;
  static constexpr std::uint32_t height = 48;
  std::vector<std::uint32_t> sets;
};

struct Results {
  const Recording& recording;
  Findings findings;
  /// One for each run, or for each footprint of an imported curve.
  std::vector<Point> points;
  std::map<Subject, SectorMap> sector_maps;
  std::map<Subject, SetPicture> set_pictures{};
  /// For runs of the size sweep, by their position: the miss share of the cache that was found.
  std::map<std::size_t, double> twin_miss_shares{};
  /// If the recording was read from a file: its name, and the options that read it, fit for a
  /// shell.
  std::string file{};
  std::string file_options{};
};

/// Calls `work` with each number below `count`, in any order or all at once.
using ForEach = void (*)(std::size_t count, const std::function<void(std::size_t)>& work);

inline void in_turn(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// `recording` must outlive them. `for_each` shares out its subjects.
Results results_of(const Recording& recording, const AnalysisOptions& options,
                   ForEach for_each = in_turn);

inline Results results_of(const Recording& recording) {
  return results_of(recording, recording.options);
}

using Estimates = std::vector<Estimate>;

/// The part of a probe that draws conclusions. docs/method.md explains each one.
struct Estimator {
  /// The sweeps that the probe is about, as opposed to those that it builds on.
  std::vector<Sweep> sweeps;
  /// The estimates that answer its question. Others in its findings were found on the way.
  std::vector<std::string_view> answers;
  /// It has one of these, unless it leaves its runs to another probe's estimator. They return
  /// nothing where the recording has no runs for them.
  Estimates (*from_chases)(const IndexedRecording&, const Subject&,
                           const AnalysisOptions&) = nullptr;
  Estimates (*from_whole_gpu)(const IndexedRecording&) = nullptr;
  /// The estimates on the same subject that its study planned with. Unless each of them is `ok`,
  /// the analysis withdraws what it found.
  std::vector<std::string_view> premises{};
  /// The same for a lower bound, if that needs less.
  std::optional<std::vector<std::string_view>> premises_of_bounds{};
};

}  // namespace texprobe
