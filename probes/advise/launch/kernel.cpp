#include "probes/advise/launch/kernel.hpp"

namespace texprobe::advise::launches {

void validate(const KernelVariant& e) {
  // So that it is safe in a terminal and in a spreadsheet.
  demand(e.reading.size() <= 10'000 &&
             e.reading.find_first_not_of("abcdefghijklmnopqrstuvwxyzDL0123456789 ,;") ==
                 std::string::npos,
         "a variant's reading must be plain words");
}

UserInput input_of(const KernelVariant& e) {
  return {"launch", std::to_string(e.source_digest) + " " + std::to_string(e.launch_digest)};
}

std::vector<Field> variant_fields() {
  using V = KernelVariant;
  return {hidden<&V::source_digest>("source_digest"),
          hidden<&V::launch_digest>("launch_digest"),
          shown<&V::launch>("launch"),
          hidden<&V::image_size>("image_size"),
          shown<&V::reading>("reading"),
          shown<&V::block>("block"),
          shown<&V::order>("thread_order"),
          shown<&V::untouched>("untouched"),
          hidden<&V::by_hand>("by_hand"),
          hidden<&V::regrouped>("regrouped"),
          hidden<&V::has_atomics>("has_atomics"),
          shown<&V::refill_every>("refill_every")};
}

const Kernel& KernelVariant::kernel() {
  static const Kernel kernel = [] {
    static constexpr std::array names{"launch"};
    Kernel made = whole_gpu_kernel<KernelVariant>(names, variant_fields());
    using namespace measured;
    made.readings = {error.name,         variation.name, reference_error.name,
                     weights_error.name, copy_us.name,   outputs.name};
    return made;
  }();
  return kernel;
}

}  // namespace texprobe::advise::launches
