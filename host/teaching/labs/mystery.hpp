#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/devices/model/model_device.hpp"
#include "host/teaching/labs/answer_sheet.hpp"

/// Mystery caches: a simulated one for each student, and the questions about it.
namespace texprobe::lab {

/// What stays of an ID when a spreadsheet or a student retypes it: no spaces at the ends, no upper
/// case in ASCII, and no leading zeros in a number. Caches depend on it, so it must never change.
std::string key_of(std::string_view id);

/// The name of a student's folder and files, without an ending. It is safe on any file system.
std::string file_stem(std::string id);

/// From an empty cache, one lane goes up an array, down again, and so on, `passes` times in all.
struct ShuttleWalk {
  std::uint32_t footprint_bytes = 0;
  std::uint32_t stride_bytes = 0;
  std::uint32_t passes = 0;

  /// Its misses in an LRU cache of that capacity and sector.
  [[nodiscard]] double misses(double capacity_bytes, double sector_bytes) const;
};

/// What a student's .cache file holds. The secret and the student's ID give the token, and the
/// token gives the cache and the walk. These steps must never change, since a class may be graded
/// with a later release. The secret cannot be worked out from a token, except by guessing.
struct Mystery {
  std::string student;
  std::string token;
  /// A sealed cache shows measurements only, and its sheet also asks about `walk`.
  bool sealed = false;

  [[nodiscard]] ModelParameters cache() const;
  [[nodiscard]] ShuttleWalk walk() const;
  [[nodiscard]] std::string stamp() const;
  [[nodiscard]] Sheet sheet() const;
};

/// A student's sealed cache has nothing in common with their open one.
Mystery mystery_for(std::string_view secret, const std::string& id, bool sealed);

/// The text of the file that a student gets.
std::string mystery_file(const Mystery& mystery);

/// Throws InputError if `bytes` are no such file, or were changed.
Mystery mystery_from(std::string_view bytes);

/// A device whose source says nothing of the cache's geometry.
std::unique_ptr<Device> open_mystery(const Mystery& mystery);

/// The questions of every mystery cache, and for a sealed one also the question `walk_key`. They
/// are in the order of the gradebook's columns.
std::vector<Question> mystery_questions(bool sealed = false);
inline constexpr auto walk_key = "walk";

/// The same in the order of the sheet, which is the order in which the handout measures them.
std::vector<Question> mystery_sheet_questions(bool sealed);

}  // namespace texprobe::lab
