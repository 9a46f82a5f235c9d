// Finding the cache that a sheet is about, and marking the sheet against it.

#include <algorithm>

#include "host/teaching/classes/exercise.hpp"

namespace texprobe::lab {
namespace {

constexpr auto maybe_unsealed =
    "it has no stamp and no walk row, so it may be of the practice cache; if it is of the sealed "
    "one, add the line 'walk,' to it, and grade again";

/// Each of a student's identifiers may have been their ID when the caches were assigned. A cache
/// comes from its `plain_id`, or up to 0.3.0 from the ID as the roster of that day spelt it.
enum Spelling : std::uint8_t { plain, as_in_this_roster, as_saved_otherwise, spelling_count };

/// Every cache that a student may have been given.
class PossibleCaches {
 public:
  PossibleCaches(std::span<const Student> students, const std::string& secret, bool sealed,
                 std::span<const HandedIn> files)
      : students_{students}, caches_(students.size()) {
    for (std::size_t student = 0; student < students.size(); ++student) {
      std::vector<Mystery>& own = caches_[student];
      for (const std::string& saved : students[student].identifiers) {
        for (const std::string& id : {plain_id(saved), saved, other_spelling(saved)}) {
          own.push_back(mystery_for(secret, id, sealed));
          if (!id.empty()) by_stamp_[own.back().stamp()][student].push_back(own.size() - 1);
        }
      }
      votes_.resize(own.size());
    }
    for (const HandedIn& file : files)
      for (const auto& [student, places] : holders_of(file.answers))
        for (const std::size_t place : places) ++votes_[place];
  }

  [[nodiscard]] std::optional<std::size_t> issued_to(const Answers& answers) const {
    const Holders holders = holders_of(answers);
    return holders.size() == 1 ? std::optional{holders.begin()->first} : std::nullopt;
  }

  /// Null if the sheet has a stamp that is not this student's.
  [[nodiscard]] const Mystery* cache_of(std::size_t student, const Answers& answers) const {
    const std::vector<Mystery>& own = caches_[student];
    if (!answer_to(answers, "stamp").empty()) {
      const Holders holders = holders_of(answers);
      return holders.contains(student) ? &own[holders.at(student).front()] : nullptr;
    }
    // Without a stamp, it is the one from the identifier that most of the class's stamps show.
    auto place = static_cast<std::size_t>(std::ranges::max_element(votes_) - votes_.begin());
    if (votes_[place] == 0 || own[place].student.empty())
      place = static_cast<std::size_t>(
          std::ranges::find(own, students_[student].id, &Mystery::student) - own.begin());
    // If the stamps do not tell the plain spelling from the roster's, the answers must.
    const std::size_t other = place + as_in_this_roster;
    if (place % spelling_count == plain && votes_[other] == votes_[place] &&
        points_for(answers, own[other]) > points_for(answers, own[place]))
      return &own[other];
    return &own.at(place);
  }

 private:
  /// For each student who may have been given a stamp, the places of the caches that have it.
  using Holders = std::map<std::size_t, std::vector<std::size_t>>;

  [[nodiscard]] Holders holders_of(const Answers& answers) const {
    const auto found = by_stamp_.find(key_of(answer_to(answers, "stamp")));
    return found == by_stamp_.end() ? Holders{} : found->second;
  }

  std::span<const Student> students_;
  /// For each student, the cache of each `Spelling` of each identifier. A place in this list means
  /// the same column and spelling for every student.
  std::vector<std::vector<Mystery>> caches_;
  std::map<std::string, Holders> by_stamp_;
  /// For each place, how many of the sheets that were handed in have its stamp.
  std::vector<int> votes_;
};

}  // namespace

std::optional<bool> is_of_sealed_cache(const Answers& answers) {
  const std::string stamp = key_of(answer_to(answers, "stamp"));
  if (!stamp.empty()) return stamp.starts_with('s');
  return answers.contains(walk_key) ? std::optional{true} : std::nullopt;
}

Exercise mystery_exercise(std::span<const Student> students, const std::string& secret,
                          std::span<const HandedIn> files, bool sealed) {
  const auto count = [&](bool kind) {
    return std::ranges::count_if(
        files, [&](const HandedIn& file) { return is_of_sealed_cache(file.answers) == kind; });
  };
  sealed = sealed || count(true) >= std::max<std::ptrdiff_t>(1, count(false));
  const auto caches = std::make_shared<const PossibleCaches>(students, secret, sealed, files);
  const auto marks_of = [=](std::size_t student, const Answers& answers) -> std::vector<Mark> {
    const Mystery* const mystery = caches->cache_of(student, answers);
    if (mystery == nullptr) return {};
    std::vector<Mark> marks = marks_for(answers, mystery->cache());
    if (!sealed) return marks;
    marks.push_back(walk_mark(answers, mystery->cache(), mystery->walk()));
    if (!is_of_sealed_cache(answers).has_value())
      for (Mark& mark : marks) mark = withheld(mark.out_of, maybe_unsealed);
    return marks;
  };
  return {std::nullopt, sealed, mystery_questions(sealed), marks_of,
          std::bind_front(&PossibleCaches::issued_to, caches)};
}

}  // namespace texprobe::lab
