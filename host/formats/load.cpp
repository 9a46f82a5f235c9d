#include <string_view>

#include "files.hpp"
#include "formats.hpp"
#include "texprobe/detail/embedded.hpp"
#include "texprobe/error.hpp"

namespace texprobe::embedded {
std::span<const EmbeddedFile> recordings();
}

namespace texprobe::formats {
namespace {

constexpr std::string_view builtin = "builtin:";

std::string builtin_text(const std::string& name) {
  if (const auto text = find_file(embedded::recordings(), name.substr(builtin.size()) + ".json"))
    return std::string{*text};
  std::string choices;
  for (const EmbeddedFile& file : embedded::recordings())
    choices += (choices.empty() ? "" : ", ") + std::string{builtin} +
               std::string{file.name.substr(0, file.name.rfind('.'))};
  throw InputError("there is no " + name + "; choose from " + choices);
}

Recording recording_from(std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) throw InputError("it is empty");
  return text[start] == '{' ? recording_from_json(text) : recording_from_curve(text);
}

}  // namespace

std::string recording_file(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path inside = std::filesystem::path{name} / "recording.json";
  return !name.empty() && std::filesystem::exists(inside, ignored) ? inside.string() : name;
}

Recording load_recording(const std::string& name) {
  const std::string text =
      name.starts_with(builtin) ? builtin_text(name) : read_file(recording_file(name));
  try {
    return recording_from(text);
  } catch (const InputError& error) {
    throw InputError(name + ": " + error.what());
  }
}

}  // namespace texprobe::formats
