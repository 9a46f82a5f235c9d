#include "unicode_forms.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "encoding.hpp"

namespace texprobe::lab {
namespace {

/// Sorting a letter's accents takes quadratic time, and a file's name has at most this many bytes.
constexpr std::size_t most_name_bytes = 255;

}  // namespace

std::string in_form(UnicodeForm form, std::string_view text) {
  std::string same{text};
  if (text.size() > most_name_bytes || formats::is_ascii_text(text)) return same;
  const auto decompose = form == UnicodeForm::plain ? utf8proc_NFKD : utf8proc_NFD;
  const auto convert = form == UnicodeForm::composed ? utf8proc_NFC : decompose;
  const std::unique_ptr<void, void (*)(void*)> converted{
      convert(reinterpret_cast<const utf8proc_uint8_t*>(same.c_str())), std::free};
  return converted ? static_cast<const char*>(converted.get()) : same;
}

}  // namespace texprobe::lab
