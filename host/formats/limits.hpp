#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "texprobe/units.hpp"

/// What an input may hold. docs/formats.md states each of these.
namespace texprobe::formats {

/// A hundred characterizations' worth.
inline constexpr std::size_t most_input_bytes = 256 * mib;

/// A recording nests seven deep.
inline constexpr std::size_t most_json_depth = 32;

/// Of objects in all, and of items in one list. A run is one object, and a characterization has
/// about 7,000.
inline constexpr std::size_t most_json_items = 1'000'000;

/// The finest sweeps of other tools have about a thousand.
inline constexpr std::size_t most_curve_footprints = 100'000;

/// Twice the trace of an image of 4096 by 4096.
inline constexpr std::size_t most_table_lines = std::size_t{1} << 25U;

/// For a table that is kept whole, such as a roster.
inline constexpr std::size_t most_kept_lines = 100'000;

/// A row of MT4G's takes about 1 KiB.
inline constexpr std::size_t most_line_bytes = mib;

/// Of blanks, comments and titles above a curve's data. A screen must find the columns in its first
/// piece.
inline constexpr std::size_t most_head_bytes = 512 * kib;

/// Throws InputError, with the `line`, if there are no data in a text's first `bytes`, and that is
/// too long a head.
void check_head(std::size_t bytes, std::size_t line);

/// Throws InputError, with the `line`, if a curve may not have so many `footprints`.
void check_footprints(std::size_t footprints, std::size_t line);

/// Holds JSON to its limits without building anything. It may come in any number of pieces.
class JsonLimits {
 public:
  /// Throws InputError, with the line, once the text nests too deep or holds too much.
  void check(std::string_view piece);

  /// Where the last piece ended.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  void check_count(std::size_t count, std::size_t most, const char* what) const;
  /// Cuts the rest of the open string off `text`.
  void take_string(std::string_view& text);
  /// Cuts off a run of digits, points, signs, colons and commas, as most of a recording is.
  void take_numbers(std::string_view& text);

  std::size_t line_ = 1;
  std::size_t objects_ = 0;
  std::size_t footprints_ = 0;
  /// So far, in each list or object that is open.
  std::vector<std::size_t> items_;
  /// What the last string lacks of being a curve point's key, if it starts as one.
  std::optional<std::string_view> key_left_;
  bool in_string_ = false;
  bool escaped_ = false;
};

/// The same for a table, whose lines may end in LF, CRLF or CR.
class TableLimits {
 public:
  /// Converting to UTF-8 can lengthen a line. A reader therefore counts letters, so as not to
  /// refuse late what a screen has passed by its bytes.
  enum class Length : std::uint8_t { in_bytes, in_letters };

  explicit TableLimits(std::size_t most_lines = most_table_lines, Length length = Length::in_bytes)
      : most_lines_{most_lines}, length_{length} {}

  /// Throws InputError, with the line, once there are too many or one is too long.
  void check(std::string_view piece);

 private:
  std::size_t most_lines_;
  Length length_;
  std::size_t line_ = 1;
  std::size_t line_bytes_ = 0;
  char last_ = 0;
};

}  // namespace texprobe::formats
