#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

/// What texprobe makes of a user's source before the compiler sees it.
namespace texprobe::advise {

/// The text of `file`, with the text of each header that it includes from beside it or from
/// `folders`. Headers are then decoded like the source, count in its checksum, and cannot be
/// mistaken for texprobe's own.
std::string with_own_headers(const std::filesystem::path& file,
                             const std::function<std::string(const std::string&)>& read,
                             const std::vector<std::string>& folders = {});

/// `text` with blanks in place of its comments and literals, and all else where it was.
std::string bare_code(const std::string& text);

/// A `#line` that gives the next line this place.
std::string line_mark(std::size_t line, const std::string& file);

/// Whether `text` calls `linear`, outside its comments.
bool interpolates(const std::string& text);

/// Whether `name` is a word of `text`, outside its comments.
bool mentions(const std::string& text, const std::string& name);

}  // namespace texprobe::advise
