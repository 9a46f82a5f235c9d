#include "probes/advise/advise.hpp"

#include <iomanip>
#include <sstream>

namespace texprobe::advise {

std::string variant_name(const Estimate& estimate) {
  const Filter filter = key::filter.of(estimate);
  return name_of(key::path.of(estimate)) +
         (filter == Filter::point ? "" : " (" + name_of(filter) + ")");
}

std::string padding_text(const Estimate& time) {
  const std::uint32_t texels = padding_key.of(time);
  if (texels == 0) return "";
  return "rows padded by " + count_of(texels, "texel");
}

std::string full_variant_name(const Estimate& time) {
  const Call call = key::call.of(time);
  return joined(std::array{variant_name(time), call == Call::plain ? "" : name_of(call),
                           name_of(key::format.of(time)), padding_text(time),
                           layout_text({block_key.of(time), order_key.of(time)}),
                           defines_key.of(time)});
}

std::string decimal_text(double error) {
  std::ostringstream stream;
  stream << std::fixed << std::setprecision(9) << error;
  std::string text = stream.str();
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string percent_text(double error) { return decimal_text(100 * error) + "%"; }

}  // namespace texprobe::advise
