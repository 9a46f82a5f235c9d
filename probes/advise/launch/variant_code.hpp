#pragma once

#include <string>

#include "probes/advise/launch/survey.hpp"

/// The code around a user's kernel that makes it one variant. texprobe times the very code that it
/// gives the user.
namespace texprobe::advise::launches {

struct VariantCode {
  Surrounding around{};
  /// As `compile_named` takes them, in the order of Build's symbols.
  std::vector<std::string> names;
  /// All but its `compiled`.
  Build build{};
};

/// What the code is for. With `coarse`, interpolation by hand has weights of 8 bits. The last two
/// are for device/rivals.cuh and device/watching.cuh; a watched variant reads as the user does.
enum class Purpose : std::uint8_t { variant, coarse, rivals, watching };

VariantCode variant_code(const std::string& kernel, const Survey& survey, const Choice& choice,
                         Purpose purpose = Purpose::variant);

/// "tuned_render", for the kernel `render`.
std::string namespace_for(const std::string& kernel);

/// The declarations in one of the headers of device/, without their namespace.
std::string declarations_in(std::string_view header);

/// "Parameter<0> a0, Parameter<1> a1", and "a0, a1".
std::string parameter_list(const KernelLaunch& launch);
std::string argument_list(const KernelLaunch& launch);

}  // namespace texprobe::advise::launches
