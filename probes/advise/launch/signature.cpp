#include "probes/advise/launch/signature.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace texprobe::advise::launches {
namespace {

int code_of(Number type) { return static_cast<int>(bytes_of(type)) * (is_float(type) ? -1 : 1); }

std::string numbers_text(int code) {
  return fmt::format("{} of {} bits", code < 0 ? "floats" : "whole numbers", 8 * std::abs(code));
}

std::string expected_text(const ValueType& type) {
  if (type.role == ValueType::Role::pointer) return R"(a pointer, so give "array" or "zeros")";
  if (type.role == ValueType::Role::handle) return R"(a "texture", a "surface" or a uint64)";
  if (type.number == 0) return fmt::format(R"({} bytes, so give "bytes")", type.bytes);
  const std::size_t count = type.bytes / static_cast<std::size_t>(std::abs(type.number));
  const std::string number =
      fmt::format("{}{}", type.number < 0 ? "float" : "int", 8 * std::abs(type.number));
  return fmt::format(R"(a "value" of {}type {}{})",
                     count == 1 ? "" : fmt::format("{} numbers of ", count), number,
                     type.number < 0 ? "" : " or u" + number);
}

/// The bytes of the scalar `value` as a `type`; nothing if that would change it.
std::optional<std::string> converted(const LaunchValue& value, const ValueType& type) {
  const Number from = *value.type;
  if (value.bytes.size() != bytes_of(from) || std::cmp_not_equal(std::abs(type.number), type.bytes))
    return std::nullopt;
  std::uint64_t bits = 0;
  std::memcpy(&bits, value.bytes.data(), value.bytes.size());
  const std::uint64_t sign = std::uint64_t{1} << ((8 * value.bytes.size()) - 1);
  if (!is_float(from) && !is_unsigned(from)) bits = (bits ^ sign) - sign;
  double number = is_unsigned(from) ? static_cast<double>(bits)
                                    : static_cast<double>(static_cast<std::int64_t>(bits));
  if (from == Number::float32) number = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (from == Number::float64) number = std::bit_cast<double>(bits);
  const double range = std::ldexp(1, 8 * type.number);
  if (type.number > 0 && (is_float(from) || number >= range || number < -range / 2))
    return std::nullopt;
  if (type.number == -4 && std::abs(number) > std::numeric_limits<float>::max())
    return std::nullopt;
  if (type.number == -4) bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  if (type.number == -8) bits = std::bit_cast<std::uint64_t>(number);
  return std::string{std::bit_cast<std::array<char, 8>>(bits).data(), type.bytes};
}

void fit_link(const LaunchValue& value, const ValueType& type, const KernelLaunch& launch) {
  const std::size_t position = value.links.front().memory;
  const LaunchMemory& memory = launch.memories[position];
  const bool is_array = memory.kind == LaunchMemory::Kind::array;
  // A struct may hold nothing but a pointer or a handle.
  const bool wrapped = type.role == ValueType::Role::plain && type.number == 0;
  demand(
      type.bytes == value.bytes.size() &&
          (wrapped || type.role == (is_array ? ValueType::Role::pointer : ValueType::Role::handle)),
      fmt::format("{} is {}, and the kernel takes {}", memory.name,
                  is_array ? "an array" : "an image", expected_text(type)));
  const auto shares = [&](const LaunchValue& other) {
    return std::ranges::count(other.links, position, &LaunchLink::memory) > 0;
  };
  if (type.role != ValueType::Role::pointer || type.number == 0 ||
      std::ranges::count_if(launch.arguments, shares) > 1)
    return;
  demand(code_of(memory.numbers.type) == type.number,
         fmt::format("{} holds {}, and the kernel takes a pointer to {}", memory.name,
                     name_of(memory.numbers.type), numbers_text(type.number)));
}

void fit_argument(LaunchValue& value, const ValueType& type, const KernelLaunch& launch,
                  const Log& log) {
  if (!value.opaque && !value.links.empty()) {
    fit_link(value, type, launch);
    return;
  }
  const std::string given = value.opaque ? fmt::format("has {} bytes", value.bytes.size())
                                         : "is of type " + name_of(*value.type);
  const std::string fault =
      fmt::format("{} {}, and the kernel takes {}", value.name, given,
                  value.opaque ? fmt::format("{} bytes", type.bytes) : expected_text(type));
  if (type.role == ValueType::Role::pointer && value.links.empty()) {
    demand(value.bytes.find_first_not_of('\0') == std::string::npos, fault);
    value.bytes.assign(type.bytes, '\0');
  } else if (value.opaque || type.number == 0 || code_of(*value.type) == type.number) {
    demand(value.bytes.size() == type.bytes,
           value.opaque ? fault
                        : fmt::format("{} has {} bytes, and the kernel takes {}", value.name,
                                      value.bytes.size(), expected_text(type)));
  } else {
    const std::optional<std::string> bytes = converted(value, type);
    demand(bytes.has_value(), fault);
    log(Severity::progress, fault + ", so it is converted");
    value.bytes = *bytes;
  }
}

void fit_constant(const LaunchValue& value, const ValueType& type) {
  const bool typed = value.type && value.type != Number::uint8 && type.number != 0 &&
                     type.role != ValueType::Role::pointer;
  demand(!typed || code_of(*value.type) == type.number, [&] {
    return fmt::format("the constant {} is given as {}, and the kernel's holds {}", value.name,
                       name_of(*value.type), numbers_text(type.number));
  });
  demand(value.bytes.size() <= type.bytes && !value.bytes.empty(),
         fmt::format("the constant {} is given {} bytes, and the kernel's holds {}", value.name,
                     value.bytes.size(), type.bytes));
}

}  // namespace

void fit_to(std::span<const ValueType> types, KernelLaunch& launch, const Log& log) {
  const std::size_t count = types.size() - launch.constants.size();
  demand(
      count == launch.arguments.size(),
      fmt::format("it has {} arguments, and the kernel takes {}", launch.arguments.size(), count));
  for (std::size_t i = 0; i < count; ++i) fit_argument(launch.arguments[i], types[i], launch, log);
  for (std::size_t i = count; i < types.size(); ++i)
    fit_constant(launch.constants[i - count], types[i]);
}

}  // namespace texprobe::advise::launches
