#pragma once

#include <cmath>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <type_traits>

#include "texprobe/detail/capture_files.cuh"

// These stand in for <cuda_fp16.h>, whose `half` may clash with a program's own.
struct __half;   // NOLINT(bugprone-reserved-identifier)
struct __half2;  // NOLINT(bugprone-reserved-identifier)

/// Which C++ types are made of numbers, and how JSON writes a number.
namespace texprobe::detail::capturing {

// Traits by partial specialization, since a user's program may be C++17.
// NOLINTBEGIN(modernize-use-constraints)

/// How many of the members x, y, z and w a type has with the type of x.
template <class T, class = void>
struct AxesToY : std::integral_constant<std::size_t, 1> {};
template <class T>
struct AxesToY<T, std::enable_if_t<std::is_same_v<decltype(T::x), decltype(T::y)>>>
    : std::integral_constant<std::size_t, 2> {};
template <class T, class = void>
struct AxesToZ : AxesToY<T> {};
template <class T>
struct AxesToZ<T, std::enable_if_t<std::is_same_v<decltype(T::x), decltype(T::z)>>>
    : std::integral_constant<std::size_t, AxesToY<T>::value + 1> {};
template <class T, class = void>
struct Axes : AxesToZ<T> {};
template <class T>
struct Axes<T, std::enable_if_t<std::is_same_v<decltype(T::x), decltype(T::w)>>>
    : std::integral_constant<std::size_t, AxesToZ<T>::value + 1> {};

/// The number that a scalar, an enum or a vector is made of, and void for any other type. A vector
/// is known by its members, since CUDA's releases differ in which ones they have and deprecate.
template <class T, class = void>
struct Scalar {
  using Type = std::conditional_t<std::is_arithmetic_v<T>, T, void>;
};
template <class T>
struct Scalar<T, std::enable_if_t<std::is_enum_v<T>>> {
  using Type = std::underlying_type_t<T>;
};
template <class T>
struct Scalar<T, std::enable_if_t<std::is_arithmetic_v<decltype(T::x)> &&
                                  sizeof(T) == Axes<T>::value * sizeof(decltype(T::x))>> {
  using Type = std::remove_cv_t<decltype(T::x)>;
};

// NOLINTEND(modernize-use-constraints)

template <class T>
using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
template <class T>
using ScalarOf = typename Scalar<Element<T>>::Type;  // NOLINT(readability-redundant-typename)

/// The numbers in an array of T. Those of an unknown type are its bytes.
template <class T>
constexpr NumberType number_type_of() {
  using Number = ScalarOf<T>;
  if constexpr (std::is_same_v<Element<T>, __half> || std::is_same_v<Element<T>, __half2>)
    return {'f', 2};
  else if constexpr (std::is_void_v<Number>)
    return {};
  else if constexpr (std::is_floating_point_v<Number>)
    return {'f', sizeof(Number)};
  else
    return {std::is_signed_v<Number> ? 'i' : 'u', sizeof(Number)};
}

/// JSON that reads back as the same bits, in any locale. A float must be finite.
template <class Number>
std::string json_number(Number number) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(std::numeric_limits<Number>::max_digits10);
  out << +number;
  // A reader takes "-0" for an integer, which has no sign.
  return out.str() == "-0" ? "-0.0" : out.str();
}

inline std::string json_text(const std::string& plain) { return '"' + plain + '"'; }

inline std::string json_list(const std::vector<std::string>& items) {
  return '[' + comma_separated(items) + ']';
}

inline std::string json_field(const std::string& name, const std::string& json) {
  return json_text(name) + ": " + json;
}

/// The fields of a JSON object.
using Fields = std::vector<std::string>;

inline std::string json_object(const Fields& fields) { return '{' + comma_separated(fields) + '}'; }

}  // namespace texprobe::detail::capturing
