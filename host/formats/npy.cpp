#include "host/formats/trace_reader.hpp"

#include <bit>
#include <cstdint>
#include <regex>
#include <string>

#include "texprobe/error.hpp"

namespace texprobe::formats {
namespace {

/// The header of a plain array is under 128 bytes.
constexpr std::size_t most_header_bytes = 1024;

/// About 400 MB as a trace.
constexpr std::size_t most_rows = std::size_t{1} << 24U;

std::uint64_t unsigned_in(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value =
        (value << 8U) | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return value;
}

std::smatch field(const std::string& header, const char* pattern, const char* fault) {
  std::smatch match;
  if (!std::regex_search(header, match, std::regex{pattern})) throw InputError(fault);
  return match;
}

}  // namespace

NpyArray::NpyArray(std::string_view bytes) {
  // The mark, two bytes of version, and the header's length: 2 bytes in version 1, and then 4.
  constexpr std::size_t length_at = 8;
  if (bytes.size() < length_at + 4) throw InputError("it is cut short in its NumPy header");
  const std::uint64_t version = unsigned_in(bytes.substr(length_at - 2, 1), false);
  if (version < 1 || version > 3)
    throw InputError("its NumPy format is version " + std::to_string(version) +
                     ", and 1 to 3 are known");
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  const std::size_t length = unsigned_in(bytes.substr(length_at, length_bytes), false);
  bytes.remove_prefix(length_at + length_bytes);
  if (length > bytes.size()) throw InputError("it is cut short in its NumPy header");
  const std::string header{bytes.substr(0, std::min(length, most_header_bytes))};
  data_ = bytes.substr(length);

  const std::smatch type = field(header, R"('descr': *'([<>|=])([iu][1248]|f[48])')",
                                 "its NumPy type is not an integer, float32 or float64");
  big_endian_ = type[1] == ">";
  kind_ = type.str(2)[0];
  item_bytes_ = std::stoul(type.str(2).substr(1));
  by_column_ =
      field(header, "'fortran_order': *(True|False)", "its NumPy header is broken")[1] == "True";
  const std::smatch shape = field(header, R"('shape': *\( *(\d{1,12})L?, *(\d{1,6})?L?,? *\))",
                                  "its NumPy shape is not (N,) or (N, AXES); reshape it");
  rows_ = std::stoull(shape.str(1));
  if (shape[2].matched) columns_ = std::stoull(shape.str(2));
  if (columns_ == 0) rows_ = 0;
  if (rows_ > most_rows)
    throw InputError("it has " + std::to_string(rows_) + " rows, and the limit is " +
                     std::to_string(most_rows));
  if (data_.size() != rows_ * columns_ * item_bytes_)
    throw InputError("its NumPy header promises " + std::to_string(rows_ * columns_ * item_bytes_) +
                     " bytes of data, and it has " + std::to_string(data_.size()));
}

double NpyArray::at(std::size_t row, std::size_t column) const {
  const std::size_t index = by_column_ ? (column * rows_) + row : (row * columns_) + column;
  const std::uint64_t bits =
      unsigned_in(data_.substr(index * item_bytes_, item_bytes_), big_endian_);
  if (kind_ == 'u') return static_cast<double>(bits);
  if (kind_ == 'f')
    return item_bytes_ == sizeof(double) ? std::bit_cast<double>(bits)
                                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const std::uint64_t sign = std::uint64_t{1} << ((8 * item_bytes_) - 1);
  return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
}

}  // namespace texprobe::formats
