#include "assignment.hpp"

#include <algorithm>

#include "encoding.hpp"
#include "files.hpp"

namespace texprobe::lab {
namespace {

namespace fs = std::filesystem;

fs::path file_of(const fs::path& folder, const std::string& id, const char* ending = ".cache") {
  const std::string stem = file_stem({id, ""});
  return folder / stem / (stem + ending);
}

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

/// By the match key of its name, each folder in `folder` that holds a cache.
std::map<std::string, std::string> given_out(const fs::path& folder) {
  std::map<std::string, std::string> stems;
  std::error_code ignored;
  for (const fs::path& own : fs::directory_iterator{folder, ignored}) {
    const std::string stem = own.filename().string();
    if (is_there(file_of(folder, stem))) stems.emplace(match_key(stem), stem);
  }
  return stems;
}

/// The cache in `file`, which must come from this secret and a spelling of `id`.
Mystery earlier_cache(const fs::path& file, std::string_view secret, const std::string& id,
                      bool sealed) {
  const std::string text = formats::read_file(file);
  for (const std::string& spelling : spellings_of(id)) {
    if (Mystery due = mystery_for(secret, spelling, sealed); text.find(due.token) < text.size())
      return due;
    if (text.find(mystery_for(secret, spelling, !sealed).token) < text.size())
      throw InputError(file.string() + " was made " + (sealed ? "without" : "with") +
                       " --sealed; do the same again, or choose another --out");
  }
  throw InputError(file.string() + " was made with another secret; use that one, or another --out");
}

/// The cell of the roster that gave the student's ID.
const std::string& saved_id(const Student& student) {
  return *std::ranges::find(student.identifiers, student.id, plain_id);
}

}  // namespace

std::vector<Mystery> caches_in(const fs::path& folder) {
  std::vector<Mystery> caches;
  for (const auto& [key, stem] : given_out(folder)) {
    try {
      caches.push_back(mystery_from(formats::read_file(file_of(folder, stem))));
    } catch (const InputError&) {
      // A damaged one shows no secret. If it is a student's, `assign` names it.
      continue;
    }
  }
  return caches;
}

Assigned assign(const Roster& roster, std::string_view secret, bool sealed,
                const fs::path& folder) {
  const Directory directory{roster.students};
  std::map<std::string, std::string> unclaimed = given_out(folder);
  Assigned assigned;
  std::vector<std::pair<Mystery, std::string>> due;
  for (std::size_t i = 0; i < roster.students.size(); ++i) {
    const Student& student = roster.students[i];
    const auto has_cache = [&](const std::string& id) {
      return !id.empty() && unclaimed.contains(match_key(id)) && directory.find(id) == i;
    };
    const auto other = std::ranges::find_if(student.identifiers, has_cache);
    const bool otherwise = !has_cache(student.id) && other != student.identifiers.end();
    const std::string& id = otherwise ? *other : saved_id(student);
    auto& [mystery, stem] = due.emplace_back(mystery_for(secret, student.id, sealed), student.id);
    if (const auto earlier = unclaimed.extract(match_key(id))) {
      stem = earlier.mapped();
      mystery = earlier_cache(file_of(folder, stem), secret, id, sealed);
    }
    if (otherwise) ++assigned.kept_otherwise;
  }
  for (const auto& [mystery, stem] : due) {
    const fs::path cache = file_of(folder, stem);
    formats::make_folder(cache.parent_path());
    if (!is_there(cache)) {
      formats::write_file(cache, mystery_file(mystery));
      ++assigned.added;
    }
    if (const fs::path sheet = file_of(folder, stem, ".csv"); !is_there(sheet))
      formats::write_file(sheet,
                          std::string{formats::byte_order_mark} + sheet_text(mystery.sheet()));
  }
  for (const auto& [key, stem] : unclaimed) assigned.strangers.push_back(stem);
  return assigned;
}

}  // namespace texprobe::lab
