#include <string_view>

#include "files.hpp"
#include "formats.hpp"
#include "texprobe/error.hpp"

// The assembler copies the file in, ending it with a zero byte. C++20 has no way of its own.
// NOLINTNEXTLINE(hicpp-no-assembler)
asm("/* " TEXPROBE_BUILTIN_HASH
    " */\n"
    ".pushsection .rodata\n"
    "texprobe_builtin_h100:\n"
    ".incbin \"" TEXPROBE_BUILTIN_H100
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" const char texprobe_builtin_h100[];  // NOLINT(*-avoid-c-arrays)

namespace texprobe::formats {
namespace {

Recording recording_from(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError("it is UTF-16; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) throw InputError("it is empty");
  if (text.find('\0') != std::string_view::npos) throw InputError("it is not a text file in UTF-8");
  return text[start] == '{' ? recording_from_json(text) : recording_from_curve(text);
}

}  // namespace

Recording load_recording(const std::string& name) {
  const std::string text =
      name == "builtin:h100" ? std::string{&texprobe_builtin_h100[0]} : read_file(name);
  try {
    return recording_from(text);
  } catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
  }
}

}  // namespace texprobe::formats
