#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace texprobe::formats {

/// The CRC-32 of `text`.
std::uint32_t checksum_of(std::string_view text);

/// What texprobe has written into a folder, as the hidden file `.texprobe-outputs` there lists it.
/// Each line has the checksum and length of a text, its kind, and its file's name. Lines are only
/// appended, so commands that run at once need no lock.
class Receipts {
 public:
  /// Those of that `kind` in the folder of `file`.
  Receipts(const std::filesystem::path& file, std::string_view kind);

  /// Whether one is for exactly `text`, under any name.
  [[nodiscard]] bool cover(std::string_view text) const;
  [[nodiscard]] bool name_the_file() const;

  /// Notes that the file now holds `text`. If that fails, replacing it later may take `--force`.
  void add(std::string_view text) const;

 private:
  std::filesystem::path list_;
  std::string kind_;
  std::string name_;
  std::string lines_;
};

}  // namespace texprobe::formats
