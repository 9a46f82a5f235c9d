#pragma once

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "texprobe/detail/parsing.hpp"
#include "texprobe/error.hpp"

namespace texprobe {

inline constexpr std::uint64_t kib = 1024;
inline constexpr std::uint64_t mib = 1024 * kib;
inline constexpr std::uint64_t gib = 1024 * mib;

/// "96 B", "240.5 KiB", "8 MiB": the largest unit that fits, rounded to three decimals.
inline std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array<std::pair<std::uint64_t, const char*>, 3> units{
      {{gib, " GiB"}, {mib, " MiB"}, {kib, " KiB"}}};
  for (const auto& [size, suffix] : units) {
    if (bytes < size) continue;
    const std::uint64_t thousandths =
        (bytes / size * 1000) + ((bytes % size * 1000 + size / 2) / size);
    std::string decimals = std::to_string(1000 + (thousandths % 1000)).substr(1);
    decimals.erase(decimals.find_last_not_of('0') + 1);
    return std::to_string(thousandths / 1000) + (decimals.empty() ? "" : ".") + decimals + suffix;
  }
  return std::to_string(bytes) + " B";
}

/// The bytes in one `unit`: nothing, B, K, KB, KiB, M, ..., in any letter case.
inline std::optional<std::uint64_t> bytes_in_unit(std::string_view unit) {
  std::string name;
  for (const char letter : unit)
    if (letter != ' ') name += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (name.empty() || name == "b" || name == "byte" || name == "bytes") return 1;
  for (const auto& [prefix, bytes] : {std::pair{"k", kib}, {"m", mib}, {"g", gib}}) {
    for (const char* suffix : {"", "b", "ib", "bytes"})
      if (name == std::string{prefix} + suffix) return bytes;
  }
  return std::nullopt;
}

/// Reads "49152", "48KiB" or "1.5 MiB". K, KB and KiB all mean 1,024 bytes, as they do for caches.
/// Throws InputError unless `text` is a whole number of bytes.
inline std::uint64_t parse_bytes(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = bytes_in_unit({rest, text.data() + text.size()});
  const double bytes = number * static_cast<double>(unit.value_or(0));
  // Doubles hold every whole number up to 2^53.
  if (error != std::errc{} || !unit || bytes < 0 || bytes > 0x1p53 || bytes != std::floor(bytes))
    throw InputError("'" + std::string{text} +
                     "' is not a whole number of bytes, such as 4096 or 48KiB");
  return static_cast<std::uint64_t>(bytes);
}

/// Reads a whole number from 0 to `most`, or throws InputError.
inline std::uint64_t parse_count(std::string_view text, std::uint64_t most = UINT32_MAX) {
  const auto count = detail::read_number<std::uint64_t>(text);
  if (!count || *count > most)
    throw InputError("'" + std::string{text} + "' is not a whole number from 0 to " +
                     std::to_string(most));
  return *count;
}

}  // namespace texprobe
