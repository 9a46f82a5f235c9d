#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace texprobe {

/// A file that the build copied into the program, with `texprobe_embed` of cmake/embed.cmake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

inline std::optional<std::string_view> find_file(std::span<const EmbeddedFile> files,
                                                 std::string_view name) {
  for (const EmbeddedFile& file : files)
    if (file.name == name) return file.bytes;
  return std::nullopt;
}

}  // namespace texprobe

/// The files that `texprobe_embed` builds in. Each function is defined in the target that uses it.
namespace texprobe::embedded {
std::span<const EmbeddedFile> recordings();
std::span<const EmbeddedFile> lab_files();
std::span<const EmbeddedFile> report_assets();
std::span<const EmbeddedFile> device_headers();
}  // namespace texprobe::embedded
