#include "encoding.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "texprobe/error.hpp"

namespace texprobe::formats {
namespace {

bool is_utf8(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char letter : text) all_bits |= static_cast<unsigned char>(letter);
  for (const auto* next = text.begin(); all_bits >= 0x80 && next != text.end();) {
    if (boost::locale::utf::utf_traits<char>::decode(next, text.end()) > 0x10FFFF) return false;
  }
  return true;
}

/// Converts the `count` UTF-16 units that `unit_at` gives, without holding them all. Only runs of
/// letters beyond ASCII need the library.
template <class UnitAt>
std::string from_units(std::size_t count, UnitAt unit_at) {
  std::string text;
  text.reserve(count + (count / 64));
  std::u16string block;
  for (std::size_t i = 0; i < count; ++i) {
    const char16_t unit = unit_at(i);
    if (unit < 0x80 && block.empty()) {
      text += static_cast<char>(unit);
      continue;
    }
    block += unit;
    if (unit < 0x80 || i + 1 == count) {
      text += boost::locale::conv::utf_to_utf<char>(block);
      block.clear();
    }
  }
  return text;
}

/// Windows-1252 is Latin-1 but for these, from 0x80 on.
std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view extras = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  return from_units(bytes.size(), [&](std::size_t i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    return byte >= 0x80 && byte < 0xA0 ? extras[byte - 0x80U] : char16_t{byte};
  });
}

char16_t utf16_unit(std::string_view bytes, std::size_t i, bool little_endian) {
  const auto low = static_cast<unsigned char>(bytes[(2 * i) + (little_endian ? 0 : 1)]);
  const auto high = static_cast<unsigned char>(bytes[(2 * i) + (little_endian ? 1 : 0)]);
  return static_cast<char16_t>((256 * high) + low);
}

std::string from_utf16(std::string_view bytes, bool little_endian) {
  return from_units(bytes.size() / 2,
                    [&](std::size_t i) { return utf16_unit(bytes, i, little_endian); });
}

}  // namespace

std::string outline_of_utf16(std::string_view bytes, bool little_endian) {
  std::string text(bytes.size() / 2 * 3, '?');
  auto next = text.begin();
  for (std::size_t i = 0; i < bytes.size() / 2; ++i) {
    const char16_t unit = utf16_unit(bytes, i, little_endian);
    if (unit < 0x80) {
      *next++ = static_cast<char>(unit);
    } else if (unit != 0xFEFF) {
      const bool half_of_a_pair = unit >= 0xD800 && unit < 0xE000;
      next += unit < 0x800 || half_of_a_pair ? 2 : 3;
    }
  }
  text.erase(next, text.end());
  return text;
}

std::string as_utf8(std::string bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw InputError("it is a workbook or an archive; save it as CSV");
  if (bytes.starts_with("\x1F\x8B")) throw InputError("it is compressed; unpack it with gunzip");
  if (is_utf16(bytes)) bytes = from_utf16(bytes, bytes.front() == '\xFF');
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  if (bytes.find('\0') != std::string::npos)
    throw InputError("it is not a text file in UTF-8, or in UTF-16 with a byte order mark");
  if (!is_utf8(bytes)) return from_windows_1252(bytes);
  return bytes;
}

}  // namespace texprobe::formats
