#include <algorithm>

#include "probes/core/experiment/kernel.hpp"
#include "probes/core/experiment/run.hpp"
#include "probes/core/experiment/settings.hpp"
#include "texprobe/detail/value_text.hpp"

namespace texprobe {

void refuse_stored(const Stored& found, const std::string& wanted) {
  std::string text = std::array{"null", "boolean", "", "", "array", "string"}.at(found.index());
  if (const auto* whole = std::get_if<std::uint64_t>(&found)) text = std::to_string(*whole);
  if (const auto* number = std::get_if<double>(&found)) text = number_text(*number);
  throw InputError("expected " + wanted + ", found " + text);
}

std::vector<Field> with_common_fields(const std::vector<Field>& own) {
  using P = Parameters;
  std::vector fields{shown<&P::path>(setting::path), shown<&P::texel_bytes>(setting::texel_bytes)};
  fields.insert(fields.end(), own.begin(), own.end());
  for (const Field& common : {hidden<&P::footprint_bytes>("footprint_bytes"),
                              shown<&P::level>(setting::level), hidden<&P::seed>("seed")})
    if (std::ranges::count(own, common.name, &Field::name) == 0) fields.push_back(common);
  return fields;
}

const Field* Experiment::field(std::string_view name) const {
  const auto found = std::ranges::find(kernel_->fields, name, &Field::name);
  return found == kernel_->fields.end() ? nullptr : &*found;
}

Value Experiment::value_of(std::string_view name) const {
  const Field* const own = field(name);
  if (own == nullptr) return {};
  const Stored stored = own->get(*held_);
  if (own->unit == Unit::count_or_any && stored == Stored{std::uint64_t{Amount::max}}) return "any";
  return std::visit(
      []<class T>(const T& held) -> Value {
        if constexpr (std::is_arithmetic_v<T>)
          return static_cast<double>(held);
        else
          return held;
      },
      stored);
}

Experiment as_granted(const Run& run) {
  Experiment e = run.experiment;
  if (is_chase(e)) e.edit<Chase>().carveout_bytes = run.measurement.carveout_bytes;
  return e;
}

Recording::Recording() = default;
Recording::Recording(const Recording& other) = default;
Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(const Recording& other) = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;
bool Recording::operator==(const Recording& other) const = default;

}  // namespace texprobe
