#include "probes/advise/launch/limits/kernel.hpp"

namespace texprobe::advise::launches {

const Kernel& Inquiry::kernel() {
  static const Kernel kernel = [] {
    static constexpr std::array names{"inquiry"};
    std::vector<Field> fields = variant_fields();
    append(fields, {shown<&Inquiry::against>("against"), shown<&Inquiry::fetch>("fetch"),
                    hidden<&Inquiry::in_step>("in_step"),
                    hidden<&Inquiry::hides_fetches>("hides_fetches")});
    Kernel made = whole_gpu_kernel<Inquiry>(names, fields);
    using namespace measured;
    made.readings = {alone_us.name,    resident_blocks.name, rival_blocks.name,
                     grid_blocks.name, sites.name,           source_line.name,
                     argument.name,    fetches_each_sm.name, mean_cycles.name,
                     least_cycles.name};
    return made;
  }();
  return kernel;
}

}  // namespace texprobe::advise::launches
