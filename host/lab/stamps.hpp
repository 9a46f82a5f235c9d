#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "handed_in.hpp"
#include "marks.hpp"

/// Which cache a sheet is about.
namespace texprobe::lab {

/// Every cache that a student may have been given. Which identifier it came from, and in which
/// spelling, depends on the roster of that day, and the stamp tells.
class Issues {
 public:
  Issues(std::span<const Student> students, std::string_view secret, bool sealed);

  /// A sheet without a stamp is then held to the identifier that most of `files` were issued by.
  void learn_from(std::span<const HandedIn> files);

  /// By student, the places among their spellings of those that give the sheet's stamp.
  using Holders = std::map<std::size_t, std::vector<std::size_t>>;
  [[nodiscard]] Holders holders_of(const Answers& answers) const;

  /// Nothing if the sheet has a stamp that is not this student's.
  [[nodiscard]] std::optional<Mystery> mystery_of(std::size_t student,
                                                  const Answers& answers) const;

 private:
  [[nodiscard]] Mystery unstamped_mystery(std::size_t student, const Answers& answers) const;

  std::span<const Student> students_;
  std::string secret_;
  bool sealed_;
  /// For each student, the `Spellings` of one identifier after another.
  std::vector<std::vector<std::string>> spellings_;
  std::map<std::string, Holders> by_stamp_;
  /// For each place among the spellings, the sheets whose stamp it gives.
  std::vector<int> votes_;
};

/// A sheet, and its marks for the cache that it is thought to be about.
struct MarkedSheet {
  const Answers* answers = nullptr;
  std::span<const Mark> marks;
};

/// Whether the answers fit those caches too well for chance, which confirms the secret as a stamp
/// would.
bool fit_beyond_chance(std::span<const MarkedSheet> sheets);

}  // namespace texprobe::lab
