#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "host/formats/files.hpp"

/// The one rule on replacing files. Without `--force`, an output replaces only an earlier output of
/// its own kind that can be made again. An input is never replaced.
namespace texprobe::cli {

enum class Content : std::uint8_t {
  recording,
  findings,
  comparison,
  points,
  page,
  markdown,
  gradebook,
  upload,
  code
};

struct OutputFile {
  std::filesystem::path name;
  Content content;
  bool force = false;

  /// Throws InputError if the rule forbids writing it now. An input counts once it has been read.
  void check() const;

  /// Checks, and writes. Throws RunError if it cannot.
  void write(std::string_view text, formats::Readers readers = formats::Readers::anyone) const;

  void remove_if_replaceable() const;

  /// Whether such content was once written under this name, whatever the file holds now.
  [[nodiscard]] bool was_written() const;
};

/// Adding runs to a recording rewrites its file. Throws InputError if that would lose anything.
void check_extensible(const std::filesystem::path& recording);

}  // namespace texprobe::cli
