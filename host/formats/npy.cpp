#include "host/formats/npy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <regex>

#include "host/formats/files.hpp"
#include "texprobe/detail/units.hpp"

namespace texprobe::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The header of a plain array is under 128 bytes.
constexpr std::size_t most_header_bytes = 1024;

/// Far beyond any GPU's memory, and far from overflowing.
constexpr double most_array_bytes = 0x1p50;

std::uint64_t unsigned_in(std::string_view bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

std::smatch field(const std::string& header, const char* pattern, const char* fault) {
  std::smatch match;
  if (!std::regex_search(header, match, std::regex{pattern})) throw InputError(fault);
  return match;
}

/// Takes the header off the front of `bytes`.
std::string take_header(std::string_view& bytes) {
  // The mark, two bytes of version, and the header's length: 2 bytes in version 1, and then 4.
  constexpr std::size_t length_at = 8;
  demand(is_npy(bytes), "it is not a NumPy array; write it with numpy.save");
  demand(bytes.size() >= length_at + 4, "it is cut short in its NumPy header");
  const std::uint64_t version = unsigned_in(bytes.substr(length_at - 2, 1));
  demand(version >= 1 && version <= 3,
         "its NumPy format is version " + std::to_string(version) + ", and 1 to 3 are known");
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  const std::size_t length = unsigned_in(bytes.substr(length_at, length_bytes));
  bytes.remove_prefix(length_at + length_bytes);
  demand(length <= bytes.size(), "it is cut short in its NumPy header");
  const std::string header{bytes.substr(0, std::min(length, most_header_bytes))};
  bytes.remove_prefix(length);
  return header;
}

/// Gives `array` a copy of its numbers in row order and little-endian. The first `reversed_axes`
/// axes are stored with the first of them side by side.
void put_in_order(NumberArray& array, std::size_t reversed_axes, bool big_endian) {
  const std::size_t size = bytes_of(array.type);
  std::vector<std::uint64_t> strides(array.shape.size());
  std::uint64_t stride = 1;
  for (std::size_t i = strides.size(); i-- > reversed_axes; stride *= array.shape[i])
    strides[i] = stride;
  for (std::size_t i = 0; i < reversed_axes; stride *= array.shape[i++]) strides[i] = stride;
  const auto copy = std::make_shared<std::string>();
  copy->reserve(array.bytes.size());
  for (std::uint64_t index = 0, count = array.count(); index < count; ++index) {
    std::uint64_t from = 0;
    std::uint64_t rest = index;
    for (std::size_t i = strides.size(); i-- > 0; rest /= array.shape[i])
      from += rest % array.shape[i] * strides[i];
    const std::string_view number = array.bytes.substr(from * size, size);
    if (big_endian)
      copy->append(number.rbegin(), number.rend());
    else
      copy->append(number);
  }
  array.bytes = *copy;
  array.owner = copy;
}

double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15U == 0 ? size : -size;
}

}  // namespace

NumberArray array_from_npy(std::string_view bytes, std::uint64_t most_rows) {
  const std::string header = take_header(bytes);
  const std::smatch type =
      field(header, R"('descr': *'([<>|=])(b1|[iu][1248]|f[248]|c8|c16)')",
            "its NumPy type is not an integer or a float; save records as `array.view('uint8')`");
  const char kind = type.str(2)[0];
  const std::size_t bits = std::stoul(type.str(2).substr(1)) * (kind == 'c' ? 4 : 8);
  const std::string family = kind == 'f' || kind == 'c' ? "float" : "int";
  NumberArray array{
      from_name<Number>((kind == 'u' || kind == 'b' ? "u" : "") + family + std::to_string(bits)),
      {},
      bytes};

  const char* const broken = "its NumPy header is broken";
  const bool by_column = field(header, "'fortran_order': *(True|False)", broken)[1] == "True";
  std::string sides = field(header, R"('shape': *\(([\dL, ]*)\))", broken)[1];
  std::erase_if(sides, [](char letter) { return letter == ' ' || letter == 'L'; });
  double promised_bytes = bytes_of(array.type);
  for (const std::string& side : split(sides, ",")) {
    if (side.empty()) continue;
    array.shape.push_back(parse_count(side, UINT64_MAX));
    promised_bytes *= std::max(1.0, static_cast<double>(array.shape.back()));
  }
  const std::size_t axes = array.shape.size();
  if (kind == 'c') array.shape.push_back(2);
  if (axes > 0 && array.shape.front() > most_rows)
    throw InputError("it has " + std::to_string(array.shape.front()) + " rows, and the limit is " +
                     std::to_string(most_rows));
  demand(promised_bytes <= most_array_bytes, "its NumPy shape is too large for any memory");
  demand(bytes.size() == array.size_bytes(),
         "its NumPy header promises " + std::to_string(array.size_bytes()) +
             " bytes of data, and it has " + std::to_string(bytes.size()));
  if (by_column || type[1] == ">") put_in_order(array, by_column ? axes : 0, type[1] == ">");
  return array;
}

NumberArray array_in_file(const std::string& name, const FileView& view) {
  NumberArray array = detail::within(name, [&] { return array_from_npy(view.bytes); });
  if (!array.owner) array.owner = view.owner;
  return array;
}

NumberArray load_array(const std::string& name) { return array_in_file(name, view_data(name)); }

double number_at(const NumberArray& array, std::uint64_t index) {
  const std::size_t size = bytes_of(array.type);
  const std::uint64_t bits = unsigned_in(array.bytes.substr(index * size, size));
  if (array.type == Number::float64) return std::bit_cast<double>(bits);
  if (array.type == Number::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (array.type == Number::float16) return from_half(bits);
  if (is_unsigned(array.type)) return static_cast<double>(bits);
  const std::uint64_t sign = std::uint64_t{1} << ((8 * size) - 1);
  return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
}

}  // namespace texprobe::formats
