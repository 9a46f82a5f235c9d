#include "host/formats/encoding.hpp"

#include <iconv.h>

#include <boost/endian/arithmetic.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <memory>

#include "host/formats/limits.hpp"

namespace texprobe::formats {
namespace {

namespace conv = boost::locale::conv;

/// Boost drops broken surrogate pairs.
template <class Unit>
std::string from_utf16(std::string_view bytes) {
  const auto* const units = reinterpret_cast<const Unit*>(bytes.data());
  return conv::utf_to_utf<char>(units, units + (bytes.size() / sizeof(Unit)));
}

std::string from_windows_1252(std::string bytes) {
  iconv_t opened = iconv_open("UTF-8", "CP1252");
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError("this system's iconv cannot read Windows-1252; save it as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter{opened, iconv_close};
  // iconv would stop at the five bytes that stand for no letter.
  for (const char undefined : {'\x81', '\x8D', '\x8F', '\x90', '\x9D'})
    std::ranges::replace(bytes, undefined, '?');
  // A letter beyond ASCII takes up to three bytes in UTF-8.
  const auto wide = std::ranges::count_if(bytes, [](unsigned char byte) { return byte >= 0x80; });
  std::string text(bytes.size() + (2 * static_cast<std::size_t>(wide)), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter.get(), &from, &left, &to, &room);
  text.resize(text.size() - room);
  return text;
}

void check_no_nul(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError("it is not a text file in UTF-8, or in UTF-16 with a byte order mark");
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  // Most text is ASCII, which is passed over a word at a time.
  const auto is_ascii_word = [](const char* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return (word & 0x8080'8080'8080'8080) == 0;
  };
  for (const char *next = bytes.data(), *const end = next + bytes.size(); next != end;) {
    if (end - next >= 8 && is_ascii_word(next))
      next += 8;
    else if (static_cast<unsigned char>(*next) < 0x80)
      ++next;
    else if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, end)))
      return false;
  }
  return true;
}

std::optional<std::string_view> utf8_in(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw InputError("it is a workbook or an archive; save it as CSV");
  if (bytes.starts_with("\x1F\x8B")) throw InputError("it is compressed; unpack it with gunzip");
  if (is_utf16(bytes)) return std::nullopt;
  bytes = without_mark(bytes);
  check_no_nul(bytes);
  return is_utf8(bytes) ? std::optional{bytes} : std::nullopt;
}

std::string as_utf8(std::string_view bytes) {
  if (const std::optional<std::string_view> text = utf8_in(bytes)) return std::string{*text};
  if (bytes.size() > most_converted_bytes)
    throw InputError("text that is not UTF-8 may have " + format_bytes(most_converted_bytes) +
                     "; save it as UTF-8");
  if (!is_utf16(bytes)) return from_windows_1252(std::string{without_mark(bytes)});
  std::string text = bytes.starts_with('\xFF')
                         ? from_utf16<boost::endian::little_uint16_t>(bytes.substr(2))
                         : from_utf16<boost::endian::big_uint16_t>(bytes.substr(2));
  check_no_nul(text);
  return text;
}

std::string as_utf16(std::string_view text, std::string_view like) {
  std::string bytes{like.substr(0, 2)};
  for (const char16_t unit : conv::utf_to_utf<char16_t>(text.data(), text.data() + text.size())) {
    const std::string little{static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
    bytes += like.starts_with('\xFF') ? little : std::string{little.rbegin(), little.rend()};
  }
  return bytes;
}

}  // namespace texprobe::formats
