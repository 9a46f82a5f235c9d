#pragma once

#include <any>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <typeindex>
#include <vector>

#include "probes/core/experiment/run.hpp"

namespace texprobe {

/// Calls `work` with each number below `count`, in any order or all at once.
using ForEach = void (*)(std::size_t count, const std::function<void(std::size_t)>& work);

inline void in_turn(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t i = 0; i < count; ++i) work(i);
}

/// A recording, and where each sweep lies among its runs. Estimators build on each
/// other, so one analysis looks for sweeps thousands of times. The recording must not grow
/// meanwhile.
struct IndexedRecording {
  /// Runs of one sweep on one subject that follow each other.
  struct Stretch {
    Subject subject;
    Sweep sweep;
    std::size_t first;
    std::size_t end;
  };

  /// Not explicit, so that a study can ask about its recording as it stands.
  IndexedRecording(const Recording& recording) : IndexedRecording{recording, recording.options} {}

  IndexedRecording(const Recording& recording, const AnalysisOptions& chosen,
                   ForEach runner = in_turn)
      : whole{recording},
        source{recording.source},
        runs{recording.runs},
        options{chosen},
        for_each{runner} {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Subject subject = subject_of(runs[i]);
      if (i == 0 || stretches.back().subject != subject || stretches.back().sweep != runs[i].sweep)
        stretches.push_back({subject, runs[i].sweep, i, i});
      ++stretches.back().end;
    }
  }

  /// `find(*this, key)`, which only the first call works out. Threads may call it together.
  template <auto find, class Key = Subject>
  [[nodiscard]] const auto& once(const Key& key) const {
    using Known = std::map<Key, decltype(find(*this, key))>;
    std::unique_lock lock{mutex_};
    auto& known = std::any_cast<Known&>(
        known_.try_emplace(typeid(std::integral_constant<decltype(find), find>), Known{})
            .first->second);
    if (const auto found = known.find(key); found != known.end()) return found->second;
    lock.unlock();
    auto result = find(*this, key);
    lock.lock();
    return known.try_emplace(key, std::move(result)).first->second;
  }

  const Recording& whole;
  const Source& source;
  std::span<const Run> runs;
  /// Those of this analysis, which may differ from the recording's own.
  AnalysisOptions options;
  /// Shares out the parts of the analysis.
  ForEach for_each;
  std::vector<Stretch> stretches;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::type_index, std::any> known_;
};

}  // namespace texprobe
