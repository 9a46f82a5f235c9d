#pragma once

#include "probes/advise/launch/survey.hpp"

namespace texprobe::advise::launches {

struct KernelSearch {
  KernelSource source;
  /// One for each launch. They have the same images, apart from their sizes.
  std::vector<Survey> surveys{};
  std::uint32_t source_digest = 0;
  std::uint32_t launch_digest = 0;
  /// None leaves them to the search.
  std::vector<Path> paths{};
  std::vector<Coord> blocks{};
  /// No variant interpolates by hand.
  bool keeps_filter = false;
  std::uint32_t refill_every = 0;
};

/// Times the user's kernel and some of its variants. It first changes only the reads, then tries
/// every layout of the threads with the most promising reads, and then makes one change at a time
/// for as long as that gains. Returns the winner, if there is one.
std::optional<Choice> search(Campaign& campaign, const KernelSearch& of);

/// The options that only a real kernel takes, and the plan for a `request` that has them.
std::vector<Option> options();
Plan prepare(const Request& request, const Axes& axes, const Inputs& inputs);

}  // namespace texprobe::advise::launches
