#include "exercise.hpp"

#include <algorithm>

#include "stamps.hpp"

namespace texprobe::lab {
namespace {

constexpr auto maybe_unsealed =
    "it has no stamp and no walk row, so it may be of the practice cache; if it is of the sealed "
    "one, add the line 'walk,' to it, and grade again";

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
            if (!mystery->sealed) return marks;
            marks.push_back(walk_mark(answers, mystery->cache(), mystery->shuttle()));
            if (!shows_seal(answers).has_value())
              for (Mark& mark : marks) mark = {0, mark.out_of, maybe_unsealed, true, true};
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
