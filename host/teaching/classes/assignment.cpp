#include "host/teaching/classes/assignment.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "host/formats/encoding.hpp"
#include "host/formats/files.hpp"
#include "host/teaching/labs/mystery.hpp"
#include "probes/core/experiment/checks.hpp"
#include "texprobe/detail/parsing.hpp"

namespace texprobe::lab {
namespace {

namespace fs = std::filesystem;

/// A slow disk takes several seconds over so many.
constexpr std::size_t students_a_line = 500;

fs::path file_in(const fs::path& own_folder, const char* ending) {
  return own_folder / (own_folder.filename().string() + ending);
}

void write(const fs::path& file, const std::string& text) {
  formats::write_file(file, text, formats::Readers::anyone, formats::Flush::later);
}

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

/// The cache in a student's folder, which must be one that `assign` would put there now.
Mystery earlier_cache(const fs::path& own_folder, std::string_view secret, bool sealed) {
  const std::string file = file_in(own_folder, ".cache");
  const std::string bytes = formats::read_file(file);
  const Mystery cache = detail::within(file, [&] { return mystery_from(bytes); });
  demand(cache.token == mystery_for(secret, cache.student, cache.sealed).token,
         file + " was made with another secret; use that one, or another --out");
  demand(cache.sealed == sealed, file + " was made " + (sealed ? "without" : "with") +
                                     " --sealed; do the same again, or choose another --out");
  demand(match_key(file_stem(cache.student)) == match_key(own_folder.filename().string()),
         file + " is the cache of " + cache.student + "; move its folder out of --out");
  return cache;
}

}  // namespace

Assigned assign(const Roster& roster, const SecretSource& source, bool sealed,
                const fs::path& folder) {
  std::vector<fs::path> earlier;
  std::error_code ignored;
  for (const fs::path& own : fs::directory_iterator{folder, ignored})
    if (is_there(file_in(own, ".cache"))) earlier.push_back(own);
  const std::string secret = source.for_assigning(/*is_new_class=*/earlier.empty());
  // Those folders and their caches, by the match key of the ID that they were made for.
  std::map<std::string, std::pair<fs::path, Mystery>> unclaimed;
  for (const fs::path& own : earlier) {
    const Mystery cache = earlier_cache(own, secret, sealed);
    unclaimed[match_key(cache.student)] = {own, cache};
  }

  const Directory directory{roster.students};
  Assigned assigned;
  for (std::size_t i = 0; i < roster.students.size(); ++i) {
    const Student& student = roster.students[i];
    const auto has_cache = [&](const std::string& id) {
      return unclaimed.contains(match_key(id)) && directory.find(id) == i;
    };
    const auto other = std::ranges::find_if(student.identifiers, has_cache);
    const bool otherwise = !has_cache(student.id) && other != student.identifiers.end();
    if (otherwise) ++assigned.kept_otherwise;
    const auto claimed = unclaimed.extract(match_key(otherwise ? *other : student.id));
    const auto [own, cache] = claimed ? claimed.mapped()
                                      : std::pair{folder / file_stem(student.id),
                                                  mystery_for(secret, student.id, sealed)};
    if (!claimed) {
      formats::make_folder(own);
      write(file_in(own, ".cache"), mystery_file(cache));
      ++assigned.added;
    }
    if (const fs::path sheet = file_in(own, ".csv"); !is_there(sheet))
      write(sheet, std::string{formats::byte_order_mark} + sheet_text(cache.sheet()));
    if ((i + 1) % students_a_line == 0)
      spdlog::info("{} of {} students have their files", i + 1, roster.students.size());
  }
  formats::flush_disk_of(folder);
  for (const auto& [key, left] : unclaimed) assigned.strangers.push_back(left.first.filename());
  return assigned;
}

}  // namespace texprobe::lab
