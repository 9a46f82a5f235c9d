#include "host/teaching/labs/choices.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <regex>
#include <vector>

namespace texprobe::lab {
namespace {

/// A longer answer is not read, because std::regex needs stack for each byte.
constexpr std::size_t most_choice_bytes = 200;

std::regex whole_words(const std::string& pattern) {
  return std::regex{R"(\b(?:)" + pattern + R"()\b)"};
}

/// What the handouts and CUDA call each path, and then texprobe's own names.
const std::vector<std::pair<Path, std::regex>>& path_spellings() {
  static const auto spellings = [] {
    std::vector<std::pair<Path, std::regex>> all{
        {Path::ldg, whole_words("(?:global )?read ?only(?: global)?")},
        {Path::global, whole_words("(?:plain|ordinary) loads?")},
        {Path::tex1d, whole_words("tex(?:ture)? ?1 ?d(?: ?fetch)?|1 ?d tex(?:ture)?")},
        {Path::pitch2d, whole_words("(?:2 ?d )?pitch(?:ed)?(?: ?2 ?d)?")},
        {Path::surface, whole_words("(?:2 ?d )?surf(?:aces?)?(?: ?2 ?d)?(?: ?read)?")},
        {Path::array3d, whole_words("array ?3 ?d|3 ?d (?:cuda ?)?array")},
        {Path::array2d, whole_words("(?:2 ?d ?)?(?:cuda ?)?array(?: ?2 ?d)?")}};
    for (const Path path : all_of<Path>())
      all.emplace_back(path, whole_words(std::string{name_of(path)}));
    return all;
  }();
  return spellings;
}

}  // namespace

std::optional<Choices> choices_in(std::string_view answer) {
  if (answer.size() > most_choice_bytes) return std::nullopt;
  static const std::regex punctuation{"[^a-z0-9]+"};
  std::string rest =
      std::regex_replace(boost::algorithm::to_lower_copy(std::string{answer}), punctuation, " ");
  const auto take = [&](const std::regex& words) {
    const bool found = std::regex_search(rest, words);
    rest = std::regex_replace(rest, words, "");
    return found;
  };
  static const std::regex reason{R"(\b(?:because|since)\b(?!.*\bor\b).*|\blinear memory\b)"};
  take(reason);

  Choices choices;
  for (const auto& [path, spelling] : path_spellings())
    if (take(spelling)) choices.paths.insert(path);
  const std::string filter = "(?:(?:bi)?linear|hardware|hw|filter[a-z]*|interpolat[a-z]*)";
  static const std::regex unfiltered =
      whole_words("(?:without|w o|not?|non)(?: the| a)?(?: " + filter +
                  ")+|(?:unfiltered|manual(?:ly)?|software|point|nearest)(?: bilinear)?"
                  "(?: filter[a-z]*| interpolat[a-z]*)?");
  static const std::regex filtered = whole_words(filter);
  choices.unfiltered = take(unfiltered);
  choices.filtered = take(filtered);

  static const std::regex filler = whole_words(
      "the|an?|with|using|via|by|on|of|in|at|and|or|either|both|maybe|probably|i think|it|is|are|"
      "path|memory|textures?|loads?|tex2d|object|fastest|best|wins?|tied?|pass|\\d*u?s|\\d+");
  take(filler);
  if (choices.paths.empty() || rest.find_first_not_of(' ') != std::string::npos)
    return std::nullopt;
  return choices;
}

}  // namespace texprobe::lab
