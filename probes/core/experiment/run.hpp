#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/quantities.hpp"
#include "probes/core/experiment/chase.hpp"
#include "texprobe/recording.hpp"

/// The internal parts of a Recording.
namespace texprobe {

/// The family of experiments that a run belongs to, which tells the analysis how to read it. Each
/// probe declares its own.
struct Sweep {
  std::string_view name;

  /// Most are copies of one constant, whose letters need not be compared.
  bool operator==(const Sweep& other) const {
    return name.size() == other.name.size() &&
           (name.data() == other.name.data() || name == other.name);
  }
};

/// Points that a user asked for, which appear in tables and bear on no estimate.
inline constexpr Sweep custom_sweep{"custom"};
/// One lane's chase through each level, against which other fetches are classed.
inline constexpr Sweep latency_sweep{"latency"};

struct Run {
  Sweep sweep = custom_sweep;
  Experiment experiment = Chase{};
  Measurement measurement;

  /// The experiment, which must be a chase.
  [[nodiscard]] const Chase& chase() const { return experiment.as<Chase>(); }

  bool operator==(const Run&) const = default;
};

inline Subject subject_of(const Parameters& e) { return {e.path, e.texel_bytes}; }
inline Subject subject_of(const Run& run) { return subject_of(*run.experiment); }

/// The experiment of `run`, with the carve-out that it got in place of the one that it asked for.
Experiment as_granted(const Run& run);

/// The texts that were given for some options. A flag has one empty text.
struct OptionValues {
  std::map<std::string, std::vector<std::string>> options{};

  [[nodiscard]] bool has(const std::string& name) const { return options.contains(name); }
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const {
    return has(name) ? options.at(name) : std::vector<std::string>{};
  }
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const {
    return texts(name).empty() ? std::nullopt : std::optional{texts(name).front()};
  }

  /// Sets `field` to what `read` makes of the option, if it was given. An InputError names the
  /// option.
  template <class T, class Read>
  void read_into(T& field, const std::string& name, Read read) const {
    if (const auto given = text(name))
      field = detail::within("--" + name, [&] { return read(*given); });
  }

  bool operator==(const OptionValues&) const = default;
};

/// What one command asked for. Of its options, it has those that decide what is measured.
struct Request : OptionValues {
  /// A probe's name, or "characterize".
  std::string probe;
  /// As `--device` takes it.
  std::string device{};

  bool operator==(const Request&) const = default;
};

}  // namespace texprobe
