#include "secret_options.hpp"

#include <spdlog/spdlog.h>

#include <boost/algorithm/string/trim.hpp>

#include "assignment.hpp"
#include "checks.hpp"
#include "files.hpp"
#include "secret.hpp"

namespace texprobe::cli {
namespace {

/// Where `lab assign` keeps the secret if it is given none.
constexpr auto usual_secret_file = "secret.txt";

}  // namespace

void add_secret_options(CommandLine& line) {
  line.add("secret", "TEXT",
           "decides the caches; other users of this machine can see it, unlike a --secret-file");
  line.add(
      "secret-file", "FILE",
      "holds the secret; `lab assign` makes it if it is not there (default there: secret.txt)");
}

std::string secret_of(const CommandLine& line) {
  demand(!line.has("secret") || !line.has("secret-file"), "give either --secret or --secret-file");
  const std::string secret = boost::algorithm::trim_copy(
      line.has("secret")
          ? *line.text("secret")
          : formats::read_text(line.text("secret-file").value_or(usual_secret_file)));
  if (secret.empty()) throw InputError("the secret is empty");
  return secret;
}

std::string secret_for_assigning(const CommandLine& line, const std::string& folder) {
  namespace fs = std::filesystem;
  const std::string file = line.text("secret-file").value_or(usual_secret_file);
  const std::vector<lab::Mystery> earlier = lab::caches_in(folder);
  std::error_code error;
  if (!line.has("secret") && !fs::exists(file, error)) {
    demand(earlier.empty(), "there is no " + file + ", and " + folder +
                                " already has caches; give the secret that they were made with, or "
                                "choose another --out");
    formats::check_writable(file);
    formats::write_file(file, lab::new_secret() + "\n", formats::Readers::owner);
    spdlog::warn("note: a new secret is in {}; keep it, since grading needs it",
                 report::printable(file));
  }
  const std::string secret = secret_of(line);
  const auto is_its = [&](const lab::Mystery& m) {
    return m.token == lab::mystery_for(secret, m.student, m.sealed).token;
  };
  demand(!lab::is_guessable(secret) || std::ranges::any_of(earlier, is_its),
         "a student could guess this secret, and work out every cache; name a new --secret-file, "
         "and texprobe makes a strong one. To add to a class that has this secret, give its --out");
  const fs::perms others = fs::perms::group_all | fs::perms::others_all;
  if (const fs::file_status status = fs::status(file, error);
      !line.has("secret") && fs::is_regular_file(status) &&
      (status.permissions() & others) != fs::perms::none) {
    fs::permissions(file, others, fs::perm_options::remove, error);
    spdlog::warn("note: other users could read {}{}", report::printable(file),
                 error ? ", and still can: " + error.message() : "; now only you can");
  }
  return secret;
}

}  // namespace texprobe::cli
