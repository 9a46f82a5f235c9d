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

}  // namespace

std::string recording_file(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path inside = std::filesystem::path{name} / "recording.json";
  return !name.empty() && std::filesystem::exists(inside, ignored) ? inside.string() : name;
}

bool holds_recording(const std::string& name) {
  const std::optional<FileView> view = peek_file(name);
  return view && looks_like_recording(view->bytes.substr(0, 256));
}

Recording load_recording(const std::string& name, const CurveOptions& options) {
  const FileView view = name.starts_with(builtin) ? FileView{builtin_text(name), {}}
                                                  : view_file(recording_file(name));
  const auto read = [&](std::string_view text) { return recording_from(text, options); };
  return detail::within(name, [&] { return with_text(view.bytes, read); });
}

}  // namespace texprobe::formats
