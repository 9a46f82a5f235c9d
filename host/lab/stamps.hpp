#pragma once

#include <algorithm>

#include "handed_in.hpp"
#include "marks.hpp"

namespace texprobe::lab {

/// Every cache that a student may have been given. Which identifier it came from depends on the
/// roster of that day, and the stamp tells.
class Issues {
 public:
  Issues(std::span<const Student> students, std::string_view secret, bool sealed)
      : students_{students}, secret_{secret}, sealed_{sealed} {
    for (std::size_t student = 0; student < students.size(); ++student) {
      const std::vector<std::string>& ids = students[student].identifiers;
      for (std::size_t i = 0; i < ids.size(); ++i)
        if (!ids[i].empty())
          by_stamp_[mystery_for(secret, ids[i], sealed).stamp()].emplace(student, i);
    }
  }

  /// A sheet without a stamp is then held to the identifier that most of `files` were issued by.
  void learn_from(std::span<const HandedIn> files) {
    std::map<std::size_t, int> votes;
    for (const HandedIn& file : files)
      for (const auto& [student, identifier] : holders_of(file.answers)) ++votes[identifier];
    const auto most = std::ranges::max_element(votes, {}, [](const auto& v) { return v.second; });
    if (most != votes.end()) usual_ = most->first;
  }

  /// By student, the identifier that gives the sheet's stamp.
  [[nodiscard]] std::map<std::size_t, std::size_t> holders_of(const Answers& answers) const {
    const auto found = by_stamp_.find(key_of(answer_to(answers, "stamp")));
    return found == by_stamp_.end() ? std::map<std::size_t, std::size_t>{} : found->second;
  }

  [[nodiscard]] std::optional<Mystery> mystery_of(std::size_t student,
                                                  const Answers& answers) const {
    std::optional<std::size_t> identifier = usual_;
    if (!answer_to(answers, "stamp").empty()) {
      const auto holders = holders_of(answers);
      if (!holders.contains(student)) return std::nullopt;
      identifier = holders.at(student);
    }
    const Student& s = students_[student];
    const std::string id = identifier ? s.identifiers[*identifier] : "";
    return mystery_for(secret_, id.empty() ? s.id : id, sealed_);
  }

 private:
  std::span<const Student> students_;
  std::string secret_;
  bool sealed_;
  std::map<std::string, std::map<std::size_t, std::size_t>> by_stamp_;
  std::optional<std::size_t> usual_;
};

}  // namespace texprobe::lab
