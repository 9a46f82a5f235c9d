#pragma once

#include <string>
#include <string_view>

#include "host/formats/files.hpp"
#include "probes/core/study/number_array.hpp"

/// NumPy's `.npy` files.
namespace texprobe::formats {

inline bool is_npy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

/// The array in `bytes`, which must outlive it. Booleans become `uint8`, and complex numbers a last
/// axis of two floats. Throws InputError for any other kind of array, for one cut short, and for
/// one of more than `most_rows` along its first axis.
NumberArray array_from_npy(std::string_view bytes, std::uint64_t most_rows = UINT64_MAX);

/// The same from `view`, which the array keeps alive. The errors call that file `name`.
NumberArray array_in_file(const std::string& name, const FileView& view);

/// The same from the file `name`, which may be of any size.
NumberArray load_array(const std::string& name);

/// The number at `index` in row order.
double number_at(const NumberArray& array, std::uint64_t index);

}  // namespace texprobe::formats
