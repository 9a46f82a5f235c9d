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

Recording recording_from(std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) throw InputError("it is empty");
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
