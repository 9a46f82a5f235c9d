#include "host/teaching/classes/secret.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <regex>

#include "host/formats/files.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/lists.hpp"

namespace texprobe::lab {
namespace {

/// About three random words. Each letter is a choice that a guesser must get right, except that a
/// whole usual word, run or repeat is only one.
constexpr std::size_t least_secret_bytes = 16;
constexpr std::size_t least_choices = 12;

/// Shorter runs and repeats also occur in random words.
constexpr std::size_t least_run_bytes = 4;

/// The start of a long secret is enough to judge it by.
constexpr std::size_t most_judged_bytes = 200;

/// The words of a course, of a sentence about a secret, and of the phrases that everybody knows.
constexpr auto usual_words =
    "passphrase secret letmein changeme welcome admin texprobe texture mystery cache caches gpu "
    "cuda nvidia class course semester spring summer fall autumn winter computer computing "
    "architecture parallel programming university student students teacher teaching professor "
    "lecture assignment homework grade grading exam test lab "
    "the this that these there here is are was be to of and or not for with from in it my our your "
    "you we me what which who how will can cannot dont should must have has never ever always "
    "nobody one two please keep tell know guess find crack hack love like hate use open let very "
    "really super top most best good great new own long strong secure safe hard easy simple "
    "private hidden master key code phrase token some thing another just only hello world "
    "correct horse battery staple quick brown fox jumps over lazy dog lorem ipsum dolor amet "
    "question sesame force may once upon time abracadabra supercalifragilistic expialidocious";

/// The length of the usual word, run or repeat at `start`; 1 if there is none.
std::size_t guessed_length(const std::string& text, std::size_t start) {
  static const std::string runs =
      "abcdefghijklmnopqrstuvwxyz 01234567890 qwertyuiopasdfghjklzxcvbnm qwertz azerty "
      "1qaz2wsx3edc4rfv 1q2w3e4r5t6y";
  static const std::string backwards{runs.rbegin(), runs.rend()};
  static const std::regex usual{R"(p[a@]ssw[o0]rd|20\d\d)"};
  static const std::vector<std::string> words = split(usual_words, " ");
  const std::string rest = text.substr(start);
  const auto is_run = [&](const std::string& part) {
    return text.find(part) < start || runs.find(part) != std::string::npos ||
           backwards.find(part) != std::string::npos;
  };
  std::size_t run = 0;
  while (run < rest.size() && is_run(rest.substr(0, run + 1))) ++run;
  std::smatch word;
  std::regex_search(rest, word, usual, std::regex_constants::match_continuous);
  std::size_t length =
      std::max({std::size_t{1}, run < least_run_bytes ? 0 : run, word.str().size()});
  for (const std::string& known : words)
    if (rest.starts_with(known)) length = std::max(length, known.size());
  return length;
}

}  // namespace

std::string SecretSource::read() const {
  std::string secret = boost::algorithm::trim_copy(text ? *text : formats::read_text(file));
  demand(!secret.empty(), "the secret is empty");
  return secret;
}

std::string SecretSource::for_assigning(bool is_new_class) const {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!text && !fs::exists(file, error)) {
    demand(is_new_class, "there is no " + file +
                             ", and --out already has caches; give the secret that they were made "
                             "with, or choose another --out");
    formats::check_writable(file);
    // Such a UUID has 122 random bits from the operating system.
    formats::write_file(file, to_string(boost::uuids::random_generator{}()) + "\n",
                        formats::Readers::owner);
    spdlog::warn("note: a new secret is in {}; keep it, since grading needs it", file);
  }
  std::string secret = read();
  demand(!is_new_class || !is_guessable(secret),
         "a student could guess this secret, and work out every cache; name a new --secret-file, "
         "and texprobe makes a strong one. To add to a class that has this secret, give its --out");
  const fs::perms others = fs::perms::group_all | fs::perms::others_all;
  if (const fs::file_status status = fs::status(file, error);
      !text && fs::is_regular_file(status) && (status.permissions() & others) != fs::perms::none) {
    fs::permissions(file, others, fs::perm_options::remove, error);
    spdlog::warn("note: other users could read {}{}", file,
                 error ? ", and still can: " + error.message() : "; now only you can");
  }
  return secret;
}

bool is_guessable(std::string_view secret) {
  std::string text =
      boost::algorithm::to_lower_copy(std::string{secret.substr(0, most_judged_bytes)});
  // The signs between its words are easy to guess.
  std::erase_if(text, [](char c) { return c == ' ' || c == '-' || c == '_' || c == '.'; });
  std::size_t choices = 0;
  for (std::size_t start = 0; start < text.size(); start += guessed_length(text, start)) ++choices;
  return secret.size() < least_secret_bytes || choices < least_choices;
}

}  // namespace texprobe::lab
