#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

/// The files of a captured launch, and the folder that holds them.
namespace texprobe::detail::capturing {

inline void demand(bool holds, const std::string& fault) {
  if (!holds) throw std::runtime_error{fault};
}

inline std::string comma_separated(const std::vector<std::string>& items,
                                   const char* comma = ", ") {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : comma) + item;
  return text;
}

/// A type of number, as NumPy sees it.
struct NumberType {
  /// 'i', 'u' or 'f'
  char kind = 'u';
  std::size_t bytes = 1;

  [[nodiscard]] std::string name() const {
    const std::string whole = kind == 'u' ? "uint" : "int";
    return (kind == 'f' ? "float" : whole) + std::to_string(8 * bytes);
  }
};

/// What comes before the numbers in a `.npy` file of version 1.
inline std::string npy_header(NumberType type, const std::vector<std::size_t>& shape) {
  std::string text = std::string{"{'descr': '<"} + type.kind + std::to_string(type.bytes) +
                     "', 'fortran_order': False, 'shape': (";
  for (const std::size_t side : shape) text += std::to_string(side) + ",";
  text += ")}";
  // With the ten bytes before it, the text ends at byte 192. That aligns the numbers as NumPy
  // does, and has room for any four sides.
  text.resize(181, ' ');
  return std::string{"\x93NUMPY\x01\x00\xb6\x00", 10} + text + '\n';
}

/// Writes a file's contents when asked, so that nothing large waits in the host's memory.
using Contents = std::function<void(std::ostream&)>;

/// A capture's record of what it wrote: the checksum of launch.json, and then the files' names.
constexpr const char* manifest_name = ".texprobe-capture";
constexpr const char* launch_name = "launch.json";

/// FNV-1a
inline std::string checksum_of(const std::string& text) {
  std::uint64_t sum = 0xcbf29ce484222325;
  for (const char letter : text) sum = (sum ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return std::to_string(sum);
}

inline std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream{file, std::ios::binary}.rdbuf();
  return text.str();
}

inline void write_file(const std::filesystem::path& file, const Contents& contents) {
  std::ofstream out{file, std::ios::binary};
  demand(out.is_open(), "cannot create " + file.string());
  contents(out);
  out.close();
  demand(!out.fail(), "cannot write all of " + file.string() + "; is the disk full?");
}

/// Removes an earlier capture from `folder`, unless the new one would overwrite anything else.
inline void make_room(const std::filesystem::path& folder,
                      const std::map<std::string, Contents>& files) {
  namespace fs = std::filesystem;
  std::istringstream manifest{text_of(folder / manifest_name)};
  std::string checksum;
  manifest >> checksum;
  const std::set<std::string> earlier{std::istream_iterator<std::string>{manifest}, {}};

  const auto require_free = [&](const std::string& name, bool is_captured) {
    demand(is_captured || !fs::exists(fs::symlink_status(folder / name)),
           (folder / name).string() +
               " is not as an earlier capture left it; move it away, or name another folder");
  };
  require_free(launch_name, checksum == checksum_of(text_of(folder / launch_name)));
  // NOLINTNEXTLINE(readability-container-contains): C++17 lacks it.
  for (const auto& file : files) require_free(file.first, earlier.count(file.first) > 0);

  fs::remove(folder / launch_name);
  for (const std::string& name : earlier) fs::remove(folder / fs::path{name}.filename());
}

/// The manifest comes first and launch.json last, so a capture that is cut short cannot pass for
/// a whole one, and the next one can replace it.
inline void write_folder(const std::filesystem::path& folder, const std::string& json,
                         const std::map<std::string, Contents>& files) {
  std::filesystem::create_directories(folder);
  make_room(folder, files);
  write_file(folder / manifest_name, [&](std::ostream& out) {
    out << checksum_of(json) << '\n';
    for (const auto& file : files) out << file.first << '\n';
  });
  for (const auto& file : files) write_file(folder / file.first, file.second);
  write_file(folder / launch_name, [&](std::ostream& out) { out << json; });
}

}  // namespace texprobe::detail::capturing
