#include "stamps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace texprobe::lab {
namespace {

constexpr std::size_t spellings_per_id = std::tuple_size_v<Spellings>;

/// The sheets are also marked against this many classes of other caches, and only two of those may
/// do as well. A wrong secret is one more such class, so it passes at most 3 times in 2,000.
constexpr int decoy_classes = 1999;
constexpr int most_rival_decoys = 2;

/// These few settle the matter, and keep the trial of a large class to a few seconds.
constexpr std::size_t most_tried_sheets = 10;

/// For the questions that every cache has.
double cache_points(std::span<const Mark> marks) {
  double points = 0;
  for (const Mark& mark : marks.first(mystery_questions().size())) points += mark.points;
  return points;
}

}  // namespace

Issues::Issues(std::span<const Student> students, std::string_view secret, bool sealed)
    : students_{students}, secret_{secret}, sealed_{sealed}, spellings_(students.size()) {
  for (std::size_t student = 0; student < students.size(); ++student) {
    std::vector<std::string>& own = spellings_[student];
    std::map<std::string, std::string> stamps;
    for (const std::string& identifier : students[student].identifiers) {
      for (const std::string& id : spellings_of(identifier)) {
        own.push_back(id);
        if (id.empty()) continue;
        if (!stamps.contains(id)) stamps[id] = mystery_for(secret, id, sealed).stamp();
        by_stamp_[stamps[id]][student].push_back(own.size() - 1);
      }
    }
    votes_.resize(own.size());
  }
}

void Issues::learn_from(std::span<const HandedIn> files) {
  for (const HandedIn& file : files)
    for (const auto& [student, places] : holders_of(file.answers))
      for (const std::size_t place : places) ++votes_[place];
}

Issues::Holders Issues::holders_of(const Answers& answers) const {
  const auto found = by_stamp_.find(key_of(answer_to(answers, "stamp")));
  return found == by_stamp_.end() ? Holders{} : found->second;
}

std::optional<Mystery> Issues::mystery_of(std::size_t student, const Answers& answers) const {
  if (answer_to(answers, "stamp").empty()) return unstamped_mystery(student, answers);
  const Holders holders = holders_of(answers);
  if (!holders.contains(student)) return std::nullopt;
  return mystery_for(secret_, spellings_[student][holders.at(student).front()], sealed_);
}

Mystery Issues::unstamped_mystery(std::size_t student, const Answers& answers) const {
  const std::vector<std::string>& own = spellings_[student];
  auto place = static_cast<std::size_t>(std::ranges::max_element(votes_) - votes_.begin());
  if (votes_[place] == 0 || own[place].empty())
    place = static_cast<std::size_t>(std::ranges::find(own, students_[student].id) - own.begin());
  Mystery usual = mystery_for(secret_, own.at(place), sealed_);
  if (place % spellings_per_id != 0 || own[place + 1] == own[place] ||
      votes_[place + 1] != votes_[place])
    return usual;
  // No stamp tells the plain spelling from the roster's, so the answers must.
  const Mystery as_saved = mystery_for(secret_, own[place + 1], sealed_);
  const auto points = [&](const Mystery& m) { return cache_points(marks_for(answers, m.cache())); };
  return points(as_saved) > points(usual) ? as_saved : usual;
}

bool fit_beyond_chance(std::span<const MarkedSheet> sheets) {
  sheets = sheets.first(std::min(sheets.size(), most_tried_sheets));
  double earned = 0;
  for (const MarkedSheet& sheet : sheets) earned += cache_points(sheet.marks);
  for (int decoy = 0, rivals = 0; decoy < decoy_classes; ++decoy) {
    double points = 0;
    for (std::size_t i = 0; i < sheets.size(); ++i)
      points += cache_points(
          marks_for(*sheets[i].answers, cache_for(fmt::format("decoy {} {}", decoy, i))));
    if (points >= earned && ++rivals > most_rival_decoys) return false;
  }
  return true;
}

}  // namespace texprobe::lab
