#include "exercise.hpp"

#include <algorithm>

namespace texprobe::lab {
namespace {

/// Whether a sheet is of a sealed cache; nothing if it is typed without a stamp or a walk.
std::optional<bool> shows_seal(const Answers& answers) {
  const std::string stamp = key_of(answer_to(answers, "stamp"));
  if (!stamp.empty()) return stamp.starts_with('s');
  return answers.contains(walk_key) ? std::optional{true} : std::nullopt;
}

std::optional<std::string> lab_sheet_name(const Answers& answers) {
  if (!answers.contains("lab")) return std::nullopt;
  return "the sheet of lab " + answers.at("lab");
}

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

}  // namespace

std::vector<std::string> mystery_keys() {
  std::vector<std::string> keys = keys_of(mystery_questions());
  keys.emplace_back(walk_key);
  return keys;
}

Exercise mystery_exercise(std::span<const Student> students, std::string_view secret,
                          std::span<const HandedIn> files, bool sealed) {
  const auto count = [&](bool kind) {
    return std::ranges::count(files, std::optional{kind},
                              [](const HandedIn& file) { return shows_seal(file.answers); });
  };
  sealed = sealed || count(true) >= std::max<std::ptrdiff_t>(1, count(false));
  Issues issues{students, secret, sealed};
  issues.learn_from(files);
  return {.questions = Mystery{"", "", sealed}.sheet().questions,
          .other_kind = [sealed](const Answers& answers) -> std::optional<std::string> {
            if (shows_seal(answers) != !sealed) return lab_sheet_name(answers);
            return sealed ? "the sheet of an unsealed cache" : "the sheet of a sealed cache";
          },
          .issued_to = [issues](const Answers& answers) -> std::optional<std::size_t> {
            const auto holders = issues.holders_of(answers);
            if (holders.size() != 1) return std::nullopt;
            return holders.begin()->first;
          },
          .marks = [issues](std::size_t student,
                            const Answers& answers) -> std::optional<std::vector<Mark>> {
            const std::optional<Mystery> mystery = issues.mystery_of(student, answers);
            if (!mystery) return std::nullopt;
            std::vector<Mark> marks = marks_for(answers, mystery->cache());
            if (mystery->sealed)
              marks.push_back(walk_mark(answers, mystery->cache(), mystery->shuttle()));
            return marks;
          },
          .stamped = true};
}

Exercise lab_exercise(const Lab& lab, const LabDevice& device, bool vouched,
                      const RunOnDevice& run) {
  return {
      .questions = sheet_for(lab).questions,
      .other_kind = [number = lab.number](const Answers& answers) -> std::optional<std::string> {
        if (answers.contains("stamp")) return "the sheet of a mystery cache";
        return key_of(answer_to(answers, "lab")) == number ? std::nullopt : lab_sheet_name(answers);
      },
      .issued_to = [](const Answers& /*answers*/) { return std::nullopt; },
      .marks = LabMarker{lab, device, vouched, run}};
}

}  // namespace texprobe::lab
