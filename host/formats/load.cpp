#include <fstream>
#include <string_view>

#include "host/formats/encoding.hpp"
#include "host/formats/files.hpp"
#include "host/formats/json_reading.hpp"
#include "host/formats/seal.hpp"
#include "texprobe/detail/embedded.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/detail/parsing.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::formats {
namespace {

constexpr std::string_view builtin = "builtin:";

std::string_view builtin_text(const std::string& name) {
  if (const auto text = find_file(embedded::recordings(), name.substr(builtin.size()) + ".json"))
    return *text;
  throw InputError("there is no " + name + "; choose from " +
                   joined(embedded::recordings(), [](const EmbeddedFile& file) {
                     return std::string{builtin} + split(file.name, ".").front();
                   }));
}

Recording recording_from(std::string_view text, const CurveOptions& options) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw InputError("it is empty");
  if (text.starts_with("<!") || text.ends_with("-->\n"))
    throw InputError("it is a report or a web page; give the recording");
  if (!is_json(text) && text.find(seal_mark) != std::string_view::npos)
    throw InputError("it is a sealed cache's table, so read the answer from it yourself");
  return is_json(text) ? recording_from_json(text) : recording_from_curve(text, options);
}

/// Up to `bytes` from the start of `file`.
std::string start_of(const std::string& file, std::size_t bytes) {
  std::string start(bytes, '\0');
  std::ifstream stream{file, std::ios::binary};
  start.resize(static_cast<std::size_t>(stream.read(start.data(), std::ssize(start)).gcount()));
  return start;
}

}  // namespace

std::string recording_file(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path inside = std::filesystem::path{name} / "recording.json";
  return !name.empty() && std::filesystem::exists(inside, ignored) ? inside.string() : name;
}

bool holds_recording(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(name, ignored) &&
         looks_like_recording(start_of(name, 256));
}

Recording load_recording(const std::string& name, const CurveOptions& options) {
  const FileView view = name.starts_with(builtin) ? FileView{builtin_text(name), {}}
                                                  : view_file(recording_file(name));
  const auto read = [&](std::string_view text) { return recording_from(text, options); };
  return detail::within(name, [&] { return with_text(view.bytes, read); });
}

}  // namespace texprobe::formats
