#include "probes/advise/compile/surroundings.hpp"

#include <array>

#include "probes/advise/compile/nvrtc.hpp"

namespace texprobe::advise {
namespace {

constexpr std::string_view whole_numbers = R"(#pragma once
typedef signed char int8_t; typedef unsigned char uint8_t; typedef short int16_t;
typedef unsigned short uint16_t; typedef int int32_t; typedef unsigned uint32_t;
typedef long long int64_t; typedef unsigned long long uint64_t;
namespace std { using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t, ::size_t; })";

constexpr std::string_view arrays = R"(#pragma once
namespace std { template <class T, size_t N> struct array {
  T items[N];
  constexpr T& operator[](size_t i) { return items[i]; }
  constexpr const T& operator[](size_t i) const { return items[i]; }
}; })";

constexpr std::string_view choice_of_types = R"(#pragma once
namespace std {
template <bool, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool If, class A, class B> using conditional_t = typename conditional<If, A, B>::type;
})";

constexpr std::string_view constants = R"(#pragma once
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define FLT_MAX 3.402823466e+38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-7F
#define DBL_MAX 1.7976931348623157e+308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.220446049250313e-16)";

/// What nvcc declares without being asked.
constexpr std::string_view as_nvcc = R"(#pragma once
#include <cmath>
#include <cstdint>
typedef unsigned uint; typedef unsigned short ushort; typedef unsigned long ulong;
typedef int64_t intptr_t; typedef uint64_t uintptr_t;
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_LN2 0.69314718055994530942
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define INT32_MAX 2147483647)";

/// The functions of the standard library that kernels use most.
constexpr std::string_view standard_library = R"(#pragma once
namespace cuda::std {}
namespace std {
using namespace cuda::std;
using ::abs, ::fabs, ::fmin, ::fmax, ::fmod, ::fma, ::floor, ::ceil, ::round, ::rint, ::trunc, ::copysign,
    ::sqrt, ::cbrt, ::hypot, ::pow, ::exp, ::exp2, ::log, ::log2, ::log10, ::sin, ::cos, ::tan, ::asin,
    ::acos, ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::erf, ::isnan, ::isinf, ::isfinite, ::lround;
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> constexpr const T& clamp(const T& v, const T& a, const T& b) { return min(max(v, a), b); }
})";

/// NVRTC has no standard headers. These stand in for the ones that kernels usually include.
constexpr std::array<EmbeddedFile, 14> usual_headers{
    {{"cuda.h", ""},
     {"texprobe_as_nvcc", as_nvcc},
     {"texprobe_std", standard_library},
     {"cuda_runtime.h", ""},
     {"math.h", "#include <cmath>"},
     {"float.h", "#include <cmath>"},
     {"cfloat", "#include <cmath>"},
     {"cmath", constants},
     {"cstring", ""},
     {"stdint.h", "#include <cstdint>"},
     {"cstdint", whole_numbers},
     {"array", arrays},
     {"type_traits", choice_of_types},
     {"texprobe/detail/path.hpp",
      "namespace texprobe { using Coord = std::array<unsigned, 3>; "
      "constexpr unsigned warp_lanes = 32; }"}}};

}  // namespace

std::vector<EmbeddedFile> known_headers() {
  std::vector<EmbeddedFile> headers{usual_headers.begin(), usual_headers.end()};
  headers.insert(headers.end(), embedded::device_headers().begin(),
                 embedded::device_headers().end());
  return headers;
}

std::vector<std::string> usual_options(std::string compute_capability, bool ptx) {
  std::erase(compute_capability, '.');
  const std::uint64_t architecture =
      compute_capability.empty() ? 75 : parse_count(compute_capability, 1000);
  std::vector<std::string> options{"-std=c++20", "-default-device",
                                   target_option(static_cast<int>(architecture), ptx)};
  for (const std::string folder : {"/usr/local/cuda/include", TEXPROBE_TOOLKIT_HEADERS})
    for (const char* const part : {"", "/cccl"}) options.push_back("-I" + folder + part);
  return options;
}

}  // namespace texprobe::advise
