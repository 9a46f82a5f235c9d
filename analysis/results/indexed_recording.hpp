#pragma once

#include <any>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <typeindex>
#include <vector>

#include "texprobe/recording.hpp"

namespace texprobe {

/// A path read with one texel size.
struct Subject {
  Path path = Path::tex1d;
  std::uint32_t texel_bytes = 4;

  auto operator<=>(const Subject&) const = default;
};

inline Subject subject_of(const Experiment& e) { return {e.path, e.texel_bytes}; }

/// A recording's source and runs, and where each sweep lies among them. Estimators build on each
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
  IndexedRecording(const Recording& recording) : source{recording.source}, runs{recording.runs} {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Subject subject = subject_of(runs[i].experiment);
      if (i == 0 || stretches.back().subject != subject || stretches.back().sweep != runs[i].sweep)
        stretches.push_back({subject, runs[i].sweep, i, i});
      ++stretches.back().end;
    }
  }

  /// `find(*this, subject)`, which only the first call works out. Threads may call it together.
  template <auto find>
  [[nodiscard]] auto once(const Subject& subject) const {
    using Result = decltype(find(*this, subject));
    std::unique_lock lock{mutex_};
    std::any& known = known_[{typeid(std::integral_constant<decltype(find), find>), subject}];
    if (!known.has_value()) {
      lock.unlock();
      Result result = find(*this, subject);
      lock.lock();
      known = std::move(result);
    }
    return std::any_cast<Result>(known);
  }

  const Source& source;
  std::span<const Run> runs;
  std::vector<Stretch> stretches;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::type_index, Subject>, std::any> known_;
};

}  // namespace texprobe
