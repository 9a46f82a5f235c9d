#include "student.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>

namespace texprobe::lab {

std::string key_of(std::string_view id) {
  std::string key = boost::algorithm::trim_copy(std::string{id});
  if (key.starts_with('\'')) key.erase(0, 1);
  for (char& letter : key)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (!key.empty() && key.find_first_not_of("0123456789") == std::string::npos)
    key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  return key;
}

std::string file_stem(const Student& student) {
  std::string stem = student.id;
  for (std::size_t i = 0; i < stem.size(); ++i) {
    const auto byte = static_cast<unsigned char>(stem[i]);
    const bool safe =
        byte >= 0x80 || std::isalnum(byte) != 0 || (i > 0 && (byte == '-' || byte == '.'));
    if (!safe) stem[i] = '_';
  }
  return stem;
}

}  // namespace texprobe::lab
